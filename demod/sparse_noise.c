#include "demod/sparse_noise.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>

enum { COUNTS_TRIED = 200, GOLDEN_STEPS = 30 };

double oc_events_of_moments(oc_moments moments) {
    const double count = moments.real_count;
    const double kurtosis = count * moments.fourths / (moments.squares * moments.squares) - 3;
    return kurtosis > 5 * sqrt(24 / count) ? count / kurtosis : 0;
}

double oc_count_events(const float *whitened, uint32_t count) {
    double real_count = 0, squares = 0, fourths = 0;
    for (uint32_t n = 0; n < count; n++) {
        const double square = (double)whitened[n] * whitened[n];
        real_count += square > 0;
        squares += square;
        fourths += square * square;
    }
    return oc_events_of_moments((oc_moments){real_count, squares, fourths});
}

/* A sum of h harmonics is Pearson's chi-squared, halved, of a fold into 2 h bins. These are the
 * counts that one bin may hold, each with its chance and what it adds to the sum. */
typedef struct {
    double log_chances[COUNTS_TRIED + 1], additions[COUNTS_TRIED + 1];
    int count;
} bin_counts;

/* No count may add more than the whole sum, or else Chernoff's bound would be infinite. */
static void list_counts(double mean, double sum, bin_counts *counts) {
    const double first = fmax(0, floor(mean - 12 * sqrt(mean)));
    const double last = fmax(first + 1, floor(mean + sqrt(2 * mean * sum)) + 1);
    const double stride = ceil((last - first) / COUNTS_TRIED);
    counts->count = (int)((last - first) / stride) + 1;
    for (int index = 0; index < counts->count; index++) {
        const double count = last - index * stride;
        counts->log_chances[index] =
            count * log(mean) - mean - gsl_sf_lngamma(count + 1) + log(stride);
        counts->additions[index] = fmin(sum, (count - mean) * (count - mean) / (2 * mean));
    }
}

static double chernoff_exponent(const bin_counts *counts, uint32_t harmonics, double sum,
                                double tilt) {
    double largest = -INFINITY, total = 0;
    for (int index = 0; index < counts->count; index++)
        largest = fmax(largest, counts->log_chances[index] + tilt * counts->additions[index]);
    for (int index = 0; index < counts->count; index++)
        total += exp(counts->log_chances[index] + tilt * counts->additions[index] - largest);
    return tilt * sum - 2 * harmonics * (largest + log(total));
}

/* The penalty is the difference between Chernoff's exponents for Gaussian and for Poisson noise. */
double oc_sparse_noise_penalty(double event_count, uint32_t harmonics, double sum) {
    if (event_count == 0 || sum <= harmonics)
        return 0;
    bin_counts counts;
    list_counts(event_count / (2 * harmonics), sum, &counts);
    /* A bright signal's counts are far apart in the list, which then has little of the noise. */
    const double offset = chernoff_exponent(&counts, harmonics, sum, 0);
    double low = 0, high = 1;
    for (int step = 0; step < GOLDEN_STEPS; step++) {
        const double left = low + 0.382 * (high - low), right = high - 0.382 * (high - low);
        if (chernoff_exponent(&counts, harmonics, sum, left) <
            chernoff_exponent(&counts, harmonics, sum, right))
            low = left;
        else
            high = right;
    }
    const double gaussian = sum - harmonics - harmonics * log(sum / harmonics);
    return fmax(0, gaussian - (chernoff_exponent(&counts, harmonics, sum, low) - offset)) / M_LN10;
}
