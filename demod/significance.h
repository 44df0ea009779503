/* The statistics of harmonic sums in white noise. */
#ifndef OC_SIGNIFICANCE_H
#define OC_SIGNIFICANCE_H

#include "demod/harmonics.h"

/* The sums that noise passes with probability `false_alarm` in a spectrum of `bin_count` bins. */
oc_thresholds oc_noise_thresholds(float false_alarm, uint32_t bin_count);

/* Those thresholds as a significance, which is the same at every level. */
double oc_threshold_significance(float false_alarm, uint32_t bin_count);

/* -log10 of the chance that noise gives a larger sum, or 320 where that chance underflows. */
double oc_significance(uint32_t harmonics, double sum);

/* The same with no cap, for the precise method. */
double oc_uncapped_significance(uint32_t harmonics, double sum);

#endif
