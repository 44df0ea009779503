#include "kernels/self_test.h"

#include "demod/synthesis.h"
#include "kernels/cpu/cpu.h"
#include "kernels/reference/reference.h"
#include "wrappers/log.h"
#include "wrappers/memory.h"

#include <stdlib.h>

/* Honest back ends differ by under a tenth of these; docs/numerics.md has the figures. */
static const float sample_tolerance = 2e-4f; /* of a whitened series, whose variance is near 1 */
static const float power_tolerance = 2e-4f;

/* The first is wide enough for a contracted orbit map to pick other samples. The second is too fast
 * for the short cuts that rely on long runs. */
static const oc_orbit test_orbits[] = {{97, 0.05f, 1.3f}, {23, 0.9f, 4.1f}};

static oc_status open_cpu(const oc_backend *backend, const oc_task *task, oc_engine **cpu) {
    OC_TRY(backend->open(&(oc_engine_options){.thread_count = 1}, cpu));
    return backend->load(*cpu, task);
}

static const oc_peak *find_bin(const oc_toplist *list, uint32_t level, uint32_t bin) {
    for (uint32_t place = 0; place < list->count[level]; place++)
        if (list->peaks[level][place].bin == bin)
            return &list->peaks[level][place];
    return NULL;
}

/* Each peak of `list` must be in `other`, unless it is near enough to `cuts` to have dropped out. */
static oc_status find_peaks_in(const oc_toplist *list, const oc_toplist *other, oc_thresholds cuts,
                               float rounding_power) {
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        for (uint32_t place = 0; place < list->count[level]; place++) {
            const oc_peak peak = list->peaks[level][place], *twin = find_bin(other, level, peak.bin);
            const float allowed = power_tolerance * peak.sum + rounding_power;
            if (twin ? fabsf(twin->sum - peak.sum) > allowed : peak.sum - cuts.sum[level] > 2 * allowed)
                return OC_FAIL(OC_ERROR_DEVICE_WRONG,
                               "at the harmonic sums stage, it and the CPU have %g and %g for %u "
                               "harmonics of bin %u",
                               peak.sum, twin ? twin->sum : 0, 1U << level, peak.bin);
        }
    }
    return OC_OK;
}

static oc_status compare_peaks(oc_engine *engine, oc_engine *cpu, const oc_task *task, oc_orbit orbit) {
    /* An FFT's rounding errors follow the whole energy, which matters beside a very bright signal. */
    double energy = 0;
    for (uint32_t n = 0; n < task->sizes.sample_count; n++)
        energy += (double)task->series[n] * task->series[n];
    const float rounding_power = (float)(1e-10 * energy);

    oc_toplist expected = {0}, found = {0};
    oc_batch batch = {.orbits = &orbit, .count = 1};
    OC_TRY(oc_engine_run(cpu, &batch, &expected));
    const oc_thresholds cpu_cuts = oc_toplist_raise(&expected, batch.thresholds);
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        batch.thresholds.sum[level] = 0.99f * cpu_cuts.sum[level];
    OC_TRY(oc_engine_run(engine, &batch, &found));
    const oc_thresholds cuts = oc_toplist_raise(&found, cpu_cuts);
    OC_TRY(find_peaks_in(&expected, &found, cuts, rounding_power));
    return find_peaks_in(&found, &expected, cuts, rounding_power);
}

oc_status oc_check_against_cpu(oc_engine *engine, const oc_task *task, oc_orbit orbit) {
    oc_engine *cpu = NULL;
    oc_status status = open_cpu(&oc_cpu_backend, task, &cpu);
    if (status == OC_OK)
        status = compare_peaks(engine, cpu, task, orbit);
    oc_engine_close(cpu);
    return status;
}

/* One side of the self-test. */
typedef struct {
    oc_engine *engine;
    oc_task task;
    oc_inspection seen;
} test_side;

static oc_status compare_values(const char *stage, const float *found, const float *expected,
                                uint32_t first, uint32_t end, float tolerance) {
    for (uint32_t place = first; place < end; place++)
        if (!(fabsf(found[place] - expected[place]) <= tolerance * (1 + fabsf(expected[place]))))
            return OC_FAIL(OC_ERROR_DEVICE_WRONG, "at the %s stage, value %u is %g where the CPU has %g",
                           stage, place, found[place], expected[place]);
    return OC_OK;
}

static oc_status compare_sources(const oc_inspection *found, const oc_inspection *expected) {
    if (found->length != expected->length)
        return OC_FAIL(OC_ERROR_DEVICE_WRONG, "at the resampling stage, the length is %u and not %u",
                       found->length, expected->length);
    for (uint32_t sample = 0; sample < expected->length; sample++)
        if (found->sources[sample] != expected->sources[sample])
            return OC_FAIL(OC_ERROR_DEVICE_WRONG, "at the resampling stage, sample %u copies %u and not %u",
                           sample, found->sources[sample], expected->sources[sample]);
    return OC_OK;
}

static oc_status compare_stages(test_side *tested, test_side *trusted, oc_orbit orbit) {
    const oc_sizes *sizes = &trusted->task.sizes;
    OC_TRY(tested->engine->backend->inspect(tested->engine, orbit, &tested->seen));
    OC_TRY(trusted->engine->backend->inspect(trusted->engine, orbit, &trusted->seen));
    OC_TRY(compare_values("whitening", tested->seen.series, trusted->seen.series, 0,
                          sizes->sample_count, sample_tolerance));
    OC_TRY(compare_sources(&tested->seen, &trusted->seen));
    OC_TRY(compare_values("FFT", tested->seen.powers, trusted->seen.powers, sizes->band.first_bin,
                          sizes->band.harmonic_end, power_tolerance));
    return compare_peaks(tested->engine, trusted->engine, &trusted->task, orbit);
}

static oc_status make_side(const oc_task *model, test_side *side) {
    const oc_sizes *sizes = &model->sizes;
    side->task = *model;
    OC_NEW_PAGES(side->task.series, sizes->sample_count);
    OC_NEW_PAGES(side->seen.series, sizes->sample_count);
    OC_NEW_PAGES(side->seen.sources, sizes->sample_count);
    OC_NEW_PAGES(side->seen.powers, sizes->band.harmonic_end);
    return OC_OK;
}

static void free_side(test_side *side) {
    oc_free_pages(side->task.series);
    oc_free_pages(side->seen.series);
    oc_free_pages(side->seen.sources);
    oc_free_pages(side->seen.powers);
}

static oc_status run_self_test(oc_task task, uint32_t sample_count, test_side *tested,
                               test_side *trusted) {
    oc_recipe recipe = oc_default_recipe;
    recipe.sample_count = sample_count;
    OC_TRY(oc_compute_sizes(&task.settings, sample_count, recipe.sample_us, &task.sizes));
    OC_TRY(make_side(&task, tested));
    OC_TRY(make_side(&task, trusted));
    OC_TRY(oc_synthesise_series(&recipe, trusted->task.series));
    memcpy(tested->task.series, trusted->task.series, sample_count * sizeof(float));
    const bool tests_cpu = tested->engine->backend == &oc_cpu_backend;
    OC_TRY(open_cpu(tests_cpu ? &oc_reference_backend : &oc_cpu_backend, &trusted->task, &trusted->engine));
    OC_TRY(tested->engine->backend->load(tested->engine, &tested->task));
    for (size_t orbit = 0; orbit < OC_COUNT_OF(test_orbits); orbit++) {
        OC_TRY(oc_task_poll(&task));
        OC_TRY(compare_stages(tested, trusted, test_orbits[orbit]));
    }
    return OC_OK;
}

oc_status oc_self_test(oc_engine *engine, bool two_pass, const oc_task *caller) {
    oc_zap_band band = {59, 61};
    const oc_task task = {
        .settings = {.max_frequency_hz = 200, .padding = 3, .box_bins = 200, .whiten = true},
        .zaplist = {&band, 1},
        .is_self_test = true,
        .poll = caller ? caller->poll : NULL,
        .poll_context = caller ? caller->poll_context : NULL,
    };
    test_side tested = {engine}, trusted = {NULL};
    const oc_status status = run_self_test(task, two_pass ? 1 << 18 : 40000, &tested, &trusted);
    oc_engine_close(trusted.engine);
    free_side(&tested);
    free_side(&trusted);
    if (status == OC_ERROR_DEVICE_WRONG)
        return OC_FAIL(status, "in the self-test, %s", oc_error_message());
    return status;
}

oc_status oc_self_test_all(oc_engine *engine) {
    OC_TRY(oc_self_test(engine, true, NULL));
    const oc_status status = oc_self_test(engine, false, NULL);
    if (status != OC_ERROR_NO_DEVICE)
        return status;
    oc_log(OC_LOG_WARNING, "the test of other lengths was skipped: %s", oc_error_message());
    return OC_OK;
}
