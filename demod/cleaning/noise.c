#include "demod/cleaning/noise.h"

#include "demod/integers.h"
#include "demod/selection.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PROBES = OC_MOST_NOISE_PROBES,
    LEAST_BLOCK_SAMPLES = 8,
    MOST_COUNTS = 30, /* in a sample; larger numbers are far more often a radio telescope's */
};

/* The distance from the median that holds nine tenths of Gaussian noise, in standard deviations. */
static const double nine_tenths_sigmas = 1.645;

/* Blocks from all over the series, leaving out those that are constant. */
typedef struct {
    uint32_t count, repeat_count;
    float levels[MOST_PROBES], quanta[MOST_PROBES], ranges[MOST_PROBES], floor_shares[MOST_PROBES];
    float offsets[MOST_PROBES * OC_MOST_BLOCK_SAMPLES]; /* from the level of their block */
    float jitters[MOST_PROBES], tail_jitters[MOST_PROBES];
} probes;

oc_extremes oc_extremes_of(const float *values, uint32_t count) {
    enum { LANES = 8 }; /* separate extremes let the compiler use vectors */
    float least[LANES], most[LANES];
    for (int lane = 0; lane < LANES; lane++)
        least[lane] = most[lane] = values[0];
    const float *end = values + count;
    for (; end - values >= LANES; values += LANES)
        for (int lane = 0; lane < LANES; lane++) {
            least[lane] = values[lane] < least[lane] ? values[lane] : least[lane];
            most[lane] = values[lane] > most[lane] ? values[lane] : most[lane];
        }
    oc_extremes all = {least[0], most[0]};
    for (int lane = 0; lane < LANES; lane++) {
        const float rest = lane < end - values ? values[lane] : least[0];
        all.least = fminf(all.least, fminf(least[lane], rest));
        all.most = fmaxf(all.most, fmaxf(most[lane], rest));
    }
    return all;
}

float oc_quantile_of(float *values, uint32_t count, double share) {
    return oc_select(values, count, (size_t)(share * count));
}

/* Returns whether the block varies. */
static bool add_probe(probes *taken, const float *block, uint32_t count) {
    const oc_extremes extremes = oc_extremes_of(block, count);
    if (extremes.least == extremes.most)
        return false;
    float *offsets = taken->offsets + (size_t)taken->count * count, quantum = INFINITY;
    uint32_t floor_count = 0;
    for (uint32_t n = 0; n < count; n++) {
        floor_count += block[n] == extremes.least;
        if (n > 0 && block[n] == block[n - 1])
            taken->repeat_count++;
        else if (n > 0)
            quantum = fminf(quantum, fabsf(block[n] - block[n - 1]));
    }
    for (uint32_t n = 1; n < count; n++)
        offsets[n - 1] = fabsf(block[n] - block[n - 1]);
    taken->jitters[taken->count] = oc_quantile_of(offsets, count - 1, 0.5);
    taken->tail_jitters[taken->count] = oc_quantile_of(offsets, count - 1, 0.9);
    memcpy(offsets, block, count * sizeof *block);
    const float level = oc_quantile_of(offsets, count, 0.5);
    for (uint32_t n = 0; n < count; n++)
        offsets[n] -= level;
    taken->levels[taken->count] = level;
    taken->quanta[taken->count] = quantum;
    taken->ranges[taken->count] = extremes.most - extremes.least;
    taken->floor_shares[taken->count++] = (float)floor_count / (float)count;
    return true;
}

/* Sparse samples have no robust scatter, and no faults that could spoil the plain one much. */
static void measure_plainly(const oc_real_samples *real, oc_noise *noise) {
    double squares = 0, repeat_count = 0;
    for (uint32_t n = 1; n < real->count; n++) {
        const double difference = (double)real->values[n] - real->values[n - 1];
        squares += fmin(difference * difference, 16 * noise->block_range * noise->block_range);
        repeat_count += difference == 0;
    }
    noise->sigma = sqrt(squares / 2 / real->count);
    noise->repeat_share = repeat_count / real->count;
}

/* Lost samples lie below the level, and there can be so many that they would set the scatter. */
static double scatter_of(float *offsets, uint32_t count, double quantum) {
    const double above = oc_quantile_of(offsets, count, 0.95);
    for (uint32_t n = 0; n < count; n++)
        offsets[n] = fabsf(offsets[n]);
    return fmin(oc_quantile_of(offsets, count, 0.9), 2 * (above + quantum)) / nine_tenths_sigmas;
}

/* Gaussian noise passes this in one series of some thousands. The quantum allows for the long tail
 * of Poisson counts. */
static double spike_reach_of(uint32_t sample_count, const oc_noise *noise) {
    const double sigmas = sqrt(2 * log(sample_count)) + 1.2;
    return noise->is_sparse ? 30 * noise->block_range
                            : sigmas * noise->sigma + sigmas * sigmas / 6 * noise->quantum;
}

static void sum_up(const oc_real_samples *real, probes *taken, oc_noise *noise) {
    const uint32_t sample_count = taken->count * noise->block_samples;
    noise->level = oc_quantile_of(taken->levels, taken->count, 0.5);
    noise->quantum = oc_quantile_of(taken->quanta, taken->count, 0.5);
    noise->sigma = scatter_of(taken->offsets, sample_count, noise->quantum);
    noise->jitter = oc_quantile_of(taken->jitters, taken->count, 0.5);
    noise->tail_jitter = oc_quantile_of(taken->tail_jitters, taken->count, 0.5);
    noise->repeat_share = (double)taken->repeat_count / sample_count;
    noise->block_range = oc_quantile_of(taken->ranges, taken->count, 0.5);
    noise->is_sparse =
        oc_quantile_of(taken->floor_shares, taken->count, 0.5) >= 0.25 || noise->sigma == 0;
    if (noise->is_sparse)
        measure_plainly(real, noise);
    const double poisson_ratio = noise->sigma * noise->sigma / (noise->quantum * noise->level);
    noise->is_counts = noise->is_sparse || (noise->level < MOST_COUNTS * noise->quantum &&
                                            poisson_ratio > 0.6 && poisson_ratio < 1.6);
    noise->spike_reach = spike_reach_of(real->count, noise);
}

/* Each probe starts at its own place in its stride, or faults that keep time could be in all. */
static uint32_t place_in_stride(uint32_t probe, uint32_t block_count) {
    return (uint32_t)(fmod(probe * 0.6180339887, 1) * block_count);
}

oc_status oc_measure_noise(const oc_real_samples *real, oc_noise *noise) {
    const uint32_t block_samples =
        oc_min_u32(OC_MOST_BLOCK_SAMPLES, oc_max_u32(LEAST_BLOCK_SAMPLES, real->count / 8));
    const uint32_t block_count = real->count / block_samples;
    const uint32_t stride = oc_divide_up(block_count, MOST_PROBES);
    *noise = (oc_noise){block_samples};
    probes *taken;
    OC_NEW(taken, 1);
    for (uint32_t first = 0; first < block_count; first += stride) {
        const uint32_t count = oc_min_u32(stride, block_count - first);
        const uint32_t start = place_in_stride(taken->count, count);
        for (uint32_t tried = 0; tried < count; tried++)
            if (add_probe(taken,
                          real->values + (size_t)(first + (start + tried) % count) * block_samples,
                          block_samples))
                break;
    }
    if (taken->count > 0)
        sum_up(real, taken, noise);
    free(taken);
    return OC_OK;
}

uint32_t oc_list_noise_probes(uint32_t series_count, uint32_t firsts[OC_MOST_NOISE_PROBES]) {
    const uint32_t block_count = series_count / OC_MOST_BLOCK_SAMPLES;
    const uint32_t stride = oc_divide_up(block_count, MOST_PROBES);
    uint32_t count = 0;
    for (uint32_t first = 0; first < block_count; first += stride, count++)
        firsts[count] = (first + place_in_stride(count, oc_min_u32(stride, block_count - first))) *
                        OC_MOST_BLOCK_SAMPLES;
    return count;
}

oc_status oc_measure_probed_noise(const oc_real_samples *blocks, uint32_t series_count,
                                  oc_noise *noise) {
    OC_TRY(oc_measure_noise(blocks, noise));
    noise->spike_reach = spike_reach_of(series_count, noise);
    return OC_OK;
}

double oc_error_of_mean(const oc_real_samples *real, uint32_t samples) {
    enum { MOST_PAIRS = 256 };
    float changes[MOST_PAIRS];
    const uint32_t pair_count = real->count / (2 * samples),
                   count = oc_min_u32(pair_count, MOST_PAIRS);
    for (uint64_t probe = 0; probe < count; probe++) {
        const uint32_t middle = (uint32_t)(2 * (probe * pair_count / count) + 1) * samples;
        changes[probe] = (float)fabs(oc_mean_between(real, middle, middle + samples) -
                                     oc_mean_between(real, middle - samples, middle));
    }
    return oc_quantile_of(changes, count, 0.75) / oc_three_quarters_sigmas / M_SQRT2;
}
