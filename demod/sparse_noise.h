/* Significance in noise that consists of few events, such as photons. Those line up by chance far
 * more often than Gaussian noise does. docs/design/significance.md has the method. */
#ifndef OC_SPARSE_NOISE_H
#define OC_SPARSE_NOISE_H

#include <stdint.h>

/* How many equal events would give a whitened series its kurtosis; for photon counts, their number.
 * It is 0 if the series looks Gaussian. Samples that are 0 are taken for padding. */
double oc_count_events(const float *whitened, uint32_t count);

/* The same, from the count of the other samples and the sums of their second and fourth powers. */
typedef struct {
    double real_count, squares, fourths;
} oc_moments;
double oc_events_of_moments(oc_moments moments);

/* By how much the significance of a sum is lower in noise of this many events. */
double oc_sparse_noise_penalty(double event_count, uint32_t harmonics, double sum);

#endif
