#include "demod/cleaning/cleaning.h"

#include "demod/cleaning/baseline.h"
#include "demod/cleaning/faults.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    oc_real_samples real;
    oc_noise noise;
    oc_events masked, steps;
    oc_cleaning_summary summary;
} cleaner;

/* It must come before the flanks are added, which are lower than the faults themselves. */
static void count_energy(cleaner *self) {
    for (uint32_t index = 0; index < self->masked.count; index++) {
        const oc_event event = self->masked.items[index];
        const double sigmas = event.height / self->noise.sigma;
        self->summary.fault_energy_share +=
            sigmas * sigmas * (event.end - event.first) / self->real.count;
    }
}

static oc_status mask(cleaner *self, uint32_t *event_count, uint32_t *sample_count) {
    const oc_events events = self->masked;
    for (uint32_t index = 0; index < events.count; index++)
        *sample_count += events.items[index].end - events.items[index].first;
    *event_count += events.count;
    self->masked.count = 0;
    return oc_mask_events(&self->real, &events);
}

static oc_status mask_with_flanks(cleaner *self, uint32_t *event_count, uint32_t *sample_count) {
    count_energy(self);
    if (!self->noise.is_sparse)
        oc_add_flanks(&self->real, &self->masked);
    return mask(self, event_count, sample_count);
}

static oc_status mask_faults(cleaner *self) {
    oc_cleaning_summary *summary = &self->summary;
    OC_TRY(oc_find_constant_runs(&self->real, &self->noise, &self->masked));
    OC_TRY(mask_with_flanks(self, &summary->constant_run_count, &summary->constant_samples));
    OC_TRY(oc_find_noisy_stretches(&self->real, &self->noise, &self->masked));
    OC_TRY(mask(self, &summary->noisy_count, &summary->noisy_samples));
    if (summary->noisy_count > 0)
        OC_TRY(oc_measure_noise(&self->real, &self->noise));
    oc_periodic_spikes periodic = {0};
    OC_TRY(oc_find_spikes(&self->real, &self->noise, &self->masked, &periodic));
    summary->clipped_count = periodic.clipped_count;
    OC_TRY(mask_with_flanks(self, &summary->spike_count, &summary->spike_samples));
    OC_TRY(oc_find_bursts(&self->real, &self->noise, periodic.are_pulses, &self->masked));
    count_energy(self);
    return mask(self, &summary->burst_count, &summary->burst_samples);
}

static double left_energy_share(const cleaner *self) {
    enum { LANES = 8 }; /* separate sums let the compiler use vectors */
    double sums[LANES] = {0}, squares = 0;
    const float *values = self->real.values;
    for (size_t first = 1; first + LANES <= self->real.count; first += LANES)
        for (size_t lane = 0; lane < LANES; lane++) {
            const double difference = values[first + lane] - values[first + lane - 1];
            sums[lane] += difference * difference;
        }
    for (size_t lane = 0; lane < LANES; lane++)
        squares += sums[lane];
    return oc_sharp_energy_share(&self->noise, squares, self->real.count);
}

static oc_status find_faults(cleaner *self, oc_poller poller) {
    oc_cleaning_summary *summary = &self->summary;
    OC_TRY(mask_faults(self));
    OC_TRY(oc_poll(poller));
    OC_TRY(oc_find_steps(&self->real, &self->noise, &self->steps));
    summary->step_count = self->steps.count;
    OC_TRY(oc_mask_events(&self->real, &self->steps));
    for (uint32_t index = 0, masked_count = 0; index < self->steps.count; index++) {
        oc_event *step = &self->steps.items[index];
        summary->largest_step_sigmas =
            fmax(summary->largest_step_sigmas, fabsf(step->height) / self->noise.sigma);
        masked_count += step->end - step->first;
        step->first = step->end -= masked_count;
    }
    return OC_OK;
}

static oc_status clean(cleaner *self, uint32_t series_count, oc_poller poller) {
    OC_TRY(oc_measure_noise(&self->real, &self->noise));
    if (self->noise.sigma > 0)
        OC_TRY(find_faults(self, poller));
    const double sigma = self->noise.sigma;
    const double drift = oc_remove_drifts(&self->real, &self->steps, sigma);
    self->summary.drift_sigmas = sigma > 0 ? drift / sigma : 0;
    if (sigma > 0 && !self->noise.is_sparse)
        self->summary.left_energy_share = left_energy_share(self);
    OC_TRY(oc_poll(poller));
    const oc_level_window window = oc_best_level_window(&self->real);
    oc_level_ends(&self->real, &self->steps, window);
    return oc_spread_and_bridge(&self->real, series_count, window);
}

oc_status oc_clean_series(oc_raw_series raw, oc_poller poller, float *samples,
                          oc_cleaned *cleaned) {
    const oc_stretch whole = {0, raw.count};
    cleaner self = {0};
    oc_status status = oc_gather_real_samples(
        raw.samples, raw.stretch_count ? raw.stretches : &whole,
        raw.stretch_count ? raw.stretch_count : 1, oc_count_before_padding(raw.samples, raw.count),
        samples, &self.real);
    self.real.sample_us = raw.sample_us;
    if (status == OC_OK)
        status = clean(&self, raw.count, poller);
    *cleaned = (oc_cleaned){self.real.stretches, self.real.stretch_count, self.summary};
    free(self.real.offsets);
    free(self.masked.items);
    free(self.steps.items);
    return status;
}
