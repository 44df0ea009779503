/* The rows of a result: a search's findings ranked by significance, one row a frequency. */
#ifndef OC_CANDIDATES_H
#define OC_CANDIDATES_H

#include "demod/findings.h"

enum { OC_MAX_CANDIDATES = 100, OC_MAX_TIES = 500 };

typedef struct {
    double frequency_hz, power, significance;
    oc_orbit orbit;
    uint32_t harmonics;
} oc_candidate;

/* A change to the rows that rounding could have made. */
typedef struct {
    uint32_t row_number; /* of the row that goes, from 1; or 0 */
    oc_candidate other;  /* the row that comes; or all zeros */
} oc_tie;

typedef struct {
    uint32_t count;
    oc_candidate rows[OC_MAX_CANDIDATES];
    oc_method method;
    uint32_t tie_count;
    oc_tie ties[OC_MAX_TIES];
} oc_candidates;

/* OC_LEVELS for a count that no level has. */
uint32_t oc_level_of(double harmonics);

/* The row that a finding would be. */
oc_candidate oc_candidate_of(const oc_sizes *sizes, const oc_finding *finding);

/* The reverse: the bin of its highest harmonic, or for brp4 one that has the same fundamental. */
uint32_t oc_highest_bin_of(const oc_sizes *sizes, const oc_candidate *row);

/* These allow for the rounding of a printed row. */
bool oc_same_frequency(double a_hz, double b_hz);
bool oc_same_orbit(oc_orbit a, oc_orbit b);

/* For qsort(): the order of rows. */
int oc_best_candidate_first(const void *first, const void *second);

/* Without the ties. */
oc_status oc_rank_rows(oc_findings findings, const oc_sizes *sizes, float false_alarm,
                       oc_candidates *candidates);

oc_status oc_rank_candidates(oc_findings findings, const oc_sizes *sizes, float false_alarm,
                             oc_candidates *candidates);

#endif
