#include "beam/masking/statistics.h"

#include "demod/integers.h"
#include "wrappers/fft/real_fft.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_SPECTRA = 16, CHANNELS_AT_ONCE = 16 };

typedef struct {
    oc_block_statistics *statistics;
    oc_real_fft *fft; /* NULL if no powers are wanted */
} measurer;

/* Summing differences from one spectrum keeps the precision when the noise is far below the mean.
 */
static void find_means(const oc_block *block, float *restrict means) {
    const size_t channels = block->channel_count;
    size_t first = 0;
    while (block->is_blank[first])
        first++;
    const float *origin = block->spectra + first * channels;
    for (size_t index = first; index < block->spectrum_count; index++) {
        const float *spectrum = block->spectra + index * channels;
        if (block->is_blank[index])
            continue;
        for (size_t channel = 0; channel < channels; channel++)
            means[channel] += spectrum[channel] - origin[channel];
    }
    const float count = (float)(block->spectrum_count - block->blank_count);
    for (size_t channel = 0; channel < channels; channel++)
        means[channel] = origin[channel] + means[channel] / count;
}

static void find_variances(const oc_block *block, const float *restrict means,
                           float *restrict variances) {
    const size_t channels = block->channel_count;
    const float share = 1 / (float)(block->spectrum_count - block->blank_count);
    for (size_t index = 0; index < block->spectrum_count; index++) {
        const float *spectrum = block->spectra + index * channels;
        if (block->is_blank[index])
            continue;
        for (size_t channel = 0; channel < channels; channel++) {
            const float offset = spectrum[channel] - means[channel];
            variances[channel] += offset * offset * share;
        }
    }
}

static float highest_power(const oc_complex *amplitudes, size_t count, float gain) {
    /* Powers have the same order as their bits, whose maximum the compiler can find in vectors. */
    int32_t highest = 0;
    for (size_t bin = 0; bin < count; bin++) {
        const float re = gain * amplitudes[bin].re, im = gain * amplitudes[bin].im;
        const float sum = re * re + im * im, power = sum > 0 ? sum : 0;
        int32_t bits;
        memcpy(&bits, &power, sizeof bits);
        highest = bits > highest ? bits : highest;
    }
    float power;
    memcpy(&power, &highest, sizeof power);
    return power;
}

typedef float four_floats __attribute__((vector_size(16), aligned(4), may_alias));

static void transpose_four(const four_floats from[4], float *to, size_t stride) {
    for (size_t row = 0; row < 4; row++)
        *(four_floats *)(to + row * stride) =
            (four_floats){from[0][row], from[1][row], from[2][row], from[3][row]};
}

/* Gives each of `count` channels a row, without its mean and with zeros for the blank spectra. */
static void gather_channels(const oc_block *block, const float *means, size_t first, size_t count,
                            float *rows, size_t stride) {
    enum { SPECTRA_AHEAD = 32 };
    const size_t length = block->spectrum_count, channels = block->channel_count;
    for (size_t index = 0; index < length; index += 4) {
        const float *spectra = block->spectra + index * channels + first;
        for (size_t later = 0; later < 4 && index + SPECTRA_AHEAD < length; later++)
            __builtin_prefetch(spectra + (SPECTRA_AHEAD + later) * channels + count - 1, 0, 2);
        size_t row = 0;
        for (; row + 4 <= count; row += 4) {
            four_floats square[4];
            for (size_t later = 0; later < 4; later++)
                square[later] = *(const four_floats *)(spectra + later * channels + row) -
                                *(const four_floats *)(means + first + row);
            transpose_four(square, rows + row * stride + index, stride);
        }
        for (; row < count; row++)
            for (size_t later = 0; later < 4; later++)
                rows[row * stride + index + later] =
                    spectra[later * channels + row] - means[first + row];
    }
    for (size_t index = 0; index < length && block->blank_count > 0; index++)
        for (size_t row = 0; row < count && block->is_blank[index]; row++)
            rows[row * stride + index] = 0;
}

static oc_status find_peak_powers(oc_real_fft *fft, const oc_block *block, const float *means,
                                  const float *variances, float *powers) {
    const size_t length = block->spectrum_count, channels = block->channel_count;
    /* Rows that are not a power of two apart do not crowd one another out of the cache. */
    const size_t stride = length + 16;
    const float root_count = sqrtf((float)(length - block->blank_count));
    /* Each row's spectrum takes the place of the row before it. */
    float *rows = block->scratch + stride;
    oc_complex *amplitudes = (oc_complex *)block->scratch;
    for (size_t first = 0; first < channels; first += CHANNELS_AT_ONCE) {
        const uint32_t count = oc_min_u32(CHANNELS_AT_ONCE, (uint32_t)(channels - first));
        gather_channels(block, means, first, count, rows, stride);
        OC_TRY(oc_real_fft_forward_many(fft, count, stride, rows, amplitudes));
        for (size_t row = 0; row < count; row++)
            if (variances[first + row] > 0)
                powers[first + row] = highest_power(amplitudes + row * stride / 2, length / 2,
                                                    1 / sqrtf(variances[first + row]) / root_count);
    }
    return OC_OK;
}

static oc_status measure_block(void *context, oc_block *block) {
    const measurer *self = context;
    const oc_block_statistics *all = self->statistics;
    const size_t start = (size_t)block->index * block->channel_count;
    if (block->spectrum_count - block->blank_count < LEAST_SPECTRA)
        return OC_OK;
    all->spectrum_counts[block->index] = block->spectrum_count - block->blank_count;
    find_means(block, all->means + start);
    find_variances(block, all->means + start, all->variances + start);
    if (!self->fft)
        return OC_OK;
    return find_peak_powers(self->fft, block, all->means + start, all->variances + start,
                            all->peak_powers + start);
}

static oc_status plan_transform(uint32_t length, oc_real_fft **fft) {
    float *room;
    OC_NEW_PAGES(room, 2 * length + 2);
    const oc_status status =
        oc_real_fft_plan_forward(length, room, (oc_complex *)(room + length), fft);
    oc_free_pages(room);
    return status;
}

oc_status oc_measure_blocks(const oc_block_reader *reader, bool wants_powers,
                            oc_block_statistics *statistics) {
    const uint32_t block_count = oc_block_count(reader->filterbank);
    const size_t cell_count = (size_t)block_count * reader->filterbank->channel_count;
    *statistics = (oc_block_statistics){0};
    OC_NEW(statistics->means, cell_count);
    OC_NEW(statistics->variances, cell_count);
    OC_NEW(statistics->peak_powers, cell_count);
    OC_NEW(statistics->spectrum_counts, block_count);
    measurer self = {statistics};
    if (wants_powers)
        OC_TRY(plan_transform(oc_block_spectra(reader->filterbank), &self.fft));
    const oc_status status = oc_for_each_block(reader, 0, block_count, measure_block, &self);
    oc_real_fft_free(self.fft);
    return status;
}

void oc_block_statistics_free(oc_block_statistics *statistics) {
    free(statistics->means);
    free(statistics->variances);
    free(statistics->peak_powers);
    free(statistics->spectrum_counts);
}
