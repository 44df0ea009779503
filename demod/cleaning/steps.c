/* Steps are looked for on one time scale after another, from short to long. Short scales tell large
 * steps from red noise, and long ones show small steps in white noise. */
#include "demod/cleaning/faults.h"
#include "demod/cleaning/pulse_trains.h"
#include "demod/integers.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>

enum { SCALE_RATIO = 4, LEAST_BLOCKS = 12, MOST_PROBES = 2048 };

static const double least_sigmas = 7, sigmas_per_median_distance = 1.4826;

typedef struct {
    const oc_real_samples *real;
    double sigma;
    uint32_t block_samples, block_count;
    float *means;
    bool *has_step;
    double slope;   /* of any steady drift, for each sample */
    bool is_counts; /* whose noise rises with their level, so that no jump is certain */
    oc_events up, down;
} finder;

/* It skips the block in the middle, so a step anywhere in that one shows in full. */
static double change_across(const finder *self, uint32_t block) {
    return (double)self->means[block + 1] - self->means[block - 1] -
           2 * self->slope * self->block_samples;
}

/* Sets the slope, and returns the scatter of the changes about it. */
static double measure_changes(finder *self) {
    float probes[MOST_PROBES];
    const uint32_t count = oc_min_u32(self->block_count - 2, MOST_PROBES);
    self->slope = 0;
    for (uint64_t probe = 0; probe < count; probe++)
        probes[probe] =
            (float)change_across(self, (uint32_t)(1 + probe * (self->block_count - 2) / count));
    const float centre = oc_quantile_of(probes, count, 0.5);
    self->slope = centre / (2.0 * self->block_samples);
    for (uint32_t probe = 0; probe < count; probe++)
        probes[probe] = fabsf(probes[probe] - centre);
    return fmax(sigmas_per_median_distance * oc_quantile_of(probes, count, 0.5),
                self->sigma * sqrt(2.0 / self->block_samples));
}

/* The split at which two levels fit the three blocks best. */
static uint32_t locate(const finder *self, uint32_t block) {
    const uint32_t first = (block - 1) * self->block_samples, count = 3 * self->block_samples;
    const double mean = oc_mean_between(self->real, first, first + count);
    double sum = 0, best = 0;
    uint32_t split = 1;
    for (uint32_t k = 1; k < count; k++) {
        sum += self->real->values[first + k - 1] - mean - self->slope * (k - 0.5 - count / 2.0);
        const double gain = sum * sum / k / (count - k);
        if (gain > best)
            best = gain, split = k;
    }
    return first + split;
}

static double change_at(const finder *self, uint32_t sample, uint32_t reach) {
    const uint32_t first = sample - oc_min_u32(sample, reach);
    const uint32_t end = oc_min_u32(self->real->count, sample + reach);
    return oc_mean_between(self->real, sample, end) - oc_mean_between(self->real, first, sample) -
           self->slope * (end - first) / 2;
}

/* The median of several means, which one bright pulse in the window cannot move. */
static double level_between(const finder *self, uint32_t first, uint32_t end) {
    enum { PARTS = 7 };
    float means[PARTS];
    for (uint64_t part = 0; part < PARTS; part++)
        means[part] =
            (float)oc_mean_between(self->real, first + (uint32_t)(part * (end - first) / PARTS),
                                   first + (uint32_t)((part + 1) * (end - first) / PARTS));
    return oc_quantile_of(means, PARTS, 0.5);
}

static double lasting_change_at(const finder *self, uint32_t sample, uint32_t reach) {
    const uint32_t first = sample - oc_min_u32(sample, reach);
    const uint32_t end = oc_min_u32(self->real->count, sample + reach);
    return level_between(self, sample, end) - level_between(self, first, sample) -
           self->slope * (end - first) / 2;
}

/* A step that takes some time is masked for as far as it takes to show most of its change. */
static oc_event transition_at(const finder *self, uint32_t sample, double change) {
    uint32_t reach = 1;
    while (reach < self->block_samples &&
           change_at(self, sample, reach) / change <
               0.8 - 4 * self->sigma * sqrt(2.0 / reach) / fabs(change))
        reach *= 2;
    const uint32_t half = reach > 1 ? reach : 0;
    return (oc_event){sample - oc_min_u32(sample, half),
                      oc_min_u32(sample + half, self->real->count), (float)change};
}

/* The flank of a pulse is gradual on a shorter scale, or has gone again on a longer one. */
static oc_status try_block(finder *self, uint32_t block) {
    const double least_share = 0.6;
    const uint32_t sample = locate(self, block), reach = self->block_samples;
    if (oc_min_u32(sample, self->real->count - sample) < reach / 2)
        return OC_OK;
    const double change = change_at(self, sample, reach),
                 at_once = change_at(self, sample, reach / SCALE_RATIO) / change,
                 lasting = fmin(change_at(self, sample, reach * SCALE_RATIO) / change,
                                lasting_change_at(self, sample, reach * SCALE_RATIO) / change);
    if (!(change / change_across(self, block) > least_share && lasting > least_share &&
          lasting < 2 && at_once > least_share * fmax(1, lasting)))
        return OC_OK;
    const bool is_jump = !self->is_counts && fabs(change) > least_sigmas * self->sigma &&
                         change_at(self, sample, 2) / change > least_share;
    if (!is_jump && lasting_change_at(self, sample, reach * SCALE_RATIO * SCALE_RATIO) / change <
                        least_share / 2)
        return OC_OK;
    self->has_step[sample / self->block_samples] = true;
    return oc_add_event(change > 0 ? &self->up : &self->down, transition_at(self, sample, change));
}

static oc_status search_scale(finder *self) {
    const double least_change = least_sigmas * measure_changes(self);
    for (uint32_t block = 1; block + 1 < self->block_count; block++) {
        const double change = fabs(change_across(self, block));
        if (change > least_change &&
            (block + 2 == self->block_count || change >= fabs(change_across(self, block + 1))) &&
            !self->has_step[block - 1] && !self->has_step[block] && !self->has_step[block + 1])
            OC_TRY(try_block(self, block));
    }
    return OC_OK;
}

static void lengthen_blocks(finder *self) {
    self->block_samples *= SCALE_RATIO;
    self->block_count /= SCALE_RATIO;
    for (size_t block = 0; block < self->block_count; block++) {
        double sum = 0;
        bool has_step = false;
        for (size_t part = block * SCALE_RATIO; part < (block + 1) * SCALE_RATIO; part++) {
            sum += self->means[part];
            has_step |= self->has_step && self->has_step[part];
        }
        self->means[block] = (float)(sum / SCALE_RATIO);
        if (self->has_step)
            self->has_step[block] = has_step;
    }
}

/* An instrument that sets its level at fixed times makes periodic steps too, but of all sizes. */
static bool have_one_size(const finder *self, const oc_events *events) {
    float *sizes = self->means; /* the search is over, and had a block for each step */
    for (uint32_t index = 0; index < events->count; index++)
        sizes[index] = fabsf(events->items[index].height);
    return oc_quantile_of(sizes, events->count, 0.75) <
           2 * oc_quantile_of(sizes, events->count, 0.25);
}

static oc_status keep_faults(const finder *self, oc_events *events, oc_events *steps) {
    const oc_timing_test test = {self->real};
    oc_timing timing;
    oc_sort_events(events);
    OC_TRY(oc_timing_of(test, events, &timing));
    if (timing != OC_AT_RANDOM && have_one_size(self, events))
        OC_TRY(oc_keep_strays(test, events));
    for (uint32_t index = 0; index < events->count; index++)
        OC_TRY(oc_add_event(steps, events->items[index]));
    return OC_OK;
}

static oc_status find(finder *self, oc_events *steps) {
    OC_TRY(oc_list_block_means(self->real, self->block_samples, &self->means));
    OC_NEW(self->has_step, self->block_count + 1);
    for (; self->block_count >= LEAST_BLOCKS; lengthen_blocks(self))
        OC_TRY(search_scale(self));
    OC_TRY(keep_faults(self, &self->up, steps));
    OC_TRY(keep_faults(self, &self->down, steps));
    oc_sort_events(steps);
    for (oc_event *step = steps->items; step && step + 1 < steps->items + steps->count; step++)
        step->end = oc_min_u32(step->end, step[1].first);
    return OC_OK;
}

oc_status oc_find_steps(const oc_real_samples *real, const oc_noise *noise, oc_events *steps) {
    /* A block of sparse counts may hold one photon or none, which is no step. */
    const double sigma = noise->is_sparse ? noise->block_range : noise->sigma;
    finder self = {real, sigma, OC_STEP_BLOCK_SAMPLES, real->count / OC_STEP_BLOCK_SAMPLES,
                   .is_counts = noise->is_counts};
    const oc_status status = find(&self, steps);
    free(self.means);
    free(self.has_step);
    free(self.up.items);
    free(self.down.items);
    return status;
}

bool oc_may_have_steps(float *means, uint32_t block_count, const oc_noise *noise) {
    finder self = {NULL, noise->sigma, OC_STEP_BLOCK_SAMPLES, block_count};
    for (self.means = means; self.block_count >= LEAST_BLOCKS; lengthen_blocks(&self)) {
        const double least_change = least_sigmas * measure_changes(&self);
        for (uint32_t block = 1; block + 1 < self.block_count; block++)
            if (fabs(change_across(&self, block)) > least_change)
                return true;
    }
    return false;
}
