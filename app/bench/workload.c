#include "app/bench/workload.h"

#include "demod/synthesis.h"
#include "wrappers/memory.h"

static const double production_sample_us = 65.47619;

static oc_status generate(const oc_job_request *request, uint32_t sample_count,
                          uint32_t template_count, oc_workload *workload) {
    if (oc_job_request_has_bank(request) || request->zaplist_path)
        return OC_FAIL(OC_ERROR_FILE_KIND, "a bank and -l go with a workunit: name one with -i");
    oc_recipe recipe = oc_default_recipe;
    recipe.sample_count = sample_count;
    recipe.sample_us = production_sample_us;
    oc_task *task = &workload->task;
    OC_TRY(oc_job_request_settings(request, &task->settings));
    if (task->settings.method == OC_METHOD_BRP4 && sample_count > OC_MAX_SAMPLES)
        return OC_FAIL(OC_ERROR_VALUE, "more than %d samples need --method precise",
                       OC_MAX_SAMPLES);
    if (oc_compute_sizes(&task->settings, sample_count, recipe.sample_us, &task->sizes) != OC_OK)
        return OC_FAIL(OC_ERROR_VALUE, "the generated workunit: %s", oc_error_message());
    OC_NEW_PAGES(task->series, sample_count);
    OC_TRY(oc_synthesise_series(&recipe, task->series));
    return oc_synthesise_bank(&recipe, template_count, &workload->job.bank);
}

oc_status oc_workload_open(const oc_job_request *request, uint32_t sample_count,
                           uint32_t template_count, oc_workload *workload) {
    *workload = (oc_workload){0};
    if (request->inputs.count > 1 || request->outputs.count + request->witness_paths.count > 0 ||
        request->first_template_id + request->template_count > 0 || request->checkpoint_path)
        return OC_FAIL(OC_ERROR_VALUE,
                       "the benchmark takes at most one -i and a whole bank, and writes no file");
    if (request->inputs.count == 0) {
        OC_TRY(generate(request, sample_count, template_count, workload));
    } else {
        OC_TRY(oc_job_open(request, &workload->job));
        OC_TRY(oc_job_read_task(&workload->job, 0, &workload->task));
    }
    const oc_task *task = &workload->task;
    if (oc_band_is_empty(task->sizes.band))
        return OC_FAIL(OC_ERROR_VALUE, "these options leave no frequency to search");
    OC_NEW_PAGES(workload->raw_series, task->sizes.sample_count);
    memcpy(workload->raw_series, task->series, task->sizes.sample_count * sizeof(float));
    return OC_OK;
}

void oc_workload_close(oc_workload *workload) {
    oc_job_close(&workload->job);
    oc_free_pages(workload->task.series);
    oc_free_pages(workload->raw_series);
}

oc_status oc_workload_load(const oc_workload *workload, oc_engine *engine) {
    const oc_task *task = &workload->task;
    memcpy(task->series, workload->raw_series, task->sizes.sample_count * sizeof(float));
    return engine->backend->load(engine, task);
}

static oc_status already_loaded(oc_search *search) {
    (void)search;
    return OC_OK;
}

static oc_status refuse_retry(oc_search *search, bool rolled_back) {
    (void)search;
    return rolled_back ? OC_ERROR_DEVICE_WRONG : OC_OK;
}

oc_status oc_workload_search(const oc_workload *workload, oc_engine *engine, uint32_t count,
                             double check_interval_seconds, oc_search_state *state) {
    if (state->templates_done + count > workload->job.bank.count) {
        state->templates_done = 0;
        oc_toplist_free(&state->toplist);
    }
    oc_search search = {
        .engine = engine,
        .task = &workload->task,
        .orbits = workload->job.bank.orbits,
        .template_count = state->templates_done + count,
        .check_interval_seconds = check_interval_seconds,
        .load = already_loaded,
        .report = refuse_retry,
        .state = *state,
    };
    const oc_status status = oc_search_run(&search);
    *state = search.state;
    return status;
}
