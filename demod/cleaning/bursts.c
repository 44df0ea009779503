/* Bursts are looked for in the means of blocks, on one time scale after another. A burst's block
 * stands out from those two and three blocks away on both sides, so a step is none. */
#include "demod/cleaning/faults.h"
#include "demod/cleaning/pulse_trains.h"
#include "demod/integers.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_BLOCKS = 128, NEAR = 2, FAR = 3, MOST_PROBES = 512, MEDIAN_SAMPLES = 127 };

static const double least_sigmas = 7;

typedef struct {
    const oc_real_samples *real;
    const oc_noise *noise;
    uint32_t block_samples, block_count;
    float *means;
    uint8_t *is_taken;       /* by a burst of a shorter scale, with a bit for each direction */
    double least_heights[2]; /* on this scale, within the series and at its ends */
    oc_events up, down;
} finder;

/* The scatter of a block's mean about those on both sides, or on one side for the ends. */
static double scatter_of(const finder *self, bool is_at_end) {
    float probes[MOST_PROBES];
    const uint32_t inner_count = self->block_count - 2 * FAR,
                   count = oc_min_u32(inner_count, MOST_PROBES);
    for (uint64_t probe = 0; probe < count; probe++) {
        const float *mean = self->means + FAR + probe * inner_count / count;
        probes[probe] = fabsf(*mean - (is_at_end ? mean[FAR] : (mean[-NEAR] + mean[NEAR]) / 2));
    }
    return fmax(oc_quantile_of(probes, count, 0.75) / oc_three_quarters_sigmas,
                self->noise->sigma / sqrt(self->block_samples));
}

/* How far a block lies above all of its sides, or below them all, or else 0. */
static float height_of(const finder *self, uint32_t block) {
    const float *mean = self->means + block;
    const ptrdiff_t back = block < FAR ? 1 : -1, on = block + FAR < self->block_count ? 1 : -1;
    float least = mean[back * NEAR], most = least;
    const float others[] = {mean[back * FAR], mean[on * NEAR], mean[on * FAR]};
    for (size_t index = 0; index < OC_COUNT_OF(others); index++) {
        least = others[index] < least ? others[index] : least;
        most = others[index] > most ? others[index] : most;
    }
    return *mean > most ? *mean - most : *mean < least ? *mean - least : 0;
}

/* A block that holds one pulse fewer than its sides has a lower mean, but is no dip. */
static bool is_below_most_samples(const finder *self, uint32_t block, float height) {
    const uint32_t first = (oc_max_u32(block, 2 * FAR) - 2 * FAR) * self->block_samples,
                   end = oc_min_u32(block + 2 * FAR + 1, self->block_count) * self->block_samples;
    float samples[MEDIAN_SAMPLES];
    for (uint64_t probe = 0; probe < MEDIAN_SAMPLES; probe++)
        samples[probe] = self->real->values[first + probe * (end - first) / MEDIAN_SAMPLES];
    return self->means[block] - oc_quantile_of(samples, MEDIAN_SAMPLES, 0.5) < height / 2;
}

/* At an end only one side is known. What does not soon level off there is a drift. */
static bool levels_off(const finder *self, uint32_t block) {
    const float *mean = self->means + block;
    const ptrdiff_t inward = block < FAR ? NEAR : -NEAR;
    return fabsf(mean[0] - mean[inward]) > 1.4 * fabsf(mean[inward] - mean[2 * inward]);
}

static void set_least_heights(finder *self) {
    for (int is_at_end = 0; is_at_end < 2; is_at_end++)
        self->least_heights[is_at_end] = least_sigmas * scatter_of(self, is_at_end);
}

static bool stands_out(const finder *self, uint32_t block, float height) {
    const bool is_at_end = block < FAR || block + FAR >= self->block_count;
    return !(fabsf(height) <= self->least_heights[is_at_end]) &&
           (!is_at_end || levels_off(self, block));
}

static oc_status search_scale(finder *self) {
    set_least_heights(self);
    for (uint32_t block = 0; block < self->block_count; block++) {
        const float height = height_of(self, block);
        const uint8_t direction = height > 0 ? 1 : 2;
        if (!stands_out(self, block, height) || self->is_taken[block] & direction ||
            (height < 0 && !is_below_most_samples(self, block, height)))
            continue;
        self->is_taken[block] |= direction;
        /* It takes in half a block on each side, which also joins the parts of one burst. */
        const uint32_t first = block * self->block_samples, half = self->block_samples / 2;
        const uint32_t end = block + 1 < self->block_count ? first + 3 * half : self->real->count;
        const oc_event burst = {first - oc_min_u32(first, half), end, height};
        OC_TRY(oc_add_event(height > 0 ? &self->up : &self->down, burst));
    }
    return OC_OK;
}

static void lengthen_blocks(finder *self) {
    self->block_samples *= 2;
    self->block_count /= 2;
    for (size_t block = 0; block < self->block_count; block++)
        self->means[block] = (self->means[2 * block] + self->means[2 * block + 1]) / 2;
    for (size_t block = 0; block < self->block_count && self->is_taken; block++)
        self->is_taken[block] = self->is_taken[2 * block] | self->is_taken[2 * block + 1];
}

/* A faint hump is left in any case, since a slow pulsar may show too few pulses to have a beat. */
static bool is_fault(const finder *self, oc_event burst) {
    if (burst.height < 0)
        return true;
    const oc_extremes own =
        oc_extremes_of(self->real->values + burst.first, burst.end - burst.first);
    return own.most - own.least > 2 * self->noise->spike_reach ||
           burst.height > self->noise->spike_reach;
}

static oc_status keep_faults(const finder *self, oc_events *events, oc_events *bursts) {
    oc_join_events(events);
    oc_add_flanks(self->real, events);
    oc_timing timing;
    OC_TRY(oc_timing_of((oc_timing_test){self->real}, events, &timing));
    for (uint32_t index = 0; index < events->count && timing == OC_AT_RANDOM; index++)
        if (is_fault(self, events->items[index]))
            OC_TRY(oc_add_event(bursts, events->items[index]));
    return OC_OK;
}

static oc_status find(finder *self, bool has_pulses, oc_events *bursts) {
    OC_TRY(oc_list_block_means(self->real, self->block_samples, &self->means));
    OC_NEW(self->is_taken, self->block_count + 1);
    for (; self->block_count >= LEAST_BLOCKS; lengthen_blocks(self))
        OC_TRY(search_scale(self));
    OC_TRY(keep_faults(self, &self->down, bursts));
    if (!has_pulses)
        OC_TRY(keep_faults(self, &self->up, bursts));
    oc_join_events(bursts);
    return OC_OK;
}

oc_status oc_find_bursts(const oc_real_samples *real, const oc_noise *noise, bool has_pulses,
                         oc_events *bursts) {
    if (noise->is_counts)
        return OC_OK;
    finder self = {real, noise, OC_BURST_BLOCK_SAMPLES, real->count / OC_BURST_BLOCK_SAMPLES};
    const oc_status status = find(&self, has_pulses, bursts);
    free(self.means);
    free(self.is_taken);
    free(self.up.items);
    free(self.down.items);
    return status;
}

bool oc_may_have_bursts(float *means, uint32_t block_count, const oc_noise *noise) {
    finder self = {NULL, noise, OC_BURST_BLOCK_SAMPLES, block_count};
    for (self.means = means; self.block_count >= LEAST_BLOCKS; lengthen_blocks(&self)) {
        set_least_heights(&self);
        for (uint32_t block = 0; block < self.block_count; block++)
            if (stands_out(&self, block, height_of(&self, block)))
                return true;
    }
    return false;
}
