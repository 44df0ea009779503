#include "kernels/checks/comparison.h"

#include "demod/cleaning/centring.h"
#include "kernels/cpu/cpu.h"
#include "wrappers/os/memory.h"

/* docs/design/numerics.md has the differences between honest back ends, which are far smaller. */
static const float tolerance = 2e-4f;

static oc_status open_cpu(const oc_backend *backend, const oc_task *task, oc_engine **cpu) {
    OC_TRY(backend->open(&(oc_engine_options){.thread_count = 1, .skips_16_bits = true}, cpu));
    return oc_engine_load(*cpu, task);
}

/* Each peak of `list` must be in `other`, unless it is near enough to `cuts` to have dropped out.
 */
static oc_status find_peaks_in(const oc_toplist *list, const oc_toplist *other, oc_thresholds cuts,
                               float rounding_power, double *largest) {
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        for (uint32_t index = 0; index < list->count[level]; index++) {
            const oc_peak peak = list->peaks[level][index],
                          *twin = oc_toplist_find(other, level, peak.bin);
            const float allowed = tolerance * peak.sum + rounding_power;
            if (twin)
                *largest = fmax(*largest, fabs((double)twin->sum / peak.sum - 1));
            if (twin ? fabsf(twin->sum - peak.sum) > allowed
                     : peak.sum - cuts.sum[level] > 2 * allowed)
                return OC_FAIL(OC_ERROR_DEVICE_WRONG,
                               "at the harmonic sums stage, it and the CPU have %g and %g for %u "
                               "harmonics of bin %u",
                               peak.sum, twin ? twin->sum : 0, 1U << level, peak.bin);
        }
    }
    return OC_OK;
}

typedef struct {
    oc_toplist expected, found;
} toplists;

static oc_status compare_toplists(oc_engine *engine, oc_engine *cpu, const oc_task *task,
                                  const oc_template *motion, toplists *lists, double *largest) {
    /* An FFT's rounding errors follow the whole energy, which matters beside a very bright signal.
     */
    const uint32_t count = task->sizes.sample_count;
    const double mean = oc_sum_series(task->series, count) / count;
    double energy = 0;
    for (uint32_t n = 0; n < count; n++)
        energy += (task->series[n] - mean) * (task->series[n] - mean);
    const float rounding_power = (float)(1e-10 * energy);

    oc_toplist *expected = &lists->expected, *found = &lists->found;
    OC_TRY(oc_toplist_reset(expected, OC_SHORT_TOPLIST_LENGTH));
    oc_batch batch = {.templates = motion, .count = 1};
    OC_TRY(oc_engine_run(cpu, &batch, expected));
    const oc_thresholds cpu_cuts = oc_toplist_raise(expected, batch.thresholds);
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        batch.thresholds.sum[level] = 0.99f * cpu_cuts.sum[level];
    /* A search for a witness is in single precision, and the other may be screened in 16 bits. */
    oc_witness witness;
    for (int is_second = 0; is_second <= 1; is_second++) {
        batch.witnesses = is_second ? NULL : &witness;
        OC_TRY(oc_toplist_reset(found, OC_SHORT_TOPLIST_LENGTH));
        OC_TRY(oc_engine_run(engine, &batch, found));
        const oc_thresholds cuts = oc_toplist_raise(found, cpu_cuts);
        OC_TRY(find_peaks_in(expected, found, cuts, rounding_power, largest));
        OC_TRY(find_peaks_in(found, expected, cuts, rounding_power, largest));
    }
    return OC_OK;
}

static oc_status compare_peaks(oc_engine *engine, oc_engine *cpu, const oc_task *task,
                               const oc_template *motion, double *largest) {
    toplists lists = {0};
    const oc_status status = compare_toplists(engine, cpu, task, motion, &lists, largest);
    oc_toplist_free(&lists.expected);
    oc_toplist_free(&lists.found);
    return status;
}

oc_status oc_check_against_cpu(oc_engine *engine, const oc_task *task, const oc_template *motion) {
    oc_engine *cpu = NULL;
    oc_status status = open_cpu(&oc_cpu_backend, task, &cpu);
    if (status == OC_OK)
        status = compare_peaks(engine, cpu, task, motion, &(double){0});
    oc_engine_close(cpu);
    return status;
}

typedef struct {
    oc_engine *engine;
    oc_task task;
    float *whitened;
    oc_inspection seen;
} test_side;

/* Each difference counts relative to the expected value plus the typical one. */
static oc_status compare_values(const char *stage, const float *found, const float *expected,
                                uint32_t first, uint32_t end, double *largest) {
    double typical = 1e-30;
    for (uint32_t index = first; index < end; index++)
        typical += fabsf(expected[index]);
    typical /= end - first;
    for (uint32_t index = first; index < end; index++) {
        const double difference =
            fabsf(found[index] - expected[index]) / (typical + fabsf(expected[index]));
        if (!(difference <= tolerance))
            return OC_FAIL(OC_ERROR_DEVICE_WRONG,
                           "at the %s stage, value %u is %g where the CPU has %g", stage, index,
                           found[index], expected[index]);
        *largest = difference > *largest ? difference : *largest;
    }
    return OC_OK;
}

static oc_status compare_sources(const oc_inspection *found, const oc_inspection *expected) {
    if (found->length != expected->length)
        return OC_FAIL(OC_ERROR_DEVICE_WRONG,
                       "at the resampling stage, the length is %u and not %u", found->length,
                       expected->length);
    for (uint32_t sample = 0; sample < expected->length; sample++)
        if (found->sources[sample] != expected->sources[sample])
            return OC_FAIL(OC_ERROR_DEVICE_WRONG,
                           "at the resampling stage, sample %u copies %u and not %u", sample,
                           found->sources[sample], expected->sources[sample]);
    return OC_OK;
}

static oc_status compare_stages(test_side *tested, test_side *trusted, const oc_template *motion,
                                oc_differences *largest) {
    const oc_sizes *sizes = &trusted->task.sizes;
    OC_TRY(tested->engine->backend->inspect(tested->engine, motion, &tested->seen));
    OC_TRY(trusted->engine->backend->inspect(trusted->engine, motion, &trusted->seen));
    OC_TRY(compare_sources(&tested->seen, &trusted->seen));
    OC_TRY(compare_values("FFT", tested->seen.powers, trusted->seen.powers, sizes->band.first_bin,
                          sizes->band.harmonic_end, &largest->powers));
    return compare_peaks(tested->engine, trusted->engine, &trusted->task, motion, &largest->sums);
}

/* The trusted side then takes over the other's series, so that each later stage is compared alone.
 */
static oc_status compare_whitening(test_side *tested, test_side *trusted, double *largest) {
    const uint32_t count = trusted->task.sizes.sample_count;
    OC_TRY(oc_prepare_series(&trusted->task, 1, trusted->whitened));
    oc_inspection found = {.series = tested->whitened};
    OC_TRY(tested->engine->backend->inspect(tested->engine, &oc_isolated_template, &found));
    OC_TRY(compare_values("whitening", tested->whitened, trusted->whitened, 0, count, largest));
    trusted->task.series = tested->whitened;
    trusted->task.settings.whiten = false;
    return OC_OK;
}

static oc_status make_side(const oc_task *model, test_side *side) {
    const oc_sizes *sizes = &model->sizes;
    side->task = *model;

    OC_NEW_PAGES(side->whitened, sizes->sample_count);
    OC_NEW_PAGES(side->seen.sources, sizes->sample_count);
    OC_NEW_PAGES(side->seen.powers, sizes->band.harmonic_end);
    return OC_OK;
}

static void free_side(test_side *side) {

    oc_free_pages(side->whitened);
    oc_free_pages(side->seen.sources);
    oc_free_pages(side->seen.powers);
}

static oc_status compare_sides(const oc_comparison *comparison, test_side *tested,
                               test_side *trusted, oc_differences *largest) {
    OC_TRY(make_side(comparison->task, tested));
    OC_TRY(make_side(comparison->task, trusted));
    OC_TRY(oc_engine_load(tested->engine, &tested->task));
    if (comparison->task->settings.whiten)
        OC_TRY(compare_whitening(tested, trusted, &largest->series));
    OC_TRY(open_cpu(comparison->trusted, &trusted->task, &trusted->engine));
    for (uint32_t id = 0; id < comparison->template_count; id++) {
        OC_TRY(oc_poll(comparison->task->poller));
        OC_TRY(compare_stages(tested, trusted, &comparison->templates[id], largest));
    }
    return OC_OK;
}

oc_status oc_compare_stages(oc_engine *engine, const oc_comparison *comparison,
                            oc_differences *largest) {
    *largest = (oc_differences){0};
    test_side tested = {engine}, trusted = {NULL};
    const oc_status status = compare_sides(comparison, &tested, &trusted, largest);
    oc_engine_close(trusted.engine);
    free_side(&tested);
    free_side(&trusted);
    return status;
}
