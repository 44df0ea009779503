#include "kernels/checks/self_test.h"

#include "demod/method.h"
#include "demod/methods/methods.h"
#include "demod/simulation/synthesis.h"
#include "kernels/cpu/cpu.h"
#include "kernels/reference/reference.h"
#include "wrappers/os/memory.h"

/* The first is wide enough for a contracted orbit map to pick other samples. The second is too fast
 * for the short cuts that rely on long runs. Only the fixed-point map heeds their eccentricity, and
 * only it takes the last. */
static const oc_template test_templates[] = {
    {.orbit = {97, 0.05f, 1.3f, 0.3, 2}},
    {.orbit = {23, 0.9f, 4.1f, 0.1, 5}},
    {.acceleration = {9000, -700, 2.5}, .kind = OC_TEMPLATE_ACCELERATION},
};

/* The first is the least with which a GPU's screen interpolates, and with which AVX-512 has its own
 * passes in 16 bits. */
enum { TWO_PASS_SAMPLES = 1 << 19, LIBRARY_SAMPLES = 40000 };

static oc_status make_workunit(const oc_backend *trusted, const oc_method *method,
                               uint32_t sample_count, oc_poller poller,
                               oc_test_workunit *workunit) {
    static oc_zap_band band = {59, 61};
    oc_task *task = &workunit->task;
    *workunit = (oc_test_workunit){{
        .settings = {.max_frequency_hz = 200,
                     .padding = 3,
                     .box_bins = 200,
                     .whiten = true,
                     .method = method},
        .zaplist = {&band, 1},
        .is_self_test = true,
        .poller = poller,
    }};
    oc_recipe recipe = oc_default_recipe;
    recipe.sample_count = sample_count;
    OC_TRY(oc_compute_sizes(&task->settings, sample_count, recipe.sample_us, &task->sizes));
    OC_NEW_PAGES(workunit->series, sample_count);
    task->series = workunit->series;
    OC_TRY(oc_synthesise_series(&recipe, workunit->series));
    const bool takes_all = method->map_kind == OC_MAP_FIXED_POINT;
    const oc_comparison comparison = {trusted, task, test_templates,
                                      (uint32_t)OC_COUNT_OF(test_templates) - !takes_all};
    return oc_expectation_make(&comparison, &workunit->expectation);
}

oc_status oc_test_workunit_make(const oc_method *method, oc_test_workunit *workunit) {
    return make_workunit(&oc_cpu_backend, method, TWO_PASS_SAMPLES, (oc_poller){0}, workunit);
}

void oc_test_workunit_free(oc_test_workunit *workunit) {
    oc_free_pages(workunit->series);
    oc_expectation_free(&workunit->expectation);
    *workunit = (oc_test_workunit){0};
}

oc_status oc_self_test_on(oc_engine *engine, const oc_test_workunit *workunit, oc_poller poller) {
    const oc_status status =
        oc_compare_with(engine, &workunit->expectation, poller, &(oc_differences){0});
    if (status == OC_ERROR_DEVICE_WRONG)
        return OC_FAIL(status, "in the self-test, %s", oc_error_message());
    return status;
}

oc_status oc_self_test(oc_engine *engine, const oc_method *method, bool two_pass,
                       oc_poller poller) {
    const bool is_cpu = engine->backend == &oc_cpu_backend;
    oc_test_workunit workunit;
    oc_status status =
        make_workunit(is_cpu ? &oc_reference_backend : &oc_cpu_backend, method,
                      two_pass ? TWO_PASS_SAMPLES : LIBRARY_SAMPLES, poller, &workunit);
    if (status == OC_OK)
        status = oc_self_test_on(engine, &workunit, poller);
    oc_test_workunit_free(&workunit);
    return status;
}

static oc_status test_all(oc_engine *engine) {
    for (int index = 0; index < OC_METHOD_COUNT; index++)
        OC_TRY(oc_self_test(engine, oc_methods[index], true, (oc_poller){0}));
    return oc_self_test(engine, oc_workunit_method, false, (oc_poller){0});
}

oc_status oc_self_test_all(oc_engine *engine) {
    for (;;) {
        const oc_status status = test_all(engine);
        if (status != OC_ERROR_DEVICE_LIMIT)
            return status;
        OC_TRY(engine->backend->fall_back(engine));
    }
}
