#include "beam/masking/levelling.h"

#include "demod/generator.h"
#include "demod/integers.h"
#include "demod/selection.h"
#include "wrappers/hash.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 8, SQUARE = 16, DITHER_STARTS = 4096 };

static const float burst_deviations = 6;

typedef struct {
    oc_mask *mask;
    const oc_window *window;
    float *dither; /* DITHER_STARTS random values from 0 to 1, and one more for each channel */
} leveller;

/* Separate lanes let the compiler use vectors. */
static float sum_of(const float *values, size_t count) {
    float lanes[LANES] = {0}, sum = 0;
    size_t index = 0;
    for (; index + LANES <= count; index += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += values[index + lane];
    for (; index < count; index++)
        sum += values[index];
    for (size_t lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

/* Puts the spectra into standard deviations from the level, and gives each one's sum. */
static void level_spectra(const oc_mask *mask, oc_block *block, const float *restrict gains,
                          float *restrict room, float *restrict sums) {
    const size_t channels = block->channel_count;
    float *starts = room, *rises = room + channels;
    oc_levels_at(mask, block->index, starts);
    oc_levels_at(mask, block->index + 1, rises);
    for (size_t channel = 0; channel < channels; channel++)
        rises[channel] -= starts[channel];
    for (size_t index = 0; index < block->spectrum_count; index++) {
        float *spectrum = block->spectra + index * channels;
        const float share = (float)index / (float)block->spectrum_count;
        for (size_t channel = 0; channel < channels; channel++)
            spectrum[channel] =
                (spectrum[channel] - starts[channel] - share * rises[channel]) * gains[channel];
        sums[index] = sum_of(spectrum, channels);
    }
}

/* The median of the real spectra's sums, or of their distances from `centre`. */
static float median_sum(const oc_block *block, const float *sums, const float *centre,
                        float *sorted) {
    size_t count = 0;
    for (size_t index = 0; index < block->spectrum_count; index++)
        if (!block->is_blank[index])
            sorted[count++] = centre ? fabsf(sums[index] - *centre) : sums[index];
    return count ? (float)oc_median(sorted, count) : 0;
}

/* A burst that fills the band at one instant has no dispersion, and so is interference. Its spectra
 * and the blank ones get the block's usual sum, so that they leave no dip. */
static void flatten_bursts(oc_mask *mask, oc_block *block, const float *gains, const float *sums,
                           float *sorted) {
    const size_t channels = block->channel_count;
    float good_count = 0;
    for (size_t channel = 0; channel < channels; channel++)
        good_count += gains[channel] > 0 ? 1 : 0;
    const float centre = median_sum(block, sums, NULL, sorted);
    const float scatter = fmaxf(sqrtf(good_count), oc_sigma_per_median_deviation *
                                                       median_sum(block, sums, &centre, sorted));
    uint32_t clipped_count = 0;
    for (size_t index = 0; index < block->spectrum_count; index++) {
        const bool is_burst = mask->clips_bursts && !block->is_blank[index] &&
                              !(fabsf(sums[index] - centre) <= burst_deviations * scatter);
        clipped_count += is_burst;
        if (is_burst || block->is_blank[index])
            for (size_t channel = 0; channel < channels; channel++)
                block->spectra[index * channels + channel] =
                    gains[channel] > 0 ? centre / good_count : 0;
    }
    mask->clipped_counts[block->index] = clipped_count;
}

/* Rounding up or down at random has no bias. Plain rounding of samples with few bits would turn
 * each slow change of a level into steps, and so into red noise. */
static void quantise(const leveller *self, const oc_block *block, uint32_t sample,
                     uint8_t *restrict codes) {
    const size_t channels = block->channel_count, downsampling = self->window->downsampling;
    float *sums = block->spectra + sample * downsampling * channels;
    for (size_t later = 1; later < downsampling; later++)
        for (size_t channel = 0; channel < channels; channel++)
            sums[channel] += sums[later * channels + channel];
    const float gain = OC_CODES_PER_SIGMA / sqrtf((float)downsampling);
    const float *dither =
        self->dither + oc_hash(block->index, &sample, sizeof sample) % DITHER_STARTS;
    for (size_t channel = 0; channel < channels; channel++) {
        const float code = sums[channel] * gain + dither[channel] + OC_LEVEL_CODE;
        const float raised = code > 0 ? code : 0;
        codes[channel] = (uint8_t)(int32_t)(raised < UINT8_MAX ? raised : UINT8_MAX);
    }
}

/* Interleaving the two halves four times transposes a square of 16 by 16, and compilers have a
 * vector instruction for that. */
static void transpose(uint8_t square[SQUARE * SQUARE]) {
    enum { HALF = SQUARE * SQUARE / 2 };
    uint8_t other[SQUARE * SQUARE];
    for (int round = 0; round < 2; round++) {
        for (size_t index = 0; index < HALF; index++) {
            other[2 * index] = square[index];
            other[2 * index + 1] = square[HALF + index];
        }
        for (size_t index = 0; index < HALF; index++) {
            square[2 * index] = other[index];
            square[2 * index + 1] = other[HALF + index];
        }
    }
}

/* `spectra` has SQUARE rows of codes, of which `count` are copied into the channels at `to`. */
static void spread_over_channels(const oc_window *window, const uint8_t *spectra, uint32_t count,
                                 uint8_t *to) {
    for (uint32_t first = 0; first < window->channel_count; first += SQUARE) {
        uint8_t square[SQUARE * SQUARE];
        for (uint32_t row = 0; row < SQUARE; row++)
            memcpy(square + row * SQUARE, spectra + row * window->channel_count + first, SQUARE);
        transpose(square);
        for (uint32_t row = 0; row < oc_min_u32(SQUARE, window->channel_count - first); row++)
            if (count == SQUARE) /* a constant size needs no call */
                memcpy(to + (first + row) * window->stride, square + row * SQUARE, SQUARE);
            else
                memcpy(to + (first + row) * window->stride, square + row * SQUARE, count);
    }
}

static oc_status level_block(void *context, oc_block *block) {
    const leveller *self = context;
    const oc_window *window = self->window;
    const size_t channels = block->channel_count;
    float *sums = block->scratch, *sorted = sums + block->spectrum_count;
    float *gains = sorted + block->spectrum_count, *room = gains + channels;
    for (size_t channel = 0; channel < channels; channel++)
        gains[channel] = self->mask->is_masked[block->index * channels + channel]
                             ? 0
                             : self->mask->gains[channel];
    level_spectra(self->mask, block, gains, room, sums);
    flatten_bursts(self->mask, block, gains, sums, sorted);

    const uint32_t sample_count = block->spectrum_count / window->downsampling;
    uint8_t *spectra = (uint8_t *)room;
    uint8_t *to = window->codes + (block->index * sample_count - window->first);
    for (uint32_t first = 0; first < sample_count; first += SQUARE) {
        const uint32_t count = oc_min_u32(SQUARE, sample_count - first);
        for (uint32_t row = 0; row < count; row++)
            quantise(self, block, first + row, spectra + row * channels);
        spread_over_channels(window, spectra, count, to + first);
    }
    return OC_OK;
}

static oc_status make_dither(uint32_t count, float **dither) {
    gsl_rng *generator;
    OC_NEW(*dither, count);
    OC_TRY(oc_new_generator(1, &generator));
    /* Whole 1024ths keep the sum with OC_LEVEL_CODE exact, so that a masked sample stays level. */
    for (uint32_t index = 0; index < count; index++)
        (*dither)[index] = (float)gsl_rng_uniform_int(generator, 1024) / 1024;
    gsl_rng_free(generator);
    return OC_OK;
}

oc_status oc_fill_window(const oc_block_reader *reader, oc_mask *mask, const oc_window *window) {
    const uint32_t block_samples = oc_block_spectra(reader->filterbank) / window->downsampling;
    const uint32_t first = window->first / block_samples;
    const uint32_t end = oc_min_u32(first + window->count / block_samples, mask->block_count);
    const uint32_t filled = (end - first) * block_samples;
    for (uint32_t channel = 0; channel < window->channel_count; channel++)
        memset(window->codes + channel * window->stride + filled, OC_LEVEL_CODE,
               window->count - filled);
    leveller self = {mask, window};
    oc_status status = make_dither(DITHER_STARTS + window->channel_count, &self.dither);
    if (status == OC_OK)
        status = oc_for_each_block(reader, first, end, level_block, &self);
    free(self.dither);
    return status;
}
