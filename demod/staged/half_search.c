#include "demod/staged/half_search.h"

#include "demod/integers.h"
#include "demod/staged/halves.h"
#include "wrappers/os/locale.h"
#include "wrappers/os/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /* This leaves room for the bins of a bright pulsar beside those of the noise. */
    PEAKS_IN_ROUND = 1 << 16,
    TEMPLATES_PER_POLL = 4, /* for each of the CPU's threads */
};

void oc_restart_half_search(oc_half_search *search, const float *series) {
    free(search->next_survivors.items);
    search->next_survivors = (oc_survivors){0};
    search->next.count = search->queued.count = 0;
    search->holds_half = false;
    search->series = series;
}

void oc_close_half_search(oc_half_search *search) {
    oc_restart_half_search(search, NULL);
    oc_toplist_free(&search->peaks);
}

static uint32_t half_of(const oc_half_search *search, uint32_t template_id) {
    return template_id / (search->bank.count / OC_HALVES);
}

oc_batch oc_round_between(const oc_half_search *search, uint32_t first_id, uint32_t end_id) {
    const uint32_t half_end = (half_of(search, first_id) + 1) * (search->bank.count / OC_HALVES);
    return (oc_batch){search->bank.templates + first_id, first_id,
                      oc_min_u32(end_id, half_end) - first_id,
                      oc_least_half_thresholds(search->staging), .has_peaks_everywhere = true};
}

static oc_status load_half(oc_half_search *search, uint32_t half) {
    const oc_staging *staging = search->staging;
    if (search->holds_half && search->half == half)
        return OC_OK;
    float *samples;
    OC_NEW_PAGES(samples, staging->half_sizes.sample_count);
    oc_cut_half(staging, search->series, search->spectra, half, samples);
    const oc_task task = {staging->half_settings, staging->half_sizes, .series = samples};
    const oc_status status = oc_engine_load(search->engine, &task);
    oc_free_pages(samples);
    search->holds_half = status == OC_OK;
    search->half = half;
    return status;
}

static oc_status find_peaks(oc_half_search *search, const oc_batch *round, oc_poller poller) {
    oc_engine *engine = search->engine;
    OC_TRY(oc_toplist_reset(&search->peaks, PEAKS_IN_ROUND));
    OC_TRY(load_half(search, half_of(search, round->first_template_id)));
    const uint32_t most =
        engine->backend->submit ? engine->max_batch : TEMPLATES_PER_POLL * engine->batch_unit;
    for (uint32_t done = 0; done < round->count; done += most) {
        const uint32_t first_id = round->first_template_id + done;
        const oc_batch part =
            oc_round_between(search, first_id, first_id + oc_min_u32(most, round->count - done));
        OC_TRY(oc_engine_run(engine, &part, &search->peaks));
        OC_TRY(oc_poll(poller));
    }
    return OC_OK;
}

oc_status oc_search_round(oc_half_search *search, const oc_batch *round, oc_poller poller,
                          oc_survivors *survivors) {
    *survivors = search->next_survivors;
    search->next_survivors = (oc_survivors){0};
    if (search->next.count > 0) {
        search->next.count = 0;
        return OC_OK;
    }
    OC_TRY(find_peaks(search, round, poller));
    return oc_choose_survivors(search->staging, &search->peaks, round->count, survivors);
}

static oc_status fetch_next(oc_half_search *search) {
    oc_engine *engine = search->engine;
    if (search->queued.count > 0)
        OC_TRY(engine->backend->submit(engine, &search->queued));
    OC_TRY(oc_toplist_reset(&search->peaks, PEAKS_IN_ROUND));
    OC_TRY(engine->backend->collect(engine, &search->next, &search->peaks));
    return oc_choose_survivors(search->staging, &search->peaks, search->next.count,
                               &search->next_survivors);
}

/* An error's message belongs to the thread that met it. */
static void keep_outcome(oc_half_search *search, oc_status status) {
    search->fetch_status = status;
    snprintf(search->fetch_message, sizeof search->fetch_message, "%s", oc_error_message());
}

static void *run_fetch(void *search) {
    const oc_saved_locale locale = oc_use_plain_locale();
    keep_outcome(search, fetch_next(search));
    oc_restore_locale(locale);
    return NULL;
}

/* It has no templates if the engine cannot search it ahead. */
static oc_batch round_ahead(const oc_half_search *search, uint32_t first_id, uint32_t end_id) {
    const oc_engine *engine = search->engine;
    if (!engine->backend->submit || search->round_length > engine->max_batch ||
        half_of(search, first_id) != search->half)
        return (oc_batch){0};
    return oc_round_between(search, first_id, oc_min_u32(end_id, first_id + search->round_length));
}

void oc_search_ahead(oc_half_search *search, uint32_t next_id, uint32_t end_id) {
    const bool is_queued = search->queued.count > 0;
    search->next = round_ahead(search, next_id, end_id);
    search->queued = round_ahead(search, next_id + search->next.count, end_id);
    search->fetch_status = OC_OK;
    if (search->next.count == 0)
        return;
    if (!is_queued)
        keep_outcome(search, search->engine->backend->submit(search->engine, &search->next));
    if (search->fetch_status != OC_OK)
        return;
    search->is_fetching = oc_thread_start(&search->thread, run_fetch, search) == OC_OK;
    if (!search->is_fetching)
        run_fetch(search);
}

oc_status oc_wait_for_search_ahead(oc_half_search *search, oc_status status) {
    if (search->is_fetching)
        oc_thread_join(search->thread);
    search->is_fetching = false;
    if (status != OC_OK || search->fetch_status == OC_OK)
        return status;
    return OC_FAIL(search->fetch_status, "%s", search->fetch_message);
}
