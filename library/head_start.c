#include "library/head_start.h"

#include "demod/method.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>

enum { WHITENING, RECORD, TEST_WORKUNIT, PART_COUNT };

typedef struct {
    oc_task task;
    unsigned thread_count;
    oc_head_start *ahead;
    oc_status statuses[PART_COUNT];
} preparation;

static oc_status whiten_ahead(const preparation *work) {
    if (work->task.settings.method->whitens_on_gpus)
        return OC_OK;
    OC_NEW_PAGES(work->ahead->prepared, work->task.sizes.sample_count);
    return oc_prepare_series(&work->task, work->thread_count, work->ahead->prepared);
}

/* Only one of the first two parts writes the record, as the method decides. */
static void prepare_part(void *context, unsigned thread, uint32_t part) {
    (void)thread;
    preparation *work = context;
    work->statuses[part] = part == WHITENING ? whiten_ahead(work)
                           : part == RECORD  ? oc_complete_record(&work->task)
                                             : oc_test_workunit_make(work->task.settings.method,
                                                                     &work->ahead->test_workunit);
}

void oc_make_head_start(const oc_search_plan *plan, uint32_t member, oc_head_start *ahead) {
    preparation work = {oc_planned_task(plan, member), oc_threads_of(&plan->request.engine), ahead};
    const float *kept = plan->members[member].samples;
    if (oc_band_is_empty(work.task.sizes.band) ||
        (!kept && oc_read_planned_samples(plan, member, &ahead->read) != OC_OK))
        return;
    work.task.series = kept ? kept : ahead->read;
    work.task.record = &ahead->record;
    oc_parallel_for(work.thread_count, PART_COUNT, prepare_part, &work);
    ahead->is_done = true;
    for (int part = 0; part < PART_COUNT; part++)
        ahead->is_done &= work.statuses[part] == OC_OK;
}

void oc_head_start_free(oc_head_start *ahead) {
    oc_free_pages(ahead->read);
    oc_free_pages(ahead->prepared);
    free(ahead->record.slow_samples);
    oc_test_workunit_free(&ahead->test_workunit);
    *ahead = (oc_head_start){0};
}

oc_status oc_load_from_head_start(const oc_planned_series *series, oc_task task, oc_engine *engine,
                                  oc_series_record *record) {
    oc_head_start *ahead = series->head_start;
    task.series = series->samples ? series->samples : ahead->read;
    task.prepared = ahead->prepared;
    task.test_workunit = &ahead->test_workunit;
    const oc_status status = oc_engine_load(engine, &task);
    if (record) {
        *record = ahead->record;
        ahead->record.slow_samples = NULL;
    }
    oc_head_start_free(ahead);
    return status;
}
