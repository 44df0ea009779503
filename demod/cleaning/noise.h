/* What ordinary samples of a series look like, measured so that its faults have no say. */
#ifndef OC_NOISE_H
#define OC_NOISE_H

#include "demod/cleaning/real_samples.h"

enum { OC_MOST_BLOCK_SAMPLES = 128, OC_MOST_NOISE_PROBES = 128 };

typedef struct {
    uint32_t block_samples; /* over which the level is taken to be constant */
    double level;           /* the median */
    double sigma;           /* of a sample about the level of its block */
    double jitter;          /* the median distance between neighbours */
    double tail_jitter;     /* the 90th percentile of those distances */
    double spike_reach;     /* from the level, past which a sample is no noise */
    double quantum;         /* the step between values, which is near 0 unless they are integers */
    double repeat_share;    /* of the samples, that equal the one before */
    double block_range;     /* from the least sample of a typical block to its largest */
    /* Many samples sit at the lowest value, as with photon counts. The others can then be very far
     * from the level, and a run of equal samples can be very long, with nothing at fault. */
    bool is_sparse;
    /* It is sparse, or has the variance of Poisson counts. A source that flares then raises both
     * the level and the noise. */
    bool is_counts;
} oc_noise;

/* `sigma` is 0 if the samples are all alike. */
oc_status oc_measure_noise(const oc_real_samples *real, oc_noise *noise);

/* The same in two steps, for a long series that lies elsewhere. The first lists where each block of
 * OC_MOST_BLOCK_SAMPLES starts, and returns their count. The second takes them end to end. */
uint32_t oc_list_noise_probes(uint32_t series_count, uint32_t firsts[OC_MOST_NOISE_PROBES]);
oc_status oc_measure_probed_noise(const oc_real_samples *blocks, uint32_t series_count,
                                  oc_noise *noise);

/* The distance from the median that holds three quarters of Gaussian noise, in sigmas. */
static const double oc_three_quarters_sigmas = 1.15;

/* The error of a mean of this many samples, in a series that has at least twice as many. It is
 * Allan's deviation, but from a quantile, so that a few bursts do not count. */
double oc_error_of_mean(const oc_real_samples *real, uint32_t samples);

/* What sharp pulses add to the noise's energy, over that. `squares` is the sum of the squared
 * differences between neighbours, which show what is broad in frequency, and not the red noise. */
static inline double oc_sharp_energy_share(const oc_noise *noise, double squares, uint32_t count) {
    return squares / (2 * noise->sigma * noise->sigma * count) - 1;
}

typedef struct {
    float least, most;
} oc_extremes;
oc_extremes oc_extremes_of(const float *values, uint32_t count);

/* Reorders the values. */
float oc_quantile_of(float *values, uint32_t count, double share);

#endif
