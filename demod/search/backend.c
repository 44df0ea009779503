#include "demod/search/backend.h"

#include "wrappers/os/clock.h"

static oc_status plan_and_load(oc_engine *engine, const oc_task *task) {
    const bool keeps_plan = engine->is_planned && oc_same_sizes(&engine->sizes, &task->sizes);
    oc_status status = keeps_plan ? OC_OK : engine->backend->plan(engine, task);
    engine->sizes = task->sizes;
    engine->pace = (oc_pace){0}; /* only now, since a plan may run the self-test */
    if (status == OC_OK)
        status = engine->backend->load(engine, task);
    engine->is_planned = status == OC_OK;
    return status;
}

oc_status oc_engine_load(oc_engine *engine, const oc_task *task) {
    for (;;) {
        const oc_status status = plan_and_load(engine, task);
        /* A self-test runs within a plan, which must start again as a whole. */
        if (status != OC_ERROR_DEVICE_LIMIT || task->is_self_test)
            return status;
        OC_TRY(engine->backend->fall_back(engine));
    }
}

oc_status oc_engine_run(oc_engine *engine, const oc_batch *batch, oc_toplist *toplist) {
    if (engine->backend->submit)
        OC_TRY(engine->backend->submit(engine, batch));
    return engine->backend->collect(engine, batch, toplist);
}

void oc_engine_close(oc_engine *engine) {
    if (engine)
        engine->backend->close(engine);
}

void oc_witness_offer(oc_witness *witness, float sum, uint32_t bin) {
    if (sum > witness->sum || (sum == witness->sum && bin < witness->bin))
        *witness = (oc_witness){sum, bin};
}

void oc_stage_lap(oc_stage_times *times, const char *name, double *since_seconds) {
    if (!times)
        return;
    const double now = oc_now_seconds();
    for (int stage = 0; name && stage < OC_MAX_STAGES; stage++) {
        if (!times->names[stage] || strcmp(times->names[stage], name) == 0) {
            times->names[stage] = name;
            times->seconds[stage] += now - *since_seconds;
            break;
        }
    }
    *since_seconds = now;
}
