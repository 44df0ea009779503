#include "library/planned_engine.h"

#include "demod/staged/staged_engine.h"
#include "demod/trials/estimated_trials.h"
#include "kernels/staged/gpu_child_screen.h"
#include "kernels/staged/track_kernels.h"
#include "wrappers/log.h"

/* A device that cannot have the screen costs only time. */
static oc_child_screen *open_screen(const oc_engine *engine, oc_planned_engine *planned) {
    if (oc_open_gpu_child_screen(engine, &planned->screen) == OC_OK) {
        oc_log(OC_LOG_DEBUG, "the GPU screens the survivors' children");
        return planned->screen;
    }
    oc_log(OC_LOG_WARNING, "%s; following the survivors on the CPU", oc_error_message());
    return NULL;
}

oc_status oc_open_planned_engine(const oc_search_plan *plan, uint32_t member, oc_engine *engine,
                                 oc_planned_engine *planned) {
    const oc_planned_series *series = &plan->members[member];
    *planned = (oc_planned_engine){engine};
    if (!series->is_staged)
        return OC_OK;
    const oc_engine_request *request = &plan->request.engine;
    oc_staged_parts parts = {&series->staging, series->bank, engine,
                             .thread_count = oc_threads_of(request)};
    OC_TRY(
        oc_find_track_kernels(engine->backend, request->options.instruction_set, &parts.kernels));
    if (oc_runs_on_gpus(engine->backend) && series->staging.shares_children)
        parts.screen = open_screen(engine, planned);
    OC_TRY(oc_open_staged_engine(parts, &planned->staged));
    planned->driven = planned->staged;
    return OC_OK;
}

void oc_close_planned_engine(oc_planned_engine *planned) {
    oc_engine_close(planned->staged);
    if (planned->screen)
        planned->screen->close(planned->screen);
    *planned = (oc_planned_engine){0};
}

oc_status oc_list_planned_peaks(const oc_planned_engine *planned, const oc_planned_series *series,
                                const oc_search *loop, oc_template_peaks *peaks) {
    const oc_toplist *toplist = &loop->state.toplist;
    if (!planned->staged)
        return oc_list_template_peaks(toplist, series->bank.templates, peaks);
    const bool is_part = loop->template_count < series->bank.count;
    return oc_confirm_finalists(planned->staged, toplist, loop->first_template_id,
                                is_part ? loop->template_count : UINT32_MAX, peaks);
}

oc_status oc_count_planned_trials(const oc_planned_series *series, const oc_bank *searched,
                                  oc_trials_cache *cache) {
    return series->is_staged
               ? oc_estimate_trials_once(&series->sizes, &series->binaries,
                                         series->staging.counted_template_count, cache)
               : oc_count_trials_once(&series->sizes, searched, cache);
}
