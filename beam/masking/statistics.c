#include "beam/masking/statistics.h"

#include "beam/masking/peak_powers.h"
#include "demod/integers.h"
#include "wrappers/os/memory.h"
#include "wrappers/wide_vectors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_SPECTRA = 16 };

typedef struct {
    oc_block_statistics *statistics;
    oc_complex *roots; /* NULL if no powers are wanted */
} measurer;

/* One block's statistics on their way. The means and variances identify the data of saved trials,
 * so the order of their sums must not change. */
typedef struct {
    const oc_block *block;
    uint32_t real_count;
    float *means, *variances, *powers;
    float *tiles; /* the whole block, if powers are wanted */
} tally;

/* Summing differences from one spectrum keeps the precision when the noise is far below the mean.
 */
static void add_differences(tally *all, const bool *is_blank, size_t count, float *origin,
                            float *restrict sums) {
    const size_t channels = all->block->channel_count;
    for (size_t index = 0; index < count; index++) {
        const float *spectrum = all->block->spectra + index * channels;
        if (is_blank[index])
            continue;
        if (all->real_count++ == 0)
            memcpy(origin, spectrum, channels * sizeof *origin);
        for (size_t channel = 0; channel < channels; channel++)
            sums[channel] += spectrum[channel] - origin[channel];
    }
}

/* Some spectra of a block, with `width` of its channels. */
typedef struct {
    const float *values;
    const bool *is_blank;
    size_t count, width;
} piece;

static inline void add_squares(const tally *all, piece own, const float *restrict means,
                               float *restrict variances) {
    const float share = 1 / (float)all->real_count;
    for (size_t index = 0; index < own.count; index++) {
        if (own.is_blank[index])
            continue;
        for (size_t channel = 0; channel < own.width; channel++) {
            const float offset = own.values[index * own.width + channel] - means[channel];
            variances[channel] += offset * offset * share;
        }
    }
}

static float *tile_of(const tally *all, size_t first_channel) {
    return all->tiles + first_channel * all->block->spectrum_count;
}

/* The last tile may be filled up with the values that follow, which then get no gain. */
static void spread_over_tiles(const tally *all, size_t first, size_t count) {
    const size_t channels = all->block->channel_count;
    for (size_t channel = 0; channel < channels; channel += OC_TILE_CHANNELS)
        for (size_t index = 0; index < count; index++)
            memcpy(tile_of(all, channel) + (first + index) * OC_TILE_CHANNELS,
                   all->block->spectra + index * channels + channel,
                   OC_TILE_CHANNELS * sizeof(float));
}

static void measure_tile(const oc_complex *roots, const tally *all, uint32_t first_channel) {
    const oc_block *block = all->block;
    const uint32_t count = oc_min_u32(OC_TILE_CHANNELS, block->channel_count - first_channel);
    float means[OC_TILE_CHANNELS] = {0}, variances[OC_TILE_CHANNELS] = {0},
          gains[OC_TILE_CHANNELS] = {0}, powers[OC_TILE_CHANNELS];
    float *tile = tile_of(all, first_channel);
    memcpy(means, all->means + first_channel, count * sizeof *means);
    add_squares(all, (piece){tile, block->is_blank, block->spectrum_count, OC_TILE_CHANNELS}, means,
                variances);
    for (uint32_t lane = 0; lane < count; lane++)
        if (variances[lane] > 0)
            gains[lane] = 1 / sqrtf(variances[lane]) / sqrtf((float)all->real_count);
    for (size_t index = 0; index < block->spectrum_count; index++) {
        float *values = tile + index * OC_TILE_CHANNELS;
        for (size_t lane = 0; lane < OC_TILE_CHANNELS; lane++)
            values[lane] = (values[lane] - means[lane]) * gains[lane];
        if (block->is_blank[index])
            memset(values, 0, OC_TILE_CHANNELS * sizeof *values);
    }
    oc_find_peak_powers(roots, block->spectrum_count, tile, powers);
    memcpy(all->variances + first_channel, variances, count * sizeof *variances);
    memcpy(all->powers + first_channel, powers, count * sizeof *powers);
}

/* Reading the strips again is faster than keeping the block. */
static oc_status find_variances(const tally *all, uint32_t strip) {
    const oc_block *block = all->block;
    for (uint32_t first = 0; first < block->spectrum_count; first += strip) {
        OC_TRY(oc_read_strip(block, first, strip));
        add_squares(all,
                    (piece){block->spectra, block->is_blank + first, strip, block->channel_count},
                    all->means, all->variances);
    }
    return OC_OK;
}

OC_WITH_WIDE_VECTORS static oc_status measure_block(void *context, oc_block *block) {
    const measurer *self = context;
    const oc_block_statistics *statistics = self->statistics;
    const uint32_t strip = oc_strip_spectra(block->filterbank);
    const size_t channels = block->channel_count, start = block->index * channels;
    tally all = {block,
                 0,
                 statistics->means + start,
                 statistics->variances + start,
                 statistics->peak_powers + start,
                 block->spectra + strip * channels + OC_TILE_CHANNELS};
    float *origin = block->scratch, *sums = origin + channels;
    memset(sums, 0, channels * sizeof *sums);
    for (uint32_t first = 0; first < block->spectrum_count; first += strip) {
        OC_TRY(oc_read_strip(block, first, strip));
        add_differences(&all, block->is_blank + first, strip, origin, sums);
        if (self->roots)
            spread_over_tiles(&all, first, strip);
    }
    if (all.real_count < LEAST_SPECTRA)
        return OC_OK;
    statistics->spectrum_counts[block->index] = all.real_count;
    for (size_t channel = 0; channel < channels; channel++)
        all.means[channel] = origin[channel] + sums[channel] / (float)all.real_count;
    if (!self->roots)
        return find_variances(&all, strip);
    for (uint32_t first = 0; first < channels; first += OC_TILE_CHANNELS)
        measure_tile(self->roots, &all, first);
    return OC_OK;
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
        OC_TRY(oc_make_tile_roots(oc_block_spectra(reader->filterbank), &self.roots));
    const oc_status status = oc_for_each_block(reader, 0, block_count, measure_block, &self);
    free(self.roots);
    return status;
}

void oc_block_statistics_free(oc_block_statistics *statistics) {
    free(statistics->means);
    free(statistics->variances);
    free(statistics->peak_powers);
    free(statistics->spectrum_counts);
}
