#include "kernels/checks/comparison.h"

#include "demod/cleaning/centring.h"
#include "kernels/cpu/cpu.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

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

/* An FFT's rounding errors follow the whole energy, which matters beside a very bright signal. */
static float rounding_power_of(const oc_task *task) {
    const uint32_t count = task->sizes.sample_count;
    const double mean = oc_sum_series(task->series, count) / count;
    double energy = 0;
    for (uint32_t n = 0; n < count; n++)
        energy += (task->series[n] - mean) * (task->series[n] - mean);
    return (float)(1e-10 * energy);
}

static oc_status expect_peaks(oc_engine *cpu, const oc_task *task, const oc_template *motion,
                              oc_expected_template *expected) {
    expected->rounding_power = rounding_power_of(task);
    OC_TRY(oc_toplist_reset(&expected->best_sums, OC_SHORT_TOPLIST_LENGTH));
    return oc_engine_run(cpu, &(oc_batch){.templates = motion, .count = 1}, &expected->best_sums);
}

static oc_status compare_toplists(oc_engine *engine, const oc_template *motion,
                                  const oc_expected_template *cpu, oc_toplist *found,
                                  double *largest) {
    const oc_toplist *expected = &cpu->best_sums;
    oc_batch batch = {.templates = motion, .count = 1};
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
        OC_TRY(find_peaks_in(expected, found, cuts, cpu->rounding_power, largest));
        OC_TRY(find_peaks_in(found, expected, cuts, cpu->rounding_power, largest));
    }
    return OC_OK;
}

static oc_status compare_peaks(oc_engine *engine, const oc_template *motion,
                               const oc_expected_template *expected, double *largest) {
    oc_toplist found = {0};
    const oc_status status = compare_toplists(engine, motion, expected, &found, largest);
    oc_toplist_free(&found);
    return status;
}

oc_status oc_check_against_cpu(oc_engine *engine, const oc_task *task, const oc_template *motion) {
    oc_engine *cpu = NULL;
    oc_expected_template expected = {0};
    oc_status status = open_cpu(&oc_cpu_backend, task, &cpu);
    if (status == OC_OK)
        status = expect_peaks(cpu, task, motion, &expected);
    oc_engine_close(cpu);
    if (status == OC_OK)
        status = compare_peaks(engine, motion, &expected, &(double){0});
    oc_toplist_free(&expected.best_sums);
    return status;
}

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

static oc_status make_inspection(const oc_sizes *sizes, oc_inspection *inspection) {
    OC_NEW_PAGES(inspection->sources, sizes->sample_count);
    OC_NEW_PAGES(inspection->powers, sizes->band.harmonic_end);
    return OC_OK;
}

static void free_inspection(oc_inspection *inspection) {
    oc_free_pages(inspection->series);
    oc_free_pages(inspection->sources);
    oc_free_pages(inspection->powers);
}

/* Both sides search the CPU's whitened series, so that each later stage is compared alone. */
static oc_task whitened_task(const oc_expectation *expectation) {
    oc_task task = *expectation->comparison.task;
    task.series = expectation->series;
    task.settings.whiten = false;
    return task;
}

static oc_status expect(oc_expectation *expectation, oc_engine **cpu) {
    const oc_comparison *comparison = &expectation->comparison;
    OC_NEW(expectation->templates, comparison->template_count);
    OC_NEW_PAGES(expectation->series, comparison->task->sizes.sample_count);
    OC_TRY(oc_prepare_series(comparison->task, 1, expectation->series));
    const oc_task task = whitened_task(expectation);
    OC_TRY(open_cpu(comparison->trusted, &task, cpu));
    for (uint32_t id = 0; id < comparison->template_count; id++) {
        oc_expected_template *expected = &expectation->templates[id];
        OC_TRY(oc_poll(task.poller));
        OC_TRY(make_inspection(&task.sizes, &expected->stages));
        OC_TRY((*cpu)->backend->inspect(*cpu, &comparison->templates[id], &expected->stages));
        OC_TRY(expect_peaks(*cpu, &task, &comparison->templates[id], expected));
    }
    return OC_OK;
}

oc_status oc_expectation_make(const oc_comparison *comparison, oc_expectation *expectation) {
    *expectation = (oc_expectation){*comparison};
    oc_engine *cpu = NULL;
    const oc_status status = expect(expectation, &cpu);
    oc_engine_close(cpu);
    return status;
}

void oc_expectation_free(oc_expectation *expectation) {
    for (uint32_t id = 0; expectation->templates && id < expectation->comparison.template_count;
         id++) {
        free_inspection(&expectation->templates[id].stages);
        oc_toplist_free(&expectation->templates[id].best_sums);
    }
    free(expectation->templates);
    oc_free_pages(expectation->series);
    *expectation = (oc_expectation){0};
}

static oc_status compare_whitening(oc_engine *engine, const oc_expectation *expectation,
                                   oc_poller poller, oc_inspection *found, double *largest) {
    oc_task task = *expectation->comparison.task;
    task.poller = poller;
    /* A GPU that leaves whitening to the host has only its copy to be checked. The CPU must whiten
     * again, or its series would be compared with itself. */
    if (engine->backend != &oc_cpu_backend)
        task.prepared = expectation->series;
    OC_NEW_PAGES(found->series, task.sizes.sample_count);
    OC_TRY(oc_engine_load(engine, &task));
    OC_TRY(engine->backend->inspect(engine, &oc_isolated_template, found));
    return compare_values("whitening", found->series, expectation->series, 0,
                          task.sizes.sample_count, largest);
}

static oc_status compare_templates(oc_engine *engine, const oc_expectation *expectation,
                                   oc_poller poller, oc_inspection *found,
                                   oc_differences *largest) {
    oc_task task = whitened_task(expectation);
    task.poller = poller;
    const oc_band band = task.sizes.band;
    OC_TRY(make_inspection(&task.sizes, found));
    OC_TRY(oc_engine_load(engine, &task));
    for (uint32_t id = 0; id < expectation->comparison.template_count; id++) {
        const oc_template *motion = &expectation->comparison.templates[id];
        const oc_expected_template *expected = &expectation->templates[id];
        OC_TRY(oc_poll(poller));
        OC_TRY(engine->backend->inspect(engine, motion, found));
        OC_TRY(compare_sources(found, &expected->stages));
        OC_TRY(compare_values("FFT", found->powers, expected->stages.powers, band.first_bin,
                              band.harmonic_end, &largest->powers));
        OC_TRY(compare_peaks(engine, motion, expected, &largest->sums));
    }
    return OC_OK;
}

oc_status oc_compare_with(oc_engine *engine, const oc_expectation *expectation, oc_poller poller,
                          oc_differences *largest) {
    *largest = (oc_differences){0};
    oc_inspection whitened = {0}, searched = {0};
    oc_status status = OC_OK;
    if (expectation->comparison.task->settings.whiten)
        status = compare_whitening(engine, expectation, poller, &whitened, &largest->series);
    if (status == OC_OK)
        status = compare_templates(engine, expectation, poller, &searched, largest);
    free_inspection(&whitened);
    free_inspection(&searched);
    return status;
}

oc_status oc_compare_stages(oc_engine *engine, const oc_comparison *comparison,
                            oc_differences *largest) {
    oc_expectation expectation;
    oc_status status = oc_expectation_make(comparison, &expectation);
    if (status == OC_OK)
        status = oc_compare_with(engine, &expectation, comparison->task->poller, largest);
    oc_expectation_free(&expectation);
    return status;
}
