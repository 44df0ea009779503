#include "kernels/self_test.h"

#include "demod/synthesis.h"
#include "kernels/comparison.h"
#include "kernels/cpu/cpu.h"
#include "kernels/reference/reference.h"
#include "wrappers/memory.h"

/* The first is wide enough for a contracted orbit map to pick other samples. The second is too fast
 * for the short cuts that rely on long runs. Only the precise method heeds their eccentricity. */
static const oc_orbit test_orbits[] = {{97, 0.05f, 1.3f, 0.3, 2}, {23, 0.9f, 4.1f, 0.1, 5}};

static oc_status run_self_test(oc_engine *engine, oc_task *task, uint32_t sample_count) {
    oc_recipe recipe = oc_default_recipe;
    recipe.sample_count = sample_count;
    OC_TRY(oc_compute_sizes(&task->settings, sample_count, recipe.sample_us, &task->sizes));
    OC_NEW_PAGES(task->series, sample_count);
    OC_TRY(oc_synthesise_series(&recipe, task->series));
    const oc_comparison comparison = {engine->backend == &oc_cpu_backend ? &oc_reference_backend
                                                                         : &oc_cpu_backend,
                                      task, test_orbits, OC_COUNT_OF(test_orbits)};
    return oc_compare_stages(engine, &comparison, &(oc_differences){0});
}

oc_status oc_self_test(oc_engine *engine, oc_method method, bool two_pass, const oc_task *caller) {
    oc_zap_band band = {59, 61};
    oc_task task = {
        .settings = {.max_frequency_hz = 200,
                     .padding = 3,
                     .box_bins = 200,
                     .whiten = true,
                     .method = method},
        .zaplist = {&band, 1},
        .is_self_test = true,
        .poll = caller ? caller->poll : NULL,
        .poll_context = caller ? caller->poll_context : NULL,
    };
    const oc_status status = run_self_test(engine, &task, two_pass ? 1 << 18 : 40000);
    oc_free_pages(task.series);
    if (status == OC_ERROR_DEVICE_WRONG)
        return OC_FAIL(status, "in the self-test, %s", oc_error_message());
    return status;
}

oc_status oc_self_test_all(oc_engine *engine) {
    OC_TRY(oc_self_test(engine, OC_METHOD_BRP4, true, NULL));
    OC_TRY(oc_self_test(engine, OC_METHOD_PRECISE, true, NULL));
    return oc_self_test(engine, OC_METHOD_BRP4, false, NULL);
}
