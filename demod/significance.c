#include "demod/significance.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_sf_gamma.h>

static double noise_probability(uint32_t harmonics, double sum) {
    gsl_set_error_handler_off(); /* underflow is expected, and must not abort */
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
        if (noise_probability(harmonics, middle) >= probability)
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

oc_thresholds oc_noise_thresholds(float false_alarm, uint32_t bin_count) {
    const double per_bin = false_alarm_per_bin(false_alarm, bin_count);
    oc_thresholds thresholds;
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        thresholds.sum[level] = threshold(1U << level, per_bin);
    return thresholds;
}

double oc_significance(uint32_t harmonics, double sum) {
    const double probability = noise_probability(harmonics, sum);
    return probability == 0 ? 320 : 0 - log10(probability);
}

/* Q(h, x) = exp(-x) (1 + x + .. + x^(h-1) / (h-1)!), and the last term is taken out of the sum. */
double oc_uncapped_significance(uint32_t harmonics, double sum) {
    if (sum < harmonics)
        return oc_significance(harmonics, sum);
    double relative_terms = 1, factorial = 1;
    for (uint32_t k = 1; k < harmonics; k++) {
        relative_terms = 1 + relative_terms * k / sum;
        factorial *= k;
    }
    return (sum - (harmonics - 1) * log(sum) - log(relative_terms / factorial)) / M_LN10;
}
