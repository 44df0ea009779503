/* The rows of a result: a search's peaks, ranked by significance. */
#ifndef OC_CANDIDATES_H
#define OC_CANDIDATES_H

#include "demod/candidates/template_peaks.h"
#include "demod/sizes.h"

enum { OC_MAX_CANDIDATES = 100, OC_MAX_TIES = 500 };

typedef struct {
    double frequency_hz, power, significance;
    oc_template motion;
    uint32_t harmonics;
} oc_candidate;

/* A row, and what else its series tells of it. Whatever is not known is NAN. */
typedef struct {
    oc_candidate row;
    bool needs_motion; /* if not, the pulsar is isolated, whichever template found it */
    double observed_hz, acceleration_m_s2;
    double significance_after_trials;
} oc_assessed_row;

/* A change to the rows that rounding could have made. */
typedef struct {
    uint32_t row_number; /* of the row that goes, from 1; or 0 */
    oc_candidate other;  /* the row that comes; or all zeros */
} oc_tie;

typedef struct oc_candidates {
    uint32_t count;
    oc_candidate rows[OC_MAX_CANDIDATES];
    const oc_method *method;
    uint32_t tie_count;
    oc_tie ties[OC_MAX_TIES];
} oc_candidates;

/* OC_LEVELS for a count that no level has. */
uint32_t oc_level_of(double harmonics);

/* The row that a template peak would be. */
oc_candidate oc_candidate_of(const oc_sizes *sizes, const oc_template_peak *found);

/* The reverse: the bin of its highest harmonic, or where rows give only their fundamental's bin,
 * one that has the same fundamental. */
uint32_t oc_highest_bin_of(const oc_sizes *sizes, const oc_candidate *row);

/* This allows for the rounding of a printed row. */
bool oc_same_frequency(double a_hz, double b_hz);

/* For qsort(): the order of rows. */
int oc_best_candidate_first(const void *first, const void *second);

/* Room for `capacity` rows, of which `count` are filled. */
typedef struct oc_row_list {
    oc_candidate *rows;
    uint32_t count, capacity;
} oc_row_list;

/* Fills an empty list. Its first OC_MAX_CANDIDATES rows are the result's, and any others follow,
 * best first among themselves. */
oc_status oc_list_rows(oc_template_peaks peaks, const oc_sizes *sizes, float false_alarm,
                       oc_row_list *list);

/* A result's rows, without its ties. */
oc_status oc_rank_rows(oc_template_peaks peaks, const oc_sizes *sizes, float false_alarm,
                       oc_candidates *candidates);

#endif
