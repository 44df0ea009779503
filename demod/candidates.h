/* The rows of a result: a search's findings ranked by significance, one row a frequency. */
#ifndef OC_CANDIDATES_H
#define OC_CANDIDATES_H

#include "demod/findings.h"

enum { OC_MAX_CANDIDATES = 100 };

typedef struct {
    double frequency_hz, power, significance;
    oc_orbit orbit;
    uint32_t harmonics;
} oc_candidate;

typedef struct {
    uint32_t count;
    oc_candidate rows[OC_MAX_CANDIDATES];
    oc_method method;
} oc_candidates;

/* OC_LEVELS for a count that no level has. */
uint32_t oc_level_of(double harmonics);

/* The row that a finding would be. */
oc_candidate oc_candidate_of(const oc_sizes *sizes, const oc_finding *finding);

/* For qsort(): the order of rows. */
int oc_best_candidate_first(const void *first, const void *second);

oc_status oc_rank_candidates(oc_findings findings, const oc_sizes *sizes, float false_alarm,
                             oc_candidates *candidates);

#endif
