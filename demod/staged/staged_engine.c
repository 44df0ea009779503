#include "demod/staged/staged_engine.h"

#include "demod/integers.h"
#include "demod/method.h"
#include "demod/search/search.h"
#include "demod/staged/bright_lines.h"
#include "demod/staged/follow_up.h"
#include "demod/staged/half_search.h"
#include "demod/staged/shortlist.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

enum {
    /* A round is one batch of the loop. Long ones keep a GPU and many threads busy. */
    SHORTEST_ROUND = 64,
    LONGEST_ROUND = 512,
    ROUNDS_IN_HALF = 32,
    LONGEST_SHORTLIST = 1000,
};

typedef struct {
    oc_engine engine;
    oc_backend backend;
    oc_staged_parts parts;
    oc_follower follower;
    oc_track_frame *frames; /* one for each thread */

    oc_task task; /* of the whitened series */
    float *whitened;
    float *dimmed; /* NULL if the series has no bright line */
    oc_short_spectra spectra;
    oc_half_search halves;
    uint64_t survivor_count;
    oc_stage_times times; /* for the debugging messages */
    double lap_seconds;
} staged_engine;

static void lap(staged_engine *self, const char *name) {
    oc_stage_lap(&self->times, name, &self->lap_seconds);
}

static void log_times(const oc_stage_times *times) {
    for (int stage = 0; stage < OC_MAX_STAGES && times->names[stage]; stage++)
        oc_log(OC_LOG_DEBUG, "%.2f s for %s", times->seconds[stage], times->names[stage]);
}

static const float *early_series(const staged_engine *self) {
    return self->dimmed ? self->dimmed : self->whitened;
}

static oc_follow_up follow_up_of(const staged_engine *self, oc_child_screen *screen) {
    return (oc_follow_up){
        &self->follower, self->parts.bank.templates, self->parts.bank.count / OC_HALVES,
        screen,          self->parts.thread_count,   self->frames};
}

static oc_status follow(staged_engine *self, const oc_survivors *survivors, const oc_batch *round,
                        oc_toplist *finalists) {
    oc_follow_up follow_up = follow_up_of(self, self->parts.screen);
    follow_up.finalists = finalists;
    oc_staged_signal *outcomes = NULL;
    const oc_status status = oc_follow_all(&follow_up, survivors, round, &outcomes);
    for (uint32_t index = 0; status == OC_OK && index < survivors->count; index++) {
        oc_peak peak = survivors->items[index].peak;
        peak.sum = outcomes[index].sum;
        if (peak.sum > 0 && finalists)
            oc_toplist_add(finalists, survivors->items[index].level, peak);
    }
    self->survivor_count += survivors->count;
    free(outcomes);
    return status;
}

static oc_status run_round(staged_engine *self, oc_batch round, const oc_batch *batch,
                           oc_poller poller, oc_toplist *finalists) {
    if (batch->witnesses)
        round.witnesses = batch->witnesses + (round.first_template_id - batch->first_template_id);
    oc_survivors survivors;
    oc_status status = oc_search_round(&self->halves, &round, poller, &survivors);
    if (status == OC_OK) {
        oc_search_ahead(&self->halves, round.first_template_id + round.count,
                        batch->first_template_id + batch->count + batch->later_count);
        lap(self, "searching the halves");
        status = follow(self, &survivors, &round, finalists);
        lap(self, "following survivors");
        status = oc_wait_for_search_ahead(&self->halves, status);
        lap(self, "waiting for the next round");
    }
    free(survivors.items);
    return status;
}

oc_status oc_find_survivors(oc_engine *staged, uint32_t first_id, uint32_t count,
                            oc_survivors *survivors, const oc_toplist **peaks) {
    staged_engine *self = (staged_engine *)staged;
    const oc_batch round = oc_round_between(&self->halves, first_id, first_id + count);
    *peaks = &self->halves.peaks;
    return oc_search_round(&self->halves, &round, self->task.poller, survivors);
}

oc_status oc_follow_survivors(oc_engine *staged, const oc_survivors *survivors,
                              oc_toplist *finalists) {
    return follow((staged_engine *)staged, survivors, NULL, finalists);
}

/* A batch of the loop is one round, or two if it has templates of both halves. The loop may save
 * its toplist whenever it is polled, so there is no poll once that has changed. */
static oc_status collect(oc_engine *engine, const oc_batch *batch, oc_toplist *toplist) {
    staged_engine *self = (staged_engine *)engine;
    const uint32_t end = batch->first_template_id + batch->count;
    const oc_batch first = oc_round_between(&self->halves, batch->first_template_id, end);
    OC_TRY(run_round(self, first, batch, self->task.poller, toplist));
    if (first.count == batch->count)
        return OC_OK;
    return run_round(self,
                     oc_round_between(&self->halves, first.first_template_id + first.count, end),
                     batch, (oc_poller){0}, toplist);
}

static oc_status plan(oc_engine *engine, const oc_task *task) {
    staged_engine *self = (staged_engine *)engine;
    if (self->whitened) { /* it is planned again only after a fault, which may lie in the tables */
        self->parts.engine->is_planned = false;
        return OC_OK;
    }
    OC_TRY(oc_follower_open(self->parts.staging, &self->spectra, self->parts.kernels,
                            &self->follower));
    OC_NEW(self->frames, self->parts.thread_count);
    OC_NEW_PAGES(self->whitened, task->sizes.sample_count);
    return OC_OK;
}

/* The rows do not depend on the screen, so a device that has no room for it costs only time. */
static oc_status do_without_screen(staged_engine *self) {
    oc_log(OC_LOG_WARNING, "%s; following the survivors on the CPU", oc_error_message());
    self->parts.screen = NULL;
    return OC_OK;
}

static oc_status load(oc_engine *engine, const oc_task *task) {
    staged_engine *self = (staged_engine *)engine;
    oc_restart_half_search(&self->halves, NULL);
    self->task =
        (oc_task){task->settings, task->sizes, .series = self->whitened, .poller = task->poller};
    self->task.settings.whiten = false;
    lap(self, NULL);
    OC_TRY(oc_prepare_series(task, self->parts.thread_count, self->whitened));
    lap(self, "whitening");
    oc_free_pages(self->dimmed);
    OC_TRY(oc_dim_bright_lines(self->parts.staging, self->whitened, &self->dimmed));
    OC_TRY(oc_poll(task->poller));
    oc_free_pages(self->spectra.amplitudes);
    OC_TRY(oc_make_short_spectra(self->parts.staging, early_series(self), self->parts.thread_count,
                                 &self->spectra));
    oc_restart_half_search(&self->halves, early_series(self));
    oc_child_screen *screen = self->parts.screen;
    const oc_status status = screen ? screen->load(screen, &self->follower) : OC_OK;
    lap(self, "dimming and short spectra");
    return status == OC_ERROR_DEVICE_MEMORY ? do_without_screen(self) : status;
}

static oc_status check(oc_engine *engine, const oc_template *motion) {
    staged_engine *self = (staged_engine *)engine;
    oc_engine *inner = self->parts.engine;
    return self->halves.holds_half ? inner->backend->check(inner, motion) : OC_OK;
}

static oc_status fall_back(oc_engine *engine) {
    oc_engine *inner = ((staged_engine *)engine)->parts.engine;
    return inner->backend->fall_back(inner);
}

static void close_engine(oc_engine *engine) {
    staged_engine *self = (staged_engine *)engine;
    oc_follower_close(&self->follower);
    free(self->frames);
    oc_free_pages(self->whitened);
    oc_free_pages(self->dimmed);
    oc_free_pages(self->spectra.amplitudes);
    oc_close_half_search(&self->halves);
    free(self);
}

oc_status oc_open_staged_engine(oc_staged_parts parts, oc_engine **staged) {
    *staged = NULL;
    staged_engine *self;
    OC_NEW(self, 1);
    *staged = &self->engine;
    self->parts = parts;
    self->backend = (oc_backend){.name = parts.engine->backend->name,
                                 .plan = plan,
                                 .load = load,
                                 .collect = collect,
                                 .check = parts.engine->backend->check ? check : NULL,
                                 .close = close_engine,
                                 .fall_back = fall_back};
    const uint32_t round_length =
        oc_min_u32(LONGEST_ROUND,
                   oc_round_up(parts.bank.count / OC_HALVES / ROUNDS_IN_HALF + 1, SHORTEST_ROUND));
    self->engine = (oc_engine){&self->backend, parts.engine->device, .batch_unit = round_length,
                               .max_batch = round_length, .batches_in_flight = 1};
    self->halves =
        (oc_half_search){parts.staging, parts.bank, parts.engine, round_length, &self->spectra};
    return OC_OK;
}

/* The toplist holds only the survivors that the finalists came from, so they are followed again. */
static oc_status choose_motions(staged_engine *self, const oc_survivors *survivors,
                                uint32_t most_templates, oc_bank *shortlist) {
    const oc_follow_up follow_up = follow_up_of(self, NULL);
    oc_staged_signal *outcomes = NULL;
    oc_status status = oc_follow_all(&follow_up, survivors, NULL, &outcomes);
    if (status == OC_OK)
        status = oc_make_shortlist(&follow_up, outcomes, survivors->count,
                                   oc_min_u32(most_templates, LONGEST_SHORTLIST), self->task.poller,
                                   shortlist);
    free(outcomes);
    return status;
}

static oc_status make_shortlist(staged_engine *self, const oc_toplist *finalists,
                                uint32_t most_templates, oc_bank *shortlist) {
    OC_TRY(oc_bank_append(shortlist, self->parts.bank.templates, 1)); /* which is at rest */
    oc_survivors survivors;
    OC_TRY(oc_list_survivors(finalists, &survivors));
    const oc_status status = choose_motions(self, &survivors, most_templates, shortlist);
    free(survivors.items);
    OC_TRY(status);
    const oc_sizes *sizes = &self->task.sizes;
    for (uint32_t id = 0; id < shortlist->count; id++)
        OC_TRY(sizes->method->adopt_template(sizes, &shortlist->templates[id]));
    oc_log(OC_LOG_DEBUG, "the follow-up has %u segments and %u planes",
           self->parts.staging->segment_count, self->follower.planes.count);
    oc_log(OC_LOG_DEBUG, "this run followed %.0f survivors; %u finalists give %u templates",
           (double)self->survivor_count, survivors.count, shortlist->count);
    return OC_OK;
}

static oc_status load_whole(oc_search *search) {
    return oc_engine_load(search->engine, &((staged_engine *)search->context)->task);
}

static oc_status report_confirmation(oc_search *search, bool rolled_back) {
    (void)rolled_back;
    return oc_poll(((staged_engine *)search->context)->task.poller);
}

oc_status oc_confirm_finalists(oc_engine *staged, const oc_toplist *finalists, uint32_t first_id,
                               uint32_t most_templates, oc_template_peaks *peaks) {
    staged_engine *self = (staged_engine *)staged;
    *peaks = (oc_template_peaks){0};
    oc_bank shortlist = {0};
    oc_status status = make_shortlist(self, finalists, most_templates, &shortlist);
    oc_restart_half_search(&self->halves, NULL); /* the engine is about to get the whole series */
    oc_search search = {.engine = self->parts.engine,
                        .sizes = &self->task.sizes,
                        .false_alarm = self->task.settings.false_alarm,
                        .templates = shortlist.templates,
                        .template_count = shortlist.count,
                        .check_interval_seconds = oc_check_interval_seconds,
                        .load = load_whole,
                        .report = report_confirmation,
                        .context = self};
    if (status == OC_OK)
        status = oc_search_run(&search);
    if (status == OC_OK)
        status = oc_list_template_peaks(&search.state.toplist, shortlist.templates, peaks);
    for (uint32_t index = 0; status == OC_OK && index < peaks->count + peaks->rival_count; index++)
        peaks->items[index].peak.template_id += first_id;
    lap(self, "refining and confirming");
    log_times(&self->times);
    oc_toplist_free(&search.state.toplist);
    free(shortlist.templates);
    return status;
}
