#include "demod/staged/half_thresholds.h"

#include "demod/generator.h"
#include "demod/search/thresholds.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>

enum { DRAWS = 4000 };

/* The pulsars are spread evenly over this range of significance above the goal. */
static const double significance_range = 2;

/* The amplitudes of a sum's harmonics are a vector of complex numbers. This is its squared length
 * once noise is added that has the power `noise_power` in each. Only the noise along the vector
 * has a sign that matters, so the caller gives that, with a variance of one half. */
static double with_noise(double sum, double noise_power, double along, double across_sum) {
    return pow(sqrt(sum) + sqrt(noise_power) * along, 2) + noise_power * across_sum;
}

static double draw_along(gsl_rng *generator) {
    return gsl_ran_gaussian_ziggurat(generator, M_SQRT1_2);
}

static double draw_across(gsl_rng *generator, uint32_t harmonics) {
    return gsl_ran_gamma(generator, harmonics - 0.5, 1);
}

/* The halves' amplitudes add up to those of the whole, and their difference is pure noise. A
 * half's template then trades a random share of the power, up to the mismatch, for other noise. */
static double draw_better_half(gsl_rng *generator, uint32_t harmonics, double whole_sum,
                               double mismatch) {
    const double along = draw_along(generator), across = draw_across(generator, harmonics);
    double best = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        const double ideal = with_noise(whole_sum / 2, 0.5, sign * along, across);
        const double lost = mismatch * gsl_rng_uniform(generator);
        const double other_along = draw_along(generator);
        best = fmax(best, with_noise((1 - lost) * ideal, lost, other_along,
                                     draw_across(generator, harmonics)));
    }
    return best;
}

oc_status oc_half_thresholds(double goal_significance, double mismatch, double loss,
                             oc_thresholds *thresholds) {
    gsl_rng *generator;
    OC_TRY(oc_new_generator(1, &generator));
    const oc_thresholds least = oc_thresholds_at(goal_significance),
                        most = oc_thresholds_at(goal_significance + significance_range);
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        double sums[DRAWS];
        for (int draw = 0; draw < DRAWS; draw++) {
            const double whole_sum = gsl_ran_flat(generator, least.sum[level], most.sum[level]);
            sums[draw] = draw_better_half(generator, 1U << level, whole_sum, mismatch);
        }
        thresholds->sum[level] = (float)gsl_stats_select(sums, 1, DRAWS, (size_t)(loss * DRAWS));
    }
    gsl_rng_free(generator);
    return OC_OK;
}
