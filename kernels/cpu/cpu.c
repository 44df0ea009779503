#include "kernels/cpu/cpu.h"

#include "demod/cleaning/centring.h"
#include "demod/integers.h"
#include "demod/method.h"
#include "demod/resampling/fixed_map_setup.h"
#include "demod/resampling/float_map_setup.h"
#include "kernels/cpu/int16_margin.h"
#include "kernels/cpu/int16_screen.h"
#include "kernels/cpu/peaks.h"
#include "kernels/device/screen.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/processor.h"
#include "wrappers/os/threads.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LEAST_SCREENED_PER_THREAD = 32, /* fewer templates would not repay the trial of 16 bits */
    MOST_GAIN_STEPS = 10,
};

typedef struct {
    oc_resampling resampling;
    oc_cpu_spectrum spectrum;
    oc_int16_screen screen;
    /* These are of one batch. */
    oc_toplist toplist;
    uint32_t outcome_counts[OC_SCREEN_OUTCOME_COUNT];
    bool fft_failed;
} worker;

typedef struct {
    oc_engine engine;
    oc_engine_options options;
    const oc_cpu_kernels *kernels;
    oc_sine_table sine_table;
    oc_cpu_transform transform;
    float *series;
    oc_int16_series int16_series;
    bool is_screening_decided, is_self_test;
    uint32_t gain_steps;
    worker *workers;
    uint32_t worker_count;
    const oc_batch *batch;
    const oc_toplist *batch_toplist;
} cpu_engine;

static void resample(const cpu_engine *self, const oc_template *motion, oc_resampling *resampling) {
    const oc_sizes *sizes = &self->transform.sizes;
    switch (sizes->method->map_kind) {
    case OC_MAP_FLOAT:
        self->kernels->find_runs(oc_make_float_map(sizes, motion->orbit), &self->sine_table,
                                 resampling);
        break;
    case OC_MAP_FIXED_POINT:
        oc_find_fixed_runs(oc_make_fixed_map(sizes, motion), resampling);
        break;
    }
    resampling->mean = oc_resampled_mean(resampling);
}

static void search_template(void *context, unsigned thread, uint32_t index) {
    const cpu_engine *self = context;
    const oc_batch *batch = self->batch;
    worker *own = &self->workers[thread];
    oc_stage_times *times = self->options.stage_times;
    double since_seconds = 0;
    oc_stage_lap(times, NULL, &since_seconds);
    resample(self, &batch->templates[index], &own->resampling);
    oc_stage_lap(times, "orbit", &since_seconds);
    const oc_thresholds thresholds = oc_toplist_raise(&own->toplist, batch->thresholds);
    /* A witness is a sum in single precision, which every template has. */
    if (self->int16_series.gain > 0 && !batch->witnesses) {
        const oc_screened_template task = {&self->int16_series,
                                           &own->resampling,
                                           batch->first_template_id + index,
                                           thresholds,
                                           &own->toplist,
                                           self->batch_toplist,
                                           times,
                                           &since_seconds,
                                           self->is_self_test};
        const oc_screen_outcome outcome = oc_screen_template(&own->screen, &own->spectrum, &task);
        own->outcome_counts[outcome]++;
        if (outcome <= OC_SCREEN_CONFIRMED)
            return;
    }
    if (oc_cpu_spectrum_compute(&own->spectrum, &own->resampling, oc_screen_scale(thresholds),
                                times, &since_seconds) != OC_OK) {
        own->fft_failed = true;
        return;
    }
    oc_cpu_find_peaks(&own->spectrum, batch->thresholds, batch->first_template_id + index,
                      &own->toplist, batch->witnesses ? &batch->witnesses[index] : NULL);
    oc_stage_lap(times, "sums", &since_seconds);
}

/* Rounds the series with this gain, or with the first lower one that does not overflow. The gain
 * ends as 0, which stops the screen, if the errors are then too large. */
static oc_status round_series(cpu_engine *self, double gain) {
    worker *first = self->workers;
    resample(self, self->batch->templates, &first->resampling);
    oc_int16_fit fit = OC_INT16_OVERFLOWS;
    for (uint32_t step = 0;
         fit == OC_INT16_OVERFLOWS && gain > 0 && self->gain_steps++ < MOST_GAIN_STEPS; step++) {
        oc_int16_round(self->series, self->transform.sizes.sample_count,
                       gain * pow(M_SQRT1_2, step), &self->int16_series);
        OC_TRY(oc_int16_try(&first->spectrum, &self->int16_series, &first->resampling, &fit));
    }
    if (fit != OC_INT16_FITS) {
        oc_log(OC_LOG_DEBUG,
               "16 bits cannot hold this series, so all of it is searched in single precision");
        self->int16_series.gain = 0;
    }
    for (worker *own = self->workers; own < self->workers + self->worker_count; own++)
        memset(&own->screen, 0, sizeof own->screen);
    return OC_OK;
}

static oc_status start_screening_if_due(cpu_engine *self) {
    const oc_batch *batch = self->batch;
    const bool is_short =
        batch->count + batch->later_count < LEAST_SCREENED_PER_THREAD * self->worker_count;
    if (self->is_screening_decided || batch->witnesses || (is_short && !self->is_self_test))
        return OC_OK;
    self->is_screening_decided = true;
    return round_series(self, oc_int16_best_gain(self->series, self->transform.sizes.sample_count,
                                                 &self->transform.int16_plan));
}

/* A signal that overflows in a few templates costs little, but one that does so in many needs more
 * room. */
static oc_status review_screening(cpu_engine *self) {
    uint32_t counts[OC_SCREEN_OUTCOME_COUNT] = {0};
    for (worker *own = self->workers; own < self->workers + self->worker_count; own++)
        for (int outcome = 0; outcome < OC_SCREEN_OUTCOME_COUNT; outcome++)
            counts[outcome] += own->outcome_counts[outcome];
    if (counts[OC_SCREEN_WRONG] > 0)
        return OC_FAIL(OC_ERROR_DEVICE_LIMIT, "a sum in 16 bits was off by more than its margin");
    const uint32_t screened_count = counts[OC_SCREEN_CLEARED] + counts[OC_SCREEN_CONFIRMED];
    self->engine.screened_count += screened_count;
    self->engine.confirmed_count += counts[OC_SCREEN_CONFIRMED];
    return 8 * counts[OC_SCREEN_OVERFLOWED] > screened_count
               ? round_series(self, self->int16_series.gain * M_SQRT1_2)
               : OC_OK;
}

static oc_status collect(oc_engine *engine, const oc_batch *batch, oc_toplist *toplist) {
    cpu_engine *self = (cpu_engine *)engine;
    self->batch = batch;
    self->batch_toplist = toplist;
    OC_TRY(start_screening_if_due(self));
    for (worker *own = self->workers; own < self->workers + self->worker_count; own++) {
        OC_TRY(oc_toplist_reset(&own->toplist, toplist->length));
        memset(own->outcome_counts, 0, sizeof own->outcome_counts);
    }
    oc_parallel_for(self->worker_count, batch->count, search_template, self);
    for (worker *own = self->workers; own < self->workers + self->worker_count; own++) {
        if (own->fft_failed)
            return oc_real_fft_failure();
        oc_toplist_merge(toplist, &own->toplist);
    }
    return review_screening(self);
}

static oc_status fall_back(oc_engine *engine) {
    cpu_engine *self = (cpu_engine *)engine;
    oc_log(OC_LOG_WARNING, "%s; searching again in single precision", oc_error_message());
    self->options.skips_16_bits = true;
    return OC_OK;
}

static oc_status inspect(oc_engine *engine, const oc_template *motion, oc_inspection *inspection) {
    const cpu_engine *self = (cpu_engine *)engine;
    oc_resampling *resampling = &self->workers->resampling;
    oc_cpu_spectrum *spectrum = &self->workers->spectrum;
    resample(self, motion, resampling);
    inspection->length = resampling->length;
    if (inspection->series)
        memcpy(inspection->series, resampling->series, resampling->sample_count * sizeof(float));
    uint32_t *sources = inspection->sources;
    for (uint32_t index = 0, sample = 0; sources && index < resampling->run_count; index++)
        for (const oc_run run = resampling->runs[index]; sample < run.end; sample++)
            sources[sample] = sample + (uint32_t)run.shift;
    if (inspection->powers) {
        OC_TRY(oc_cpu_spectrum_compute(spectrum, resampling, 1, NULL, NULL));
        for (uint32_t bin = 0; bin < self->transform.sizes.band.harmonic_end; bin++)
            inspection->powers[bin] = oc_cpu_spectrum_power(spectrum, bin);
    }
    return OC_OK;
}

static void drop_plan(cpu_engine *self) {
    for (; self->worker_count > 0; self->worker_count--) {
        worker *own = &self->workers[self->worker_count - 1];
        oc_free_pages(own->resampling.runs);
        oc_cpu_spectrum_free(&own->spectrum);
        oc_toplist_free(&own->toplist);
        *own = (worker){0};
    }
    oc_cpu_transform_free(&self->transform);
    oc_free_pages(self->series);
    self->series = NULL;
    oc_free_pages(self->int16_series.values);
    self->int16_series.values = NULL;
}

static uint32_t affordable_workers(const cpu_engine *self) {
    const size_t fitting = oc_physical_memory_bytes() / 2 / oc_cpu_spectrum_bytes(&self->transform);
    if (fitting >= self->options.thread_count)
        return self->options.thread_count;
    const uint32_t count = oc_max_u32((uint32_t)fitting, 1);
    if (count < self->options.thread_count)
        oc_log(OC_LOG_WARNING, "using %u threads: more would take over half the memory", count);
    return count;
}

static oc_status plan(oc_engine *engine, const oc_task *task) {
    cpu_engine *self = (cpu_engine *)engine;
    const uint32_t sample_count = task->sizes.sample_count;
    drop_plan(self);
    OC_NEW_PAGES(self->series, sample_count);
    OC_TRY(oc_cpu_transform_init(self->kernels, &task->sizes, !self->options.skips_16_bits,
                                 &self->transform));
    if (self->transform.int16_plan.passes)
        OC_NEW_PAGES(self->int16_series.values, sample_count);

    engine->batch_unit = affordable_workers(self);
    while (self->worker_count < engine->batch_unit) {
        worker *own = &self->workers[self->worker_count++];
        own->resampling = (oc_resampling){self->series, sample_count};
        OC_NEW_PAGES(own->resampling.runs, sample_count);
        OC_TRY(oc_cpu_spectrum_init(&self->transform, &own->spectrum));
    }
    return OC_OK;
}

static oc_status load(oc_engine *engine, const oc_task *task) {
    cpu_engine *self = (cpu_engine *)engine;
    OC_TRY(oc_prepare_centred_series(task, self->options.thread_count, self->series));
    const double series_sum = oc_sum_series(self->series, task->sizes.sample_count);
    for (worker *own = self->workers; own < self->workers + self->worker_count; own++) {
        own->resampling.series_sum = series_sum;
        own->fft_failed = false;
    }
    self->int16_series.gain = 0;
    self->gain_steps = engine->screened_count = engine->confirmed_count = 0;
    self->is_screening_decided = !self->int16_series.values || self->options.skips_16_bits;
    self->is_self_test = task->is_self_test;
    return OC_OK;
}

static oc_device describe(const oc_cpu_kernels *kernels) {
    oc_device device = {.memory_bytes = oc_physical_memory_bytes()};
    oc_processor_name(device.name, sizeof device.name);
    snprintf(device.driver, sizeof device.driver, "%s", kernels->name);
    return device;
}

static oc_status list_devices(oc_device_list *list) {
    list->count = 1;
    list->devices[0] = describe(oc_cpu_kernels_at(0));
    return OC_OK;
}

static oc_status open_engine(const oc_engine_options *options, oc_engine **engine) {
    const oc_cpu_kernels *kernels;
    OC_TRY(oc_cpu_kernels_find(options->instruction_set, &kernels));
    cpu_engine *self;
    OC_NEW(self, 1);
    *engine = &self->engine;
    self->engine = (oc_engine){.backend = &oc_cpu_backend,
                               .device = describe(kernels),
                               .max_batch = 1 << 16,
                               .batches_in_flight = 1,
                               .batch_seconds = 0.22};
    self->options = *options;
    if (options->stage_times)
        self->options.thread_count = 1;
    snprintf(self->engine.device.driver, sizeof self->engine.device.driver, "%s, %u thread%s",
             kernels->name, self->options.thread_count, self->options.thread_count == 1 ? "" : "s");
    self->kernels = kernels;
    self->sine_table = oc_make_sine_table();
    OC_NEW(self->workers, self->options.thread_count);
    return OC_OK;
}

static void close_engine(oc_engine *engine) {
    cpu_engine *self = (cpu_engine *)engine;
    drop_plan(self);
    free(self->workers);
    free(self);
}

const oc_backend oc_cpu_backend = {
    .name = "cpu",
    .list_devices = list_devices,
    .open = open_engine,
    .plan = plan,
    .load = load,
    .collect = collect,
    .inspect = inspect,
    .close = close_engine,
    .fall_back = fall_back,
};
