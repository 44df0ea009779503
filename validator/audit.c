#include "validator/audit.h"

#include "demod/significance.h"
#include "kernels/reference/reference.h"
#include "validator/check.h"
#include "validator/rank.h"
#include "validator/recomputation.h"
#include "validator/sample.h"
#include "validator/upload.h"
#include "validator/verdict.h"
#include "validator/witness_check.h"
#include "wrappers/memory.h"

#include <stdlib.h>

typedef struct {
    oc_case audited;
    const oc_backend *backend;
    oc_engine *engine;
    const oc_candidates *disputed; /* if set, it decides the sample and its size */
    uint32_t *places, sample_size;
} audit;

static oc_status locate_row(oc_case *audited, uint32_t row) {
    const oc_candidate *claim = &audited->result.candidates.rows[row];
    const oc_sizes *sizes = &audited->task.sizes;
    const uint32_t level = oc_level_of(claim->harmonics), highest = oc_highest_bin_of(sizes, claim);
    const oc_finding finding = {level, oc_make_peak(1, 0, level, highest)};
    if (finding.peak.bin < sizes->band.first_bin ||
        finding.peak.bin >= sizes->band.fundamental_end ||
        !oc_same_frequency(claim->frequency_hz, oc_candidate_of(sizes, &finding).frequency_hz))
        return OC_INVALID("its frequency is no bin of this search");
    audited->row_bins[row] = finding.peak.bin;
    if (!oc_is_at_most(audited->noise.sum[level], oc_sum_of(claim)))
        return OC_INVALID("it is below the threshold");

    const oc_job *job = audited->job;
    for (uint32_t place = 0; place < job->scope.template_count; place++) {
        if (oc_same_orbit(claim->orbit, job->bank.orbits[oc_case_template_id(audited, place)])) {
            audited->row_places[row] = place;
            return OC_OK;
        }
    }
    return OC_INVALID("its orbit is no template of this search");
}

static oc_status open_peaks(oc_case *audited) {
    const oc_part *part = &audited->result.part;
    for (uint32_t place = 0; place < part->findings.count + part->findings.rival_count; place++) {
        const oc_finding *finding = &part->findings.items[place];
        if (!oc_same_orbit(finding->orbit, audited->job->bank.orbits[finding->peak.template_id]))
            return OC_INVALID("%s: a peak's orbit is not that of its template, %u",
                              audited->result.path, finding->peak.template_id);
    }
    return oc_open_part_peaks(part, &audited->peaks);
}

static oc_status check_claims(oc_case *audited, uint32_t member) {
    const oc_job *job = audited->job;
    const oc_result_file *result = &audited->result;
    if (result->candidates.method != audited->task.sizes.method)
        return OC_INVALID("%s: it is of another method", result->path);
    const oc_part expected =
        oc_job_is_part(job) ? oc_job_part(job, member, &audited->task.sizes) : (oc_part){0};
    if (!oc_same_stretch(&result->part, &expected))
        return OC_INVALID("%s: it is of another search, or another stretch of the bank",
                          result->path);
    if (oc_job_is_part(job))
        OC_TRY(open_peaks(audited));
    for (uint32_t row = 0; row < result->candidates.count; row++)
        if (locate_row(audited, row) != OC_OK)
            return OC_INVALID("%s: row %u: %s", result->path, row + 1, oc_error_message());
    if (!job->witnesses)
        return OC_OK;
    audited->witness_path = job->request.witness_paths.items[member];
    audited->witnesses = job->witnesses;
    const oc_witness_file file = oc_job_witness_file(job, member, job->witnesses);
    OC_TRY(oc_read_uploaded_witness(audited->witness_path, &file));
    return oc_check_witnesses(audited);
}

static oc_status prepare(audit *self) {
    const oc_task *task = &self->audited.task;
    OC_NEW(self->places, self->audited.job->scope.template_count);
    if (self->disputed)
        self->sample_size = oc_places_of_rows(&self->audited, self->disputed, self->places);
    else
        OC_TRY(oc_draw_sample(&self->audited, self->sample_size, self->places));
    OC_TRY(self->backend->open(&(oc_engine_options){.thread_count = 1}, &self->engine));
    return oc_band_is_empty(task->sizes.band) ? OC_OK : self->backend->load(self->engine, task);
}

static oc_status run(audit *self, uint32_t member, const char *result_path,
                     oc_audit_totals *totals) {
    oc_case *audited = &self->audited;
    oc_task *task = &audited->task;
    OC_TRY(oc_check_result(result_path, &audited->result));
    OC_TRY(oc_own_fault(oc_job_read_task(audited->job, member, task)));
    audited->threshold_significance =
        oc_threshold_significance(task->settings.false_alarm, task->sizes.bin_count);
    audited->noise = oc_noise_thresholds(task->settings.false_alarm, task->sizes.bin_count);
    OC_TRY(check_claims(audited, member));
    OC_TRY(oc_own_fault(prepare(self)));
    OC_TRY(oc_recompute_templates(audited, self->engine, self->places, self->sample_size,
                                  &totals->largest_difference));
    totals->recomputed_templates += self->sample_size;
    return OC_OK;
}

static oc_status run_and_free(audit *self, uint32_t member, const char *result_path,
                              oc_audit_totals *totals) {
    const oc_status status = run(self, member, result_path, totals);
    oc_engine_close(self->engine);
    oc_free_pages(self->audited.task.series);
    free(self->audited.result.part.findings.items);
    free(self->audited.peaks.index.items);
    free(self->places);
    return status;
}

oc_status oc_audit(const oc_job *job, uint32_t member, const char *result_path,
                   uint32_t sample_size, const oc_backend *backend, oc_audit_totals *totals) {
    audit self = {.audited.job = job,
                  .backend = backend,
                  .sample_size = oc_min_u32(sample_size, job->scope.template_count)};
    return run_and_free(&self, member, result_path, totals);
}

oc_status oc_audit_rows(const oc_job *job, const char *result_path, const oc_candidates *disputed) {
    audit self = {.audited.job = job, .backend = &oc_reference_backend, .disputed = disputed};
    return run_and_free(&self, 0, result_path, &(oc_audit_totals){0});
}
