#include "beam/masking/levelling.h"

#include "demod/generator.h"
#include "demod/integers.h"
#include "demod/portable.h"
#include "demod/selection.h"
#include "wrappers/hash.h"
#include "wrappers/os/memory.h"
#include "wrappers/wide_vectors.h"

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

/* One block on its way. The arrays lie in its scratch. */
typedef struct {
    oc_block *block;
    float *gains, *starts, *rises; /* of each channel; the last two describe its level */
    float *sums, *sorted;          /* of each spectrum, once it is levelled */
    bool *is_flattened;
    float flat_value; /* for each good channel of those spectra */
    uint8_t *codes;   /* of SQUARE samples */
} block_leveller;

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

/* Puts a strip into standard deviations from the level, and gives each spectrum's sum. */
static void level_spectra(const block_leveller *own, uint32_t first, uint32_t count) {
    const size_t channels = own->block->channel_count;
    const float *gains = own->gains, *starts = own->starts, *rises = own->rises;
    for (size_t index = first; index < first + count; index++) {
        float *restrict spectrum = own->block->spectra + (index - first) * channels;
        const float share = (float)index / (float)own->block->spectrum_count;
        for (size_t channel = 0; channel < channels; channel++)
            spectrum[channel] =
                (spectrum[channel] - starts[channel] - share * rises[channel]) * gains[channel];
        own->sums[index] = sum_of(spectrum, channels);
        if (own->is_flattened[index])
            for (size_t channel = 0; channel < channels; channel++)
                spectrum[channel] = gains[channel] > 0 ? own->flat_value : 0;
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
static void find_bursts(oc_mask *mask, block_leveller *own) {
    const oc_block *block = own->block;
    const float *gains = own->gains, *sums = own->sums;
    float *sorted = own->sorted;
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
        own->is_flattened[index] = is_burst || block->is_blank[index];
    }
    own->flat_value = centre / good_count;
    mask->clipped_counts[block->index] = clipped_count;
}

/* Rounding up or down at random has no bias. Plain rounding of samples with few bits would turn
 * each slow change of a level into steps, and so into red noise. */
static void quantise(const leveller *self, const oc_block *block, uint32_t sample, float *sums,
                     uint8_t *restrict codes) {
    const size_t channels = block->channel_count, downsampling = self->window->downsampling;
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

typedef uint8_t sixteen_codes __attribute__((vector_size(SQUARE)));

/* Interleaving the two halves four times transposes a square of 16 by 16, and compilers have a
 * vector instruction for that. */
static void transpose(sixteen_codes square[SQUARE]) {
    OC_UNROLL
    for (int round = 0; round < 4; round++) {
        sixteen_codes other[SQUARE];
        OC_UNROLL
        for (size_t row = 0; row < SQUARE / 2; row++) {
            const sixteen_codes a = square[row], b = square[SQUARE / 2 + row];
            other[2 * row] = (sixteen_codes){a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3],
                                             a[4], b[4], a[5], b[5], a[6], b[6], a[7], b[7]};
            other[2 * row + 1] =
                (sixteen_codes){a[8],  b[8],  a[9],  b[9],  a[10], b[10], a[11], b[11],
                                a[12], b[12], a[13], b[13], a[14], b[14], a[15], b[15]};
        }
        memcpy(square, other, sizeof other);
    }
}

/* `spectra` has SQUARE rows of codes, of which `count` are copied into the channels at `to`. */
static void spread_over_channels(const oc_window *window, const uint8_t *spectra, uint32_t count,
                                 uint8_t *to) {
    const size_t channels = window->channel_count, stride = window->stride;
    for (size_t first = 0; first < channels; first += SQUARE) {
        sixteen_codes square[SQUARE];
        for (size_t row = 0; row < SQUARE; row++)
            memcpy(square + row, spectra + row * channels + first, SQUARE);
        transpose(square);
        if (count == SQUARE && first + SQUARE <= channels) /* constant sizes need no call */
            for (size_t row = 0; row < SQUARE; row++)
                memcpy(to + (first + row) * stride, square + row, SQUARE);
        else
            for (size_t row = 0; row < SQUARE && first + row < channels; row++)
                memcpy(to + (first + row) * stride, square + row, count);
    }
}

static oc_status level_strip(const leveller *self, const block_leveller *own, uint32_t first,
                             uint32_t count) {
    const oc_block *block = own->block;
    const oc_window *window = self->window;
    const size_t channels = block->channel_count;
    OC_TRY(oc_read_strip(block, first, count));
    level_spectra(own, first, count);
    const uint32_t downsampling = window->downsampling, end = (first + count) / downsampling;
    uint8_t *to =
        window->codes + (block->index * (block->spectrum_count / downsampling) - window->first);
    for (uint32_t sample = first / downsampling; sample < end; sample += SQUARE) {
        const uint32_t row_count = oc_min_u32(SQUARE, end - sample);
        for (uint32_t row = 0; row < row_count; row++)
            quantise(self, block, sample + row,
                     block->spectra + ((sample + row) * downsampling - first) * channels,
                     own->codes + row * channels);
        spread_over_channels(window, own->codes, row_count, to + sample);
    }
    return OC_OK;
}

static block_leveller start_block(const oc_mask *mask, oc_block *block) {
    const size_t channels = block->channel_count, spectra = block->spectrum_count;
    float *sums = block->scratch, *gains = sums + 3 * spectra;
    const block_leveller own = {block,
                                gains,
                                gains + channels,
                                gains + 2 * channels,
                                sums,
                                sums + spectra,
                                (bool *)(sums + 2 * spectra),
                                .codes = (uint8_t *)(gains + 3 * channels)};
    memset(own.is_flattened, false, spectra);
    oc_levels_at(mask, block->index, own.starts);
    oc_levels_at(mask, block->index + 1, own.rises);
    for (size_t channel = 0; channel < channels; channel++) {
        own.rises[channel] -= own.starts[channel];
        gains[channel] =
            mask->is_masked[block->index * channels + channel] ? 0 : mask->gains[channel];
    }
    return own;
}

/* Only the whole block tells what is a burst, so the strips that hold one are done twice. */
OC_WITH_WIDE_VECTORS static oc_status level_block(void *context, oc_block *block) {
    const leveller *self = context;
    block_leveller own = start_block(self->mask, block);
    const uint32_t strip =
        oc_min_u32(block->spectrum_count, oc_max_u32(oc_strip_spectra(block->filterbank),
                                                     SQUARE * self->window->downsampling));
    for (uint32_t first = 0; first < block->spectrum_count; first += strip)
        OC_TRY(level_strip(self, &own, first, strip));
    find_bursts(self->mask, &own);
    for (uint32_t first = 0; first < block->spectrum_count; first += strip)
        if (memchr(own.is_flattened + first, true, strip))
            OC_TRY(level_strip(self, &own, first, strip));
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
