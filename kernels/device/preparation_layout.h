/* What the host and the kernels that clean and whiten must agree on. */
#ifndef OC_PREPARATION_LAYOUT_H
#define OC_PREPARATION_LAYOUT_H

#include "demod/portable.h"

#define OC_PREPARATION_THREADS 64 /* every device runs such groups */
#define OC_RUN_FLOATS 128         /* in a block of an outline, and in a probe */
#define OC_LONGEST_COUNTED_RUN 64
#define OC_QUIET_BLOCK_BINS 8
#define OC_MOST_WINDOW_BINS 2048
#define OC_MOMENT_GROUPS 1024

/* The host's orders start with the stamp of their round, in so many words. */
#define OC_STAMP_WORDS 4

typedef struct {
    uint32_t bin, first_window_bin, window_bins;
    float gain;
} oc_gpu_knot;

#endif
