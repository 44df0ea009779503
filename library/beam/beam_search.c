#include "library/beam/beam_search.h"

#include "kernels/gpu/gpu.h"
#include "library/candidate_table.h"
#include "library/planned_engine.h"
#include "library/series_search.h"
#include "wrappers/log.h"
#include "wrappers/os/background.h"
#include "wrappers/os/clock.h"
#include "wrappers/os/locale.h"
#include "wrappers/os/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

static const double poll_seconds = 0.01, idle_seconds = 0.002;

typedef struct searcher searcher;

typedef struct {
    oc_sample_room samples; /* within a batch, unless the trial has a file */
    atomic_bool is_finished;
    bool is_counted; /* in the progress */
} trial_state;

/* What the searchers share. They take the pending trials in turn, as the calling thread makes
 * their samples ready. */
typedef struct {
    oc_beam *beam;
    oc_beam_reporter reporter;
    oc_beam_progress progress;
    double done_samples, all_samples;

    uint32_t *pending, pending_count; /* the indices of the trials that were not searched */
    trial_state *states;              /* for each of those */
    uint32_t finished_count;          /* up to the first that is not finished */
    atomic_uint ready_count, next;
    atomic_bool must_stop;

    searcher *searchers;
    uint32_t started_count;
    oc_lock opening_lock;
    oc_lock lock; /* for the beam's bank maker and for this cache, so that each is made once */
    oc_trials_cache trials_cache;
} crew;

struct searcher {
    crew *crew;
    oc_engine *engine; /* it is planned once, and again only when the trials get shorter */
    oc_thread thread;
    oc_beam_trial *trial;
    atomic_uint samples_done; /* of that trial, in proportion to its templates */
    oc_stage_clock clock;
    oc_status status;
    char message[1024];
};

/* A beam has hundreds of trials, so their warnings are kept, and are told together at the end. */
static void keep_warning(void *context, oc_log_level level, const char *line) {
    oc_beam_trial *trial = ((searcher *)context)->trial;
    if (level <= OC_LOG_WARNING && trial && !trial->found.warning)
        trial->found.warning = strdup(line);
}

static oc_status check_for_stop(void *context) {
    return ((crew *)context)->must_stop ? OC_FAIL(OC_STOPPED, "stopped") : OC_OK;
}

static oc_status poll_searcher(void *context) {
    return check_for_stop(((searcher *)context)->crew);
}

static void note_templates(void *context, uint32_t done, uint32_t count) {
    searcher *self = context;
    self->samples_done = (uint32_t)((double)self->trial->sample_count * done / (count + 1));
    oc_enter_stage(&self->clock, done == 0 ? "loading" : done < count ? "templates" : "rows");
}

static oc_status count_trials(crew *all, const oc_planned_series *series, oc_trials *trials) {
    oc_lock_take(&all->lock);
    const oc_status status = oc_count_planned_trials(series, &series->bank, &all->trials_cache);
    *trials = all->trials_cache.trials;
    oc_lock_release(&all->lock);
    return status;
}

static oc_status search_plan(searcher *self, const oc_search_plan *plan) {
    const oc_series_search search = {
        plan, self->engine, {poll_searcher, self}, note_templates, true};
    oc_trial_rows *found = &self->trial->found;
    oc_row_list list;
    oc_trials trials;
    oc_status status = oc_search_series(&search, &list);
    oc_enter_stage(&self->clock, "assessing");
    if (status == OC_OK && list.count > 0)
        status = count_trials(self->crew, plan->members, &trials);
    if (status == OC_OK && list.count > 0)
        status = oc_assess_search(&list, plan->members, &trials, self->engine, &found->rows);
    found->row_count = status == OC_OK ? list.count : 0;
    free(list.rows);
    return status;
}

static oc_status search_series(searcher *self, const oc_observation *series,
                               oc_device_samples on_device) {
    crew *all = self->crew;
    const oc_path name = oc_trial_name(all->beam, self->trial);
    oc_search_plan plan;
    oc_lock_take(&all->lock);
    oc_status status =
        oc_plan_for_series(&all->beam->request, name.text, series, &all->beam->bank_maker, &plan);
    oc_lock_release(&all->lock);
    if (status == OC_OK) {
        plan.members->settings.whitens_in_blocks =
            all->beam->first_plan.members->settings.whitens_in_blocks;
        plan.members->is_prepared_on_gpus = all->beam->prepares_on_gpus;
        plan.members->on_device = on_device;
        /* With no frequency to search there are no rows, and nothing to remark on. */
        if (!on_device.buffer || !oc_band_is_empty(plan.members->sizes.band))
            status = search_plan(self, &plan);
    }
    oc_search_plan_close(&plan);
    return status;
}

static oc_status search_file(searcher *self) {
    oc_observation series;
    oc_status status = oc_read_trial(self->crew->beam, self->trial, &series);
    if (status == OC_OK) {
        status = search_series(self, &series, (oc_device_samples){0});
        oc_observation_free(&series);
    }
    if (status != OC_ERROR_FILE_KIND && status != OC_ERROR_IO && status != OC_ERROR_DAMAGED &&
        status != OC_ERROR_VALUE)
        return status;
    oc_trial_rows_free(&self->trial->found);
    oc_log(OC_LOG_WARNING, "%s; this trial is skipped", oc_error_message());
    self->trial->is_skipped = true;
    return OC_OK;
}

static oc_status search_trial(searcher *self, uint32_t position) {
    const crew *all = self->crew;
    oc_beam *beam = all->beam;
    oc_enter_stage(&self->clock, "planning");
    self->trial = &beam->trials[all->pending[position]];
    if (self->trial->path)
        return search_file(self);
    const oc_sample_room samples = all->states[position].samples;
    oc_stretch whole;
    const oc_observation series =
        oc_trial_series(&beam->filterbank, self->trial->dm, samples.on_host, &whole);
    return search_series(self, &series, samples.on_device);
}

/* One engine is opened at a time, so that a GPU's kernels are compiled only once. */
static oc_status open_engine(searcher *self) {
    crew *all = self->crew;
    const oc_beam *beam = all->beam;
    oc_engine_request request = {beam->backend->name, beam->request.engine.options};
    request.options.thread_count = beam->memory.threads_per_searcher;
    request.options.device = beam->devices[(self - all->searchers) % beam->device_count];
    if (beam->keeps_on_gpu)
        request.options.beside = beam->stream.dedisperser->gpu;
    oc_lock_take(&all->opening_lock);
    oc_status status = oc_open_engine(&request, &self->engine);
    if (status == OC_OK && beam->prepares_on_gpus)
        status = oc_gpu_load_later_programs(self->engine);
    oc_lock_release(&all->opening_lock);
    return status;
}

static oc_status take_trials(searcher *self) {
    crew *all = self->crew;
    OC_TRY(open_engine(self));
    for (uint32_t position = all->next++; position < all->pending_count; position = all->next++) {
        while (position >= all->ready_count && !all->must_stop)
            oc_sleep_seconds(idle_seconds);
        OC_TRY(check_for_stop(all));
        OC_TRY(search_trial(self, position));
        oc_enter_stage(&self->clock, NULL);
        self->samples_done = 0;
        all->states[position].is_finished = true;
    }
    return OC_OK;
}

static void *run_searcher(void *context) {
    searcher *self = context;
    oc_use_plain_locale();
    oc_set_logger((oc_logger){keep_warning, self});
    self->status = take_trials(self);
    if (self->status != OC_OK) {
        snprintf(self->message, sizeof self->message, "%s", oc_error_message());
        self->crew->must_stop = true;
    }
    return NULL;
}

/* Only the calling thread marks a trial as searched, so its reporter needs no lock. */
static void take_finished_trials(crew *all) {
    for (uint32_t position = all->finished_count; position < all->ready_count; position++) {
        oc_beam_trial *trial = &all->beam->trials[all->pending[position]];
        if (!all->states[position].is_finished)
            continue;
        all->finished_count += position == all->finished_count;
        if (!all->states[position].is_counted) {
            all->states[position].is_counted = true;
            trial->is_searched = !trial->is_skipped;
            all->progress.trials_done++;
            all->done_samples += trial->sample_count;
        }
    }
}

static oc_status report(crew *all) {
    take_finished_trials(all);
    double samples = all->done_samples;
    for (uint32_t index = 0; index < all->beam->memory.searcher_count; index++)
        samples += all->searchers[index].samples_done;
    all->progress.fraction_done = all->all_samples > 0 ? fmin(1, samples / all->all_samples) : 1;
    return all->reporter.call(all->reporter.context, all->progress);
}

static oc_status wait_until_finished(crew *all, uint32_t count) {
    oc_enter_stage(&all->beam->clock, "search");
    OC_TRY(report(all));
    while (all->finished_count < count) {
        OC_TRY(check_for_stop(all));
        oc_sleep_seconds(poll_seconds);
        OC_TRY(report(all));
    }
    return OC_OK;
}

/* A batch is filled again as soon as the trials that it held are finished. */
static oc_status dedisperse_trials(crew *all) {
    oc_beam *beam = all->beam;
    uint32_t ends[2] = {0, 0};
    for (int batch = 0; all->ready_count < all->pending_count;
         batch ^= beam->memory.has_two_batches) {
        const uint32_t first = all->ready_count;
        uint32_t count;
        OC_TRY(wait_until_finished(all, ends[batch]));
        oc_sample_room room = {beam->batches[batch]};
        oc_dedisperser *dedisperser = beam->stream.dedisperser;
        if (beam->keeps_on_gpu)
            OC_TRY(dedisperser->make_batch(dedisperser, batch, beam->memory.batch_bytes, &room));
        OC_TRY(oc_dedisperse_batch(beam, all->pending + first, all->pending_count - first, room,
                                   &count));
        for (size_t index = 0; index < count; index++)
            all->states[first + index].samples =
                oc_room_after(room, index * beam->trials[all->pending[first]].sample_count);
        all->ready_count = ends[batch] = first + count;
    }
    return OC_OK;
}

static oc_status feed_searchers(crew *all) {
    for (; all->started_count < all->beam->memory.searcher_count; all->started_count++) {
        searcher *one = &all->searchers[all->started_count];
        one->crew = all;
        OC_TRY(oc_thread_start(&one->thread, run_searcher, one));
    }
    if (all->beam->has_filterbank)
        OC_TRY(dedisperse_trials(all));
    all->ready_count = all->pending_count;
    return wait_until_finished(all, all->pending_count);
}

/* A searcher that fails stops all the others, so its failure is the one to tell. */
static oc_status search_pending(crew *all) {
    const oc_status status = feed_searchers(all);
    all->must_stop = true;
    for (uint32_t index = 0; index < all->started_count; index++)
        oc_thread_join(all->searchers[index].thread);
    take_finished_trials(all);
    for (const searcher *one = all->searchers; one < all->searchers + all->started_count; one++)
        if (one->status != OC_OK && one->status != OC_STOPPED)
            return OC_FAIL(one->status, "%s", one->message);
    return status;
}

static oc_status search_part(crew *all, oc_beam_part part) {
    oc_beam *beam = all->beam;
    OC_NEW(all->searchers, beam->memory.searcher_count);
    OC_NEW(all->pending, beam->trial_count);
    OC_NEW(all->states, beam->trial_count);
    for (uint32_t index = part.index; index < beam->trial_count; index += part.count) {
        const oc_beam_trial *trial = &beam->trials[index];
        all->progress.trial_count++;
        all->progress.trials_done += trial->is_searched;
        all->all_samples += trial->sample_count;
        all->done_samples += trial->is_searched ? trial->sample_count : 0;
        if (!trial->is_searched)
            all->pending[all->pending_count++] = index;
    }
    OC_TRY(report(all));
    return all->pending_count > 0 ? search_pending(all) : OC_OK;
}

static void log_gpu_share(const crew *all) {
    uint32_t cleaned_count = 0, whitened_count = 0;
    double bytes = 0;
    for (const searcher *one = all->searchers; one < all->searchers + all->started_count; one++) {
        if (!one->engine)
            continue;
        cleaned_count += one->engine->device_cleaned_count;
        whitened_count += one->engine->device_whitened_count;
        bytes = fmax(bytes, (double)one->engine->device_memory_bytes);
    }
    oc_log(OC_LOG_DEBUG,
           "the GPU cleaned %u of the %u trials and whitened %u, in up to %.0f MB each",
           cleaned_count, all->pending_count, whitened_count, bytes / 1e6);
}

oc_status oc_search_beam_trials(oc_beam *beam, oc_beam_part part, oc_beam_reporter reporter) {
    crew all = {beam, reporter, .opening_lock = OC_FREE_LOCK, .lock = OC_FREE_LOCK};
    beam->bank_maker.poller = (oc_poller){check_for_stop, &all};
    const oc_status status = search_part(&all, part);
    beam->bank_maker.poller = beam->poller;
    if (status == OC_OK && beam->prepares_on_gpus && all.started_count > 0)
        log_gpu_share(&all);
    for (uint32_t index = 0; index < all.started_count; index++) {
        oc_engine_close(all.searchers[index].engine);
        oc_add_stage_times(&beam->trial_times, &all.searchers[index].clock.times);
    }
    free(all.searchers);
    free(all.pending);
    free(all.states);
    return status;
}
