#include "demod/search/search.h"

#include "demod/integers.h"
#include "demod/method.h"
#include "demod/search/thresholds.h"
#include "wrappers/log.h"
#include "wrappers/os/clock.h"

enum { MAX_FAULTS_IN_A_ROW = 3 };

typedef struct oc_search_loop {
    oc_search *search;
    oc_thresholds noise_thresholds;

    oc_batch queue[OC_MAX_BATCHES_IN_FLIGHT]; /* oldest first */
    uint32_t queued_batches, queued_templates;
    uint32_t batch_size;

    oc_search_state trusted; /* as of the last check that passed */
    double checked_at_seconds;
    uint32_t fault_count, faulty_until; /* a fault is over once a check passes there or later */
} search_loop;

oc_status oc_search_state_copy(oc_search_state *to, const oc_search_state *from) {
    OC_TRY(oc_toplist_copy(&to->toplist, &from->toplist));
    to->templates_done = from->templates_done;
    to->witnesses = from->witnesses;
    return OC_OK;
}

static oc_status fill_queue(search_loop *loop) {
    oc_search *search = loop->search;
    oc_engine *engine = search->engine;
    while (loop->queued_batches < engine->batches_in_flight) {
        const uint32_t next = search->state.templates_done + loop->queued_templates;
        if (next == search->template_count)
            break;
        oc_batch *batch = &loop->queue[loop->queued_batches++];
        *batch = (oc_batch){
            .templates = search->templates + next,
            .first_template_id = search->first_template_id + next,
            .count = oc_min_u32(loop->batch_size, search->template_count - next),
            .thresholds = oc_toplist_raise(&search->state.toplist, loop->noise_thresholds),
            .witnesses = search->state.witnesses ? search->state.witnesses + next : NULL,
            .is_cumulative = true,
        };
        batch->later_count = search->template_count - next - batch->count;
        loop->queued_templates += batch->count;
        if (engine->backend->submit)
            OC_TRY(engine->backend->submit(engine, batch));
    }
    return OC_OK;
}

/* Batches start small and grow in steps, so that the thresholds have risen before they are long. A
 * device takes each at a fixed cost to the host, so its steps are larger. */
static void resize_batches(search_loop *loop, uint32_t collected_count) {
    oc_engine *engine = loop->search->engine;
    if (!engine->backend->submit)
        oc_pace_add(&engine->pace, collected_count);
    if (loop->search->batch_size)
        return;
    const double per_second = 1 / fmax(oc_seconds_per_template(&engine->pace), 1e-9);
    const uint32_t grown = (engine->backend->submit ? 4 : 2) * loop->batch_size;
    const uint32_t wanted =
        (uint32_t)fmin(per_second * engine->batch_seconds, oc_min_u32(grown, engine->max_batch));
    loop->batch_size = oc_max_u32(wanted - wanted % engine->batch_unit, engine->batch_unit);
}

static oc_status collect_oldest(search_loop *loop) {
    oc_search *search = loop->search;
    const oc_batch batch = loop->queue[0];
    OC_TRY(search->engine->backend->collect(search->engine, &batch, &search->state.toplist));
    search->state.templates_done += batch.count;
    loop->queued_templates -= batch.count;
    loop->queued_batches--;
    memmove(loop->queue, loop->queue + 1, loop->queued_batches * sizeof batch);
    resize_batches(loop, batch.count);
    return OC_OK;
}

static bool check_is_due(const search_loop *loop) {
    const oc_search *search = loop->search;
    const bool finished = search->state.templates_done == search->template_count;
    /* The last stretch is checked too, unless it was so short that the check would dominate. */
    const double wait_seconds = search->check_interval_seconds / (finished ? 10 : 1);
    return search->engine->backend->check &&
           (oc_now_seconds() - loop->checked_at_seconds >= wait_seconds ||
            (loop->fault_count > 0 && search->state.templates_done >= loop->faulty_until));
}

const oc_search_state *oc_search_trusted_state(const oc_search *search) {
    return search->loop && search->engine->backend->check ? &search->loop->trusted : &search->state;
}

oc_status oc_search_check(oc_search *search) {
    search_loop *loop = search->loop;
    const uint32_t done = search->state.templates_done;
    if (oc_search_trusted_state(search)->templates_done == done)
        return OC_OK;
    OC_TRY(search->engine->backend->check(search->engine, &search->templates[done - 1]));
    OC_TRY(oc_search_state_copy(&loop->trusted, &search->state));
    loop->checked_at_seconds = oc_now_seconds();
    if (done >= loop->faulty_until)
        loop->fault_count = 0;
    return OC_OK;
}

/* Only a long search starts with several templates, since it can afford to search them twice if
 * their peaks overflow. */
static uint32_t first_batch_size(const oc_search *search) {
    const oc_engine *engine = search->engine;
    return oc_max_u32(oc_min_u32(engine->most_first_batch, search->template_count / 100),
                      engine->batch_unit);
}

static oc_status attempt(search_loop *loop) {
    oc_search *search = loop->search;
    loop->queued_batches = loop->queued_templates = 0;
    OC_TRY(search->load(search));
    loop->batch_size = search->batch_size
                           ? oc_min_u32(search->batch_size, search->engine->max_batch)
                           : first_batch_size(search);
    loop->checked_at_seconds = oc_now_seconds();
    oc_pace_start(&search->engine->pace);
    while (search->state.templates_done < search->template_count) {
        OC_TRY(fill_queue(loop));
        OC_TRY(collect_oldest(loop));
        if (check_is_due(loop))
            OC_TRY(oc_search_check(search));
        OC_TRY(search->report(search, false));
    }
    return OC_OK;
}

/* All work since the last good check is suspect. */
static oc_status roll_back(search_loop *loop) {
    oc_search *search = loop->search;
    const oc_device *device = &search->engine->device;
    search->engine->is_planned = false; /* the fault may lie in the device's tables */
    loop->faulty_until =
        oc_max_u32(loop->faulty_until, search->state.templates_done + loop->queued_templates);
    OC_TRY(oc_search_state_copy(&search->state, &loop->trusted));
    oc_set_error_message("%s (driver %s) gave wrong results: %s", device->name, device->driver,
                         oc_error_message());
    OC_TRY(search->report(search, true));
    if (++loop->fault_count == MAX_FAULTS_IN_A_ROW)
        return OC_FAIL(OC_ERROR_DEVICE_WRONG,
                       "%s. That makes %d faults in a row; check its clocks, cooling and driver",
                       oc_error_message(), MAX_FAULTS_IN_A_ROW);
    oc_log(OC_LOG_WARNING, "%s; retrying from template %u", oc_error_message(),
           search->first_template_id + search->state.templates_done);
    return OC_OK;
}

/* The plainer way may round differently, so it must not inherit half of a batch. */
static oc_status fall_back(search_loop *loop) {
    oc_search *search = loop->search;
    OC_TRY(search->engine->backend->fall_back(search->engine));
    OC_TRY(oc_search_state_copy(&search->state, &loop->trusted));
    return search->report(search, true);
}

static oc_status run(search_loop *loop) {
    oc_search *search = loop->search;
    const oc_sizes *sizes = search->sizes;
    if (search->state.toplist.length == 0)
        OC_TRY(oc_toplist_reset(&search->state.toplist, sizes->method->toplist_length));
    OC_TRY(oc_search_state_copy(&loop->trusted, &search->state));
    if (oc_band_is_empty(sizes->band))
        search->state.templates_done = search->template_count;
    while (search->state.templates_done < search->template_count) {
        const oc_status status = attempt(loop);
        if (status == OC_ERROR_DEVICE_LIMIT)
            OC_TRY(fall_back(loop));
        else
            OC_TRY(status == OC_ERROR_DEVICE_WRONG ? roll_back(loop) : status);
    }
    return OC_OK;
}

oc_status oc_search_run(oc_search *search) {
    search_loop loop = {
        .search = search,
        .noise_thresholds = oc_noise_thresholds(search->false_alarm, search->sizes->bin_count),
    };
    search->loop = &loop;
    const oc_status status = run(&loop);
    if (search->engine && search->engine->screened_count > 0)
        oc_log(OC_LOG_DEBUG, "%u templates were screened in 16 bits, and %u of them confirmed",
               search->engine->screened_count, search->engine->confirmed_count);
    search->loop = NULL;
    oc_toplist_free(&loop.trusted.toplist);
    return status;
}
