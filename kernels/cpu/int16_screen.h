/* Searches a template in 16 bits, and computes in single precision only the sums that could reach
 * the toplist. docs/design/16-bit.md has the margin, and the reasons for it. */
#ifndef OC_INT16_SCREEN_H
#define OC_INT16_SCREEN_H

#include "kernels/cpu/spectrum.h"
#include "kernels/two_pass/screen_pause.h"

enum { OC_MOST_PROMISING_SUMS = 4096 };

typedef struct {
    uint32_t level, highest_bin;
    float estimate;
} oc_promising_sum;

/* One thread's. It starts as zeros. */
typedef struct {
    oc_promising_sum sums[OC_MOST_PROMISING_SUMS];
    uint32_t sum_count;
    uint32_t templates_since_check;
    oc_screen_pause pause;
} oc_int16_screen;

typedef struct {
    const oc_int16_series *series;
    const oc_resampling *resampling;
    uint32_t template_id;
    oc_thresholds thresholds;
    oc_toplist *toplist;       /* receives the peaks */
    const oc_toplist *earlier; /* the list into which that one will be merged */
    oc_stage_times *times;
    double *since_seconds;
    bool is_self_test; /* its thresholds are low, and it must be screened all the same */
} oc_screened_template;

typedef enum {
    OC_SCREEN_CLEARED,   /* no sum can matter */
    OC_SCREEN_CONFIRMED, /* those that can are in the toplist */
    /* After these the template is still to be searched in single precision. */
    OC_SCREEN_PAUSED,
    OC_SCREEN_OVERFLOWED,
    OC_SCREEN_FLOODED,
    OC_SCREEN_WRONG, /* an error was past the margin, so earlier templates are in doubt too */
    OC_SCREEN_OUTCOME_COUNT
} oc_screen_outcome;

oc_screen_outcome oc_screen_template(oc_int16_screen *screen, oc_cpu_spectrum *spectrum,
                                     const oc_screened_template *task);

#endif
