#include "library/beam/beam_search.h"

#include "library/candidate_table.h"
#include "library/series_search.h"
#include "wrappers/log.h"
#include "wrappers/os/background.h"
#include "wrappers/os/clock.h"
#include "wrappers/os/locale.h"
#include "wrappers/os/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

static const double poll_seconds = 0.01;

typedef struct searcher searcher;

/* What the searchers share. The batch is a run of `pending`, whose trials they take in turn. */
typedef struct {
    oc_beam *beam;
    oc_beam_reporter reporter;
    oc_beam_progress progress;
    double done_samples, all_samples;

    uint32_t *pending, pending_count; /* the indices of the trials that were not searched */
    atomic_bool *is_finished;         /* for each of those */
    uint32_t batch_first, batch_end;
    atomic_uint next, running_count;
    atomic_bool must_stop;

    searcher *searchers;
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
    oc_trial_rows *found = &((searcher *)context)->trial->found;
    if (level <= OC_LOG_WARNING && !found->warning)
        found->warning = strdup(line);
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
    const oc_status status =
        oc_count_trials_once(&series->sizes, &series->bank, &all->trials_cache);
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

static oc_status search_series(searcher *self, const oc_observation *series) {
    crew *all = self->crew;
    const oc_path name = oc_trial_name(all->beam, self->trial);
    oc_search_plan plan;
    oc_lock_take(&all->lock);
    oc_status status =
        oc_plan_for_series(&all->beam->request, name.text, series, &all->beam->bank_maker, &plan);
    oc_lock_release(&all->lock);
    if (status == OC_OK)
        status = search_plan(self, &plan);
    oc_search_plan_close(&plan);
    return status;
}

static oc_status search_file(searcher *self) {
    oc_observation series;
    oc_status status = oc_read_trial(self->crew->beam, self->trial, &series);
    if (status == OC_OK) {
        status = search_series(self, &series);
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
    oc_stretch whole;
    float *samples =
        beam->batch + (size_t)(position - all->batch_first) * self->trial->sample_count;
    const oc_observation series =
        oc_trial_series(&beam->filterbank, self->trial->dm, samples, &whole);
    return search_series(self, &series);
}

static void *run_searcher(void *context) {
    searcher *self = context;
    crew *all = self->crew;
    oc_use_plain_locale();
    oc_set_logger((oc_logger){keep_warning, self});
    for (uint32_t position = all->next++; position < all->batch_end && self->status == OC_OK;
         position = all->next++) {
        self->status = search_trial(self, position);
        oc_enter_stage(&self->clock, NULL);
        self->samples_done = 0;
        all->is_finished[position] = self->status == OC_OK;
    }
    if (self->status != OC_OK) {
        snprintf(self->message, sizeof self->message, "%s", oc_error_message());
        all->must_stop = true;
    }
    all->running_count--;
    return NULL;
}

/* Only the calling thread marks a trial as searched, so its reporter needs no lock. */
static void take_finished_trials(crew *all) {
    for (uint32_t position = all->batch_first; position < all->batch_end; position++) {
        oc_beam_trial *trial = &all->beam->trials[all->pending[position]];
        if (!atomic_exchange(&all->is_finished[position], false))
            continue;
        trial->is_searched = !trial->is_skipped;
        all->progress.trials_done++;
        all->done_samples += trial->sample_count;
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

static oc_status search_batch(crew *all) {
    const uint32_t searcher_count = all->beam->memory.searcher_count;
    oc_status status = OC_OK;
    uint32_t started = 0;
    oc_enter_stage(&all->beam->clock, "search");
    all->next = all->batch_first;
    while (started < searcher_count && status == OC_OK) {
        all->running_count++;
        status = oc_thread_start(&all->searchers[started].thread, run_searcher,
                                 &all->searchers[started]);
        started += status == OC_OK;
    }
    while (status == OC_OK && all->running_count > 0) {
        oc_sleep_seconds(poll_seconds);
        status = report(all);
    }
    if (status != OC_OK)
        all->must_stop = true;
    for (uint32_t index = 0; index < started; index++)
        oc_thread_join(all->searchers[index].thread);
    take_finished_trials(all);
    for (const searcher *one = all->searchers; one < all->searchers + started && status == OC_OK;
         one++)
        if (one->status != OC_OK && one->status != OC_STOPPED)
            status = OC_FAIL(one->status, "%s", one->message);
    return status;
}

static oc_status open_engines(crew *all) {
    const oc_beam *beam = all->beam;
    oc_engine_request request = {beam->backend->name, beam->request.engine.options};
    request.options.thread_count = beam->memory.threads_per_searcher;
    for (uint32_t index = 0; index < beam->memory.searcher_count; index++) {
        all->searchers[index].crew = all;
        request.options.device = beam->devices[index % beam->device_count];
        OC_TRY(oc_open_engine(&request, &all->searchers[index].engine));
    }
    return OC_OK;
}

static oc_status search_part(crew *all, oc_beam_part part) {
    oc_beam *beam = all->beam;
    OC_NEW(all->searchers, beam->memory.searcher_count);
    OC_NEW(all->pending, beam->trial_count);
    OC_NEW(all->is_finished, beam->trial_count);
    for (uint32_t index = part.index; index < beam->trial_count; index += part.count) {
        const oc_beam_trial *trial = &beam->trials[index];
        all->progress.trial_count++;
        all->progress.trials_done += trial->is_searched;
        all->all_samples += trial->sample_count;
        all->done_samples += trial->is_searched ? trial->sample_count : 0;
        if (!trial->is_searched)
            all->pending[all->pending_count++] = index;
    }
    oc_enter_stage(&beam->clock, "set-up");
    OC_TRY(report(all));
    if (all->pending_count > 0)
        OC_TRY(open_engines(all));
    while (all->batch_end < all->pending_count) {
        uint32_t count = all->pending_count - all->batch_end;
        all->batch_first = all->batch_end;
        if (beam->has_filterbank)
            OC_TRY(oc_dedisperse_batch(beam, all->pending + all->batch_first, count, &count));
        all->batch_end += count;
        OC_TRY(search_batch(all));
    }
    return report(all);
}

oc_status oc_search_beam_trials(oc_beam *beam, oc_beam_part part, oc_beam_reporter reporter) {
    crew all = {beam, reporter, .lock = OC_FREE_LOCK};
    beam->bank_maker.poller = (oc_poller){check_for_stop, &all};
    const oc_status status = search_part(&all, part);
    beam->bank_maker.poller = beam->poller;
    for (uint32_t index = 0; all.searchers && index < beam->memory.searcher_count; index++) {
        oc_engine_close(all.searchers[index].engine);
        oc_add_stage_times(&beam->trial_times, &all.searchers[index].clock.times);
    }
    free(all.searchers);
    free(all.pending);
    free(all.is_finished);
    return status;
}
