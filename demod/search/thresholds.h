/* The harmonic sums that white noise passes only rarely. */
#ifndef OC_THRESHOLDS_H
#define OC_THRESHOLDS_H

#include "demod/harmonics.h"

/* The chance that noise gives a larger sum. It is 0 where that underflows. */
double oc_noise_probability(uint32_t harmonics, double sum);

/* The sums that noise passes with probability `false_alarm` in a spectrum of `bin_count` bins. */
oc_thresholds oc_noise_thresholds(float false_alarm, uint32_t bin_count);

/* Those thresholds as a significance, which is the same at every level. */
double oc_threshold_significance(float false_alarm, uint32_t bin_count);

/* The sums that have this significance. */
oc_thresholds oc_thresholds_at(double significance);

#endif
