#include "demod/search/thresholds.h"

#include <gsl/gsl_sf_gamma.h>

double oc_noise_probability(uint32_t harmonics, double sum) {
    return gsl_sf_gamma_inc_Q(harmonics, sum);
}

/* The largest float at or below the exact threshold, which the same float sums exceed. Bisection
 * converges for any probability, unlike GSL's inverse. */
static float threshold(uint32_t harmonics, double probability) {
    if (probability <= 0)
        return INFINITY;
    if (probability >= 1)
        return 0;
    float low = 0, high = 1024;
    while (nextafterf(low, high) < high) {
        const float middle = (low + high) / 2;
        if (oc_noise_probability(harmonics, middle) >= probability)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static double false_alarm_per_bin(float false_alarm, uint32_t bin_count) {
    return -expm1(log1p(-(double)false_alarm) / bin_count);
}

double oc_threshold_significance(float false_alarm, uint32_t bin_count) {
    return 0 - log10(false_alarm_per_bin(false_alarm, bin_count));
}

static oc_thresholds thresholds_for(double probability) {
    oc_thresholds thresholds;
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        thresholds.sum[level] = threshold(1U << level, probability);
    return thresholds;
}

oc_thresholds oc_noise_thresholds(float false_alarm, uint32_t bin_count) {
    return thresholds_for(false_alarm_per_bin(false_alarm, bin_count));
}

oc_thresholds oc_thresholds_at(double significance) {
    return thresholds_for(pow(10, -significance));
}
