/* Finds the faults among a series' real samples. docs/design/cleaning.md has the rules.
 *
 * Each function adds the faults to an empty list, in order, and leaves out a pulsar's own pulses.
 */
#ifndef OC_FAULTS_H
#define OC_FAULTS_H

#include "demod/cleaning/noise.h"

/* Runs of equal samples that are too long to be chance: dropouts, saturation and padding. */
oc_status oc_find_constant_runs(const oc_real_samples *real, const oc_noise *noise,
                                oc_events *runs);

/* Stretches in which the noise is so much stronger that they would do more harm than good. */
oc_status oc_find_noisy_stretches(const oc_real_samples *real, const oc_noise *noise,
                                  oc_events *stretches);

/* Of the spikes that keep time, and so are not listed. */
typedef struct {
    uint32_t clipped_count; /* downward ones, which were clipped at the limit for a spike */
    bool are_pulses;        /* the upward ones could be a pulsar's, and were left alone */
} oc_periodic_spikes;

/* Samples far above or below those around them. */
oc_status oc_find_spikes(oc_real_samples *real, const oc_noise *noise, oc_events *spikes,
                         oc_periodic_spikes *periodic);

/* Dips, and tall humps, that are too wide or too smooth to be spikes. All humps stay in a series
 * that is known to hold a pulsar's pulses. */
oc_status oc_find_bursts(const oc_real_samples *real, const oc_noise *noise, bool has_pulses,
                         oc_events *bursts);

/* Widens faults for as far as the series is still on its way back from them. Dedispersion gives a
 * dropout such flanks, and they would hold far more energy than the noise. */
void oc_add_flanks(const oc_real_samples *real, oc_events *faults);

/* Sudden and lasting changes of level. An event holds the samples between the two levels, if any.
 */
oc_status oc_find_steps(const oc_real_samples *real, const oc_noise *noise, oc_events *steps);

/* The first tests of those functions, for outline.c. A series that passes one has no such fault. */
double oc_least_run_samples(uint32_t sample_count, const oc_noise *noise);
float oc_far_difference(const oc_noise *noise);
/* `far_counts` are those of each block's neighbouring samples that differ by more than that. */
bool oc_may_be_noisy(const float *far_counts, uint32_t block_count);
/* These take the means of each block of so many samples, and spoil them. */
enum { OC_BURST_BLOCK_SAMPLES = 16, OC_STEP_BLOCK_SAMPLES = 24 };
bool oc_may_have_bursts(float *means, uint32_t block_count, const oc_noise *noise);
bool oc_may_have_steps(float *means, uint32_t block_count, const oc_noise *noise);

#endif
