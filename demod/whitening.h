/* Flattens the noise spectrum and replaces zapped bands by noise. */
#ifndef OC_WHITENING_H
#define OC_WHITENING_H

#include "demod/task.h"
#include "wrappers/real_fft.h"

/* Whitens the task's series in place, if its settings ask for that. */
oc_status oc_whiten(const oc_task *task, unsigned thread_count);

/* The bins that a band covers: `count` from `first`, clipped to the spectrum. */
typedef struct {
    uint32_t first, count;
} oc_bin_range;
oc_bin_range oc_zapped_bins(const oc_sizes *sizes, oc_zap_band band);

/* Writes the seeded noise into the zapped bins of `spectrum`, and touches no others. The task's
 * series must not be whitened yet. */
oc_status oc_fill_zapped_bins(const oc_task *task, oc_complex *spectrum);

#endif
