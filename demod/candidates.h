/* The rows of a result: a toplist ranked by significance, one row a frequency. */
#ifndef OC_CANDIDATES_H
#define OC_CANDIDATES_H

#include "demod/orbit.h"
#include "demod/toplist.h"

enum { OC_MAX_CANDIDATES = 100 };

typedef struct {
    double frequency_hz, power, significance;
    oc_orbit orbit;
    uint32_t harmonics;
} oc_candidate;

typedef struct {
    uint32_t count;
    oc_candidate rows[OC_MAX_CANDIDATES];
} oc_candidates;

/* OC_LEVELS for a count that no level has. */
uint32_t oc_level_of(double harmonics);

/* `orbits` is the whole bank. */
void oc_rank_candidates(const oc_toplist *toplist, const oc_sizes *sizes, const oc_orbit *orbits,
                        oc_candidates *candidates);

#endif
