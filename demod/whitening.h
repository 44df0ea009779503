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

/* Each band draws its own noise, so a list that covers the spectrum over and over is refused. */
oc_status oc_check_zapped_bins(const oc_sizes *sizes, const oc_zaplist *zaplist);

typedef struct {
    int32_t seed;
    double sigma;
} oc_zap_noise;

/* Writes noise into the zapped bins of a spectrum of these sizes, and touches no others. */
oc_status oc_fill_bands(const oc_task *task, const oc_sizes *sizes, oc_zap_noise noise,
                        oc_complex *spectrum);

/* The same with the brp4 method's noise. The task's series must not be whitened yet. */
oc_status oc_fill_zapped_bins(const oc_task *task, oc_complex *spectrum);

#endif
