/* What the plots of one candidate show. */
#ifndef OC_PORTRAIT_H
#define OC_PORTRAIT_H

#include "followup/refine.h"

enum { OC_MOST_PORTRAIT_ROWS = 64, OC_MOST_PORTRAIT_BINS = 128, OC_GROWTH_STEPS = OC_LEAST_SLICES };

/* One fold, turned so that its peak is at phase 0.5, in standard deviations of the noise. */
typedef struct {
    double profile[OC_MOST_PORTRAIT_BINS];
    double cells[OC_MOST_PORTRAIT_ROWS][OC_MOST_PORTRAIT_BINS];
    /* The power above the noise that the data up to each time give. */
    double growth[OC_GROWTH_STEPS + 1];
} oc_portrait_fold;

typedef struct {
    double span_s;
    uint32_t row_count, bin_count;
    bool is_binary;
    oc_portrait_fold binary, isolated;
} oc_portrait;

oc_status oc_portray(const oc_observation *series, const oc_refined *refined,
                     oc_portrait *portrait);

#endif
