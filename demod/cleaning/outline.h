/* Cleans a series that lies on a GPU, from an outline that is a sixth as large. The outline proves
 * that most series have no fault, and then their baseline is all that has to go. */
#ifndef OC_OUTLINE_H
#define OC_OUTLINE_H

#include "demod/cleaning/cleaning.h"
#include "demod/cleaning/noise.h"

/* A block has OC_MOST_BLOCK_SAMPLES, and the last one is moved back to have as many. */
typedef struct {
    uint32_t sample_count, block_count;
    const float *sums;          /* of each whole run of OC_OUTLINE_SUM_SAMPLES */
    const float *far_counts;    /* of the neighbours in each block that differ by over the limit */
    const float *squares;       /* the sum of the squared differences of those neighbours */
    const float *longest_runs;  /* of equal samples, among those that reach into the block */
    const float *beyond_counts; /* of its samples that lie over `reach` from one of its extremes */
} oc_outline;

enum { OC_OUTLINE_SUM_SAMPLES = 8, OC_BASELINE_KNOT_LOG = 4 };

typedef struct {
    float far_difference, reach;
} oc_outline_limits;
oc_outline_limits oc_outline_limits_for(const oc_noise *noise);

/* Photon counts have rules of their own, and an outline is only in single precision. */
bool oc_can_outline(const oc_noise *noise);

typedef struct {
    bool is_sound; /* if not, the series needs oc_clean_series(), and the rest means nothing */
    oc_cleaning_summary summary;
} oc_outline_verdict;

/* `baseline` gets what cleaning would subtract in the middle of each whole run of
 * 2^OC_BASELINE_KNOT_LOG samples. */
oc_status oc_clean_outline(const oc_outline *outline, const oc_noise *noise, float *baseline,
                           oc_outline_verdict *verdict);

#endif
