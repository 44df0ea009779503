#include "beam/masking/mask.h"

#include "beam/masking/statistics.h"
#include "demod/integers.h"
#include "demod/selection.h"
#include "wrappers/hash.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>

/* A level is the median over 32 s, which is too slow to follow a pulsar in the usual range. */
static const double knot_spacing_s = 4;
enum { KNOTS_EITHER_SIDE = 4 };

static const float most_deviations = 5;
/* Noise passes the mean of its highest power by this much in one block of 20,000. */
static const float power_margin = 10;
/* A bright pulsar raises the highest power of every channel, and by different amounts. */
static const float most_power_ratio = 3;

typedef struct {
    oc_mask *mask;
    oc_block_statistics statistics;
    uint32_t block_spectra;
    float *sorted; /* room for a value of each block, or of each channel */
    float *values; /* room for one of each channel */
} mask_maker;

static uint32_t knot_count_of(const oc_mask *mask) {
    return oc_divide_up(mask->block_count, mask->blocks_per_knot) + 1;
}

size_t oc_mask_bytes(const oc_filterbank *filterbank) {
    return (oc_block_count(filterbank) + (size_t)4) * filterbank->channel_count *
           (4 * sizeof(float) + sizeof(bool));
}

/* Over the blocks in which the channel varies; NAN if there is none. */
static float median_in_time(const mask_maker *self, const float *statistic, uint32_t channel,
                            uint32_t first_block, uint32_t end_block) {
    size_t count = 0;
    for (size_t block = first_block; block < end_block; block++) {
        const size_t cell = block * self->mask->channel_count + channel;
        if (self->statistics.variances[cell] > 0)
            self->sorted[count++] = statistic[cell];
    }
    return count ? (float)oc_median(self->sorted, count) : NAN;
}

static void level_channel(const mask_maker *self, uint32_t channel) {
    oc_mask *mask = self->mask;
    const oc_block_statistics *all = &self->statistics;
    const float variance = median_in_time(self, all->variances, channel, 0, mask->block_count);
    if (isnan(variance))
        return;
    mask->gains[channel] = 1 / sqrtf(variance);
    const float usual = median_in_time(self, all->means, channel, 0, mask->block_count);
    const uint32_t reach = KNOTS_EITHER_SIDE * mask->blocks_per_knot;
    for (uint32_t knot = 0; knot < knot_count_of(mask); knot++) {
        const uint32_t block = knot * mask->blocks_per_knot;
        const float level =
            median_in_time(self, all->means, channel, oc_max_u32(block, reach) - reach,
                           oc_min_u32(block + reach, mask->block_count));
        mask->levels[(size_t)knot * mask->channel_count + channel] = isnan(level) ? usual : level;
    }
}

void oc_levels_at(const oc_mask *mask, double blocks, float *levels) {
    const double knots = blocks / mask->blocks_per_knot;
    const uint32_t knot = oc_min_u32((uint32_t)knots, knot_count_of(mask) - 2);
    const float *before = mask->levels + (size_t)knot * mask->channel_count;
    const float *after = before + mask->channel_count, share = (float)(knots - knot);
    for (uint32_t channel = 0; channel < mask->channel_count; channel++)
        levels[channel] = before[channel] + share * (after[channel] - before[channel]);
}

/* The median over the good channels of the values, or of their distances from `centre`. */
static float median_in_band(const mask_maker *self, const bool *is_masked, const float *values,
                            const float *centre) {
    size_t count = 0;
    for (uint32_t channel = 0; channel < self->mask->channel_count; channel++)
        if (!is_masked[channel])
            self->sorted[count++] = centre ? fabsf(values[channel] - *centre) : values[channel];
    return count ? (float)oc_median(self->sorted, count) : 0;
}

/* Each channel is compared with the others in the same block. What they all share may be a pulsar,
 * and is left to the clipping of bursts and to the cleaning of each series. */
static void mask_outliers(const mask_maker *self, float least_scatter, bool *is_masked) {
    const float centre = median_in_band(self, is_masked, self->values, NULL);
    const float scatter =
        fmaxf(least_scatter, oc_sigma_per_median_deviation *
                                 median_in_band(self, is_masked, self->values, &centre));
    for (uint32_t channel = 0; channel < self->mask->channel_count; channel++)
        is_masked[channel] |= fabsf(self->values[channel] - centre) > most_deviations * scatter;
}

static void judge_block(const mask_maker *self, uint32_t block) {
    const oc_mask *mask = self->mask;
    const uint32_t channel_count = mask->channel_count;
    const size_t start = (size_t)block * channel_count;
    const float *means = self->statistics.means + start, *gains = mask->gains;
    const float *variances = self->statistics.variances + start;
    const float *powers = self->statistics.peak_powers + start;
    const float count = (float)self->statistics.spectrum_counts[block];
    bool *is_masked = mask->is_masked + start;
    for (uint32_t channel = 0; channel < channel_count; channel++) {
        const float ratio = variances[channel] * gains[channel] * gains[channel];
        is_masked[channel] = !(ratio > 0 && isfinite(ratio));
        self->values[channel] = is_masked[channel] ? 0 : logf(ratio);
    }
    mask_outliers(self, sqrtf(2 / count), is_masked);

    oc_levels_at(mask, block + 0.5, self->values);
    for (uint32_t channel = 0; channel < channel_count; channel++)
        self->values[channel] = (means[channel] - self->values[channel]) * gains[channel];
    mask_outliers(self, sqrtf(1 / count), is_masked);

    const float most_power =
        fmaxf(logf((float)self->block_spectra / 2) + power_margin,
              most_power_ratio * median_in_band(self, is_masked, powers, NULL));
    for (uint32_t channel = 0; channel < channel_count; channel++)
        is_masked[channel] |= powers[channel] > most_power;
}

/* Where most of a channel is bad, its medians describe the interference and not the noise. */
static void judge_channel(const mask_maker *self, uint32_t channel) {
    oc_mask *mask = self->mask;
    uint32_t judged = 0, masked = 0;
    for (size_t block = 0; block < mask->block_count; block++) {
        judged += self->statistics.spectrum_counts[block] > 0;
        masked += mask->is_masked[block * mask->channel_count + channel];
    }
    if (2 * masked > judged)
        mask->gains[channel] = 0;
    for (size_t block = 0; mask->gains[channel] == 0 && block < mask->block_count; block++)
        mask->is_masked[block * mask->channel_count + channel] = true;
}

static oc_status make_mask(const oc_block_reader *reader, const bool *is_ignored,
                           mask_maker *self) {
    oc_mask *mask = self->mask;
    const size_t cell_count = (size_t)mask->block_count * mask->channel_count;
    OC_NEW(mask->is_masked, cell_count);
    OC_NEW(mask->gains, mask->channel_count);
    OC_NEW(mask->levels, (size_t)knot_count_of(mask) * mask->channel_count);
    OC_NEW(mask->blank_counts, mask->block_count);
    OC_NEW(mask->clipped_counts, mask->block_count);
    OC_NEW(self->sorted, oc_max_u32(mask->block_count, mask->channel_count));
    OC_NEW(self->values, mask->channel_count);
    OC_TRY(oc_measure_blocks(reader, mask->clips_bursts, &self->statistics));
    mask->data_hash = oc_hash(oc_hash(0, self->statistics.means, cell_count * sizeof(float)),
                              self->statistics.variances, cell_count * sizeof(float));
    for (uint32_t channel = 0; channel < mask->channel_count; channel++)
        if (!is_ignored[channel])
            level_channel(self, channel);
    for (uint32_t block = 0; block < mask->block_count; block++) {
        const uint32_t count = self->statistics.spectrum_counts[block];
        mask->blank_counts[block] =
            oc_min_u32(self->block_spectra,
                       reader->filterbank->header.sample_count - block * self->block_spectra) -
            count;
        if (mask->clips_bursts && count > 0)
            judge_block(self, block);
    }
    for (uint32_t channel = 0; channel < mask->channel_count; channel++)
        judge_channel(self, channel);
    if (oc_summarise_mask(mask).masked_channel_count == mask->channel_count)
        return OC_FAIL(OC_ERROR_VALUE, "%s: every channel is constant, ignored or masked",
                       reader->filterbank->name);
    return OC_OK;
}

oc_status oc_make_mask(const oc_block_reader *reader, const bool *is_ignored,
                       bool finds_interference, oc_mask *mask) {
    const oc_filterbank *filterbank = reader->filterbank;
    mask_maker self = {mask, .block_spectra = oc_block_spectra(filterbank)};
    const double block_s = self.block_spectra * filterbank->header.sample_us * 1e-6;
    *mask = (oc_mask){
        .channel_count = filterbank->channel_count,
        .block_count = oc_block_count(filterbank),
        .blocks_per_knot = (uint32_t)fmax(2, round(knot_spacing_s / block_s)),
        .clips_bursts = finds_interference,
    };
    const oc_status status = make_mask(reader, is_ignored, &self);
    oc_block_statistics_free(&self.statistics);
    free(self.sorted);
    free(self.values);
    return status;
}

void oc_mask_free(oc_mask *mask) {
    free(mask->is_masked);
    free(mask->gains);
    free(mask->levels);
    free(mask->blank_counts);
    free(mask->clipped_counts);
}

oc_mask_summary oc_summarise_mask(const oc_mask *mask) {
    oc_mask_summary summary = {0};
    const size_t cell_count = (size_t)mask->block_count * mask->channel_count;
    size_t masked_count = 0;
    for (size_t cell = 0; cell < cell_count; cell++)
        masked_count += mask->is_masked[cell];
    summary.masked_share = (double)masked_count / (double)cell_count;
    for (uint32_t channel = 0; channel < mask->channel_count; channel++)
        summary.masked_channel_count += mask->gains[channel] == 0;
    for (uint32_t block = 0; block < mask->block_count; block++) {
        summary.blank_count += mask->blank_counts[block];
        summary.clipped_count += mask->clipped_counts[block];
    }
    return summary;
}
