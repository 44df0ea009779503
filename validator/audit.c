#include "validator/audit.h"

#include "demod/integers.h"
#include "demod/search/thresholds.h"
#include "kernels/cpu/cpu.h"
#include "kernels/reference/reference.h"
#include "kernels/staged/track_kernels.h"
#include "validator/check.h"
#include "validator/identity.h"
#include "validator/rank.h"
#include "validator/recomputation.h"
#include "validator/sample.h"
#include "validator/staged_audit.h"
#include "validator/staged_rows.h"
#include "validator/upload.h"
#include "validator/verdict.h"
#include "validator/witness_check.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* The templates of a search in stages that are recomputed over the whole series, at most. */
enum { SAMPLED_CLAIMS = 12 };

typedef struct {
    oc_audit_context audited;
    oc_audit_request request;
    const oc_candidates *disputed; /* if set, it decides the sample and its size */
    uint32_t *indices;
    uint32_t whole_count; /* of them are recomputed over the whole series */
    /* For a search in stages. */
    oc_template *claimed_templates;
    uint32_t *half_indices;
} audit;

static oc_status locate_row(oc_audit_context *audited, uint32_t row) {
    const oc_candidate *claim = &audited->result.candidates.rows[row];
    const oc_sizes *sizes = &audited->limits.sizes;
    const uint32_t level = oc_level_of(claim->harmonics), highest = oc_highest_bin_of(sizes, claim);
    const oc_template_peak template_peak = {level, oc_make_peak(1, 0, level, highest)};
    if (template_peak.peak.bin < sizes->band.first_bin ||
        template_peak.peak.bin >= oc_fundamental_end(sizes->band, level) ||
        !oc_same_frequency(claim->frequency_hz,
                           oc_candidate_of(sizes, &template_peak).frequency_hz))
        return OC_INVALID("its frequency is no bin of this search");
    audited->row_bins[row] = template_peak.peak.bin;
    if (!oc_is_at_most(audited->limits.noise.sum[level], oc_sum_of(claim)))
        return OC_INVALID("it is below the threshold");

    for (uint32_t index = 0; index < audited->template_count; index++) {
        if (oc_same_template(&claim->motion,
                             &audited->templates[oc_audit_template_id(audited, index)])) {
            audited->row_template_indices[row] = index;
            return OC_OK;
        }
    }
    return OC_INVALID("its orbit is no template of this search");
}

static oc_status open_peaks(oc_audit_context *audited) {
    const oc_part *part = &audited->result.part;
    for (uint32_t index = 0; index < part->template_peaks.count + part->template_peaks.rival_count;
         index++) {
        const oc_template_peak *template_peak = &part->template_peaks.items[index];
        if (!oc_same_template(&template_peak->motion,
                              &audited->templates[template_peak->peak.template_id]))
            return OC_INVALID("%s: a peak's orbit is not that of its template, %u",
                              audited->result.path, template_peak->peak.template_id);
    }
    return oc_open_part_peaks(part, &audited->peaks);
}

static oc_status check_claims(audit *self, uint32_t member) {
    oc_audit_context *audited = &self->audited;
    const oc_job *job = audited->job;
    const oc_result_file *result = &audited->result;
    if (result->candidates.method != audited->limits.sizes.method)
        return OC_INVALID("%s: it is of another method", result->path);
    const oc_part expected = oc_job_is_part(job) ? oc_job_part(job, member) : (oc_part){0};
    if (!oc_same_stretch(&result->part, &expected))
        return OC_INVALID("%s: it is of another search, or another stretch of the bank",
                          result->path);
    if (audited->is_staged)
        OC_TRY(oc_take_claimed_templates(audited, audited->templates, &self->claimed_templates));
    if (oc_job_is_part(job))
        OC_TRY(open_peaks(audited));
    for (uint32_t row = 0; row < result->candidates.count; row++)
        if (locate_row(audited, row) != OC_OK)
            return OC_INVALID("%s: row %u: %s", result->path, row + 1, oc_error_message());
    OC_TRY(oc_check_identity(audited, member, self->request.needs_hash || audited->is_staged));
    if (!job->witnesses)
        return OC_OK;
    audited->witness_path = job->request.witness_paths.items[member];
    *(audited->is_staged ? &audited->half_witnesses : &audited->witnesses) = job->witnesses;
    const oc_witness_file file = oc_job_witness_file(job, member, job->witnesses);
    OC_TRY(oc_read_uploaded_witness(audited->witness_path, &file));
    return audited->is_staged ? OC_OK : oc_check_witnesses(audited);
}

static oc_status choose_templates(audit *self) {
    const oc_audit_context *audited = &self->audited;
    const uint32_t size = self->request.sample_size;
    OC_NEW(self->indices, audited->template_count);
    if (self->disputed && !audited->is_staged) {
        self->whole_count = oc_templates_of_rows(audited, self->disputed, self->indices);
        return OC_OK;
    }
    self->whole_count = self->disputed ? audited->template_count : size;
    if (audited->is_staged && size > 0) {
        OC_NEW(self->half_indices, audited->searched_count);
        OC_TRY(oc_draw_half_sample(audited, size, self->half_indices));
        self->whole_count = size == audited->searched_count
                                ? audited->template_count
                                : oc_min_u32(audited->template_count, SAMPLED_CLAIMS);
    }
    return oc_draw_sample(audited, self->whole_count, self->indices);
}

/* Leaves the whole series in the engine. */
static oc_status load_for_rows(audit *self, const oc_search_plan *plan, oc_engine *engine,
                               const oc_backend *follows_as) {
    if (!self->half_indices)
        return oc_own_fault(oc_load_planned_series(plan, 0, (oc_poller){0}, engine, NULL));
    const oc_track_kernels *kernels;
    OC_TRY(oc_own_fault(oc_find_track_kernels(follows_as, NULL, &kernels)));
    return oc_audit_halves(&self->audited, plan, engine, kernels, self->half_indices,
                           self->request.sample_size);
}

static oc_status recompute_on(const oc_backend *backend, const oc_backend *follows_as, audit *self,
                              uint32_t member, double *largest_difference) {
    oc_engine *engine = NULL;
    oc_status status =
        oc_own_fault(backend->open(&(oc_engine_options){.thread_count = 1}, &engine));
    oc_search_plan plan = self->audited.job->plan;
    oc_planned_series series = plan.members[member];
    series.settings.whitens_in_blocks = backend != &oc_reference_backend;
    plan.members = &series;
    if (status == OC_OK)
        status = load_for_rows(self, &plan, engine, follows_as);
    if (status == OC_OK)
        status = oc_recompute_templates(&self->audited, engine, self->indices, self->whole_count,
                                        largest_difference);
    oc_engine_close(engine);
    return status;
}

/* The reference starts with the template that was found wrong, so a forgery costs it only one.
 * Every other back end follows survivors with the same bits, but the reference's rounding picks
 * other bins, so its own loops are only ever the second opinion. */
static oc_status recompute(audit *self, uint32_t member, double *largest_difference) {
    const oc_backend *backend = self->request.backend, *reference = &oc_reference_backend;
    const oc_status status =
        recompute_on(backend, &oc_cpu_backend, self, member, largest_difference);
    if (status != OC_ERROR_VALUE || (backend == reference && !self->half_indices))
        return status;
    const oc_path first_reason = oc_path_of("%s", oc_error_message());
    const oc_status second = recompute_on(reference, reference, self, member, largest_difference);
    if (second == OC_ERROR_VALUE && self->half_indices)
        return OC_INVALID("%s", first_reason.text);
    OC_TRY(second);
    oc_log(OC_LOG_WARNING, "%s: the cpu back end rejected it, but the reference confirms it",
           self->audited.result.path);
    return OC_OK;
}

static oc_status run(audit *self, uint32_t member, const char *result_path,
                     oc_audit_totals *totals) {
    oc_audit_context *audited = &self->audited;
    const oc_search_plan *plan = &audited->job->plan;
    const oc_sizes *sizes = &plan->members[member].sizes;
    audited->templates = plan->members[member].bank.templates;
    audited->template_count = audited->searched_count =
        oc_job_templates(audited->job, member).count;
    audited->is_staged = plan->members[member].is_staged;
    OC_TRY(oc_check_result(result_path, &audited->result));
    const float false_alarm = plan->settings.false_alarm;
    audited->limits =
        (oc_search_limits){*sizes, oc_threshold_significance(false_alarm, sizes->bin_count),
                           oc_noise_thresholds(false_alarm, sizes->bin_count)};
    OC_TRY(check_claims(self, member));
    OC_TRY(oc_own_fault(choose_templates(self)));
    double largest_difference = 0;
    if (self->whole_count > 0)
        OC_TRY(recompute(self, member, &largest_difference));
    totals->largest_difference = fmax(totals->largest_difference, largest_difference);
    totals->recomputed_templates += self->request.sample_size;
    return OC_OK;
}

static oc_status run_and_free(audit *self, uint32_t member, const char *result_path,
                              oc_audit_totals *totals) {
    const oc_status status = run(self, member, result_path, totals);
    free(self->audited.result.part.template_peaks.items);
    free(self->audited.peaks.by_bin.items);
    free(self->indices);
    free(self->half_indices);
    free(self->claimed_templates);
    return status;
}

oc_status oc_audit(const oc_job *job, uint32_t member, const char *result_path,
                   oc_audit_request request, oc_audit_totals *totals) {
    request.sample_size = oc_min_u32(request.sample_size, oc_job_templates(job, member).count);
    audit self = {.audited.job = job, .request = request};
    return run_and_free(&self, member, result_path, totals);
}

oc_status oc_audit_rows(const oc_job *job, const char *result_path, oc_audit_request request,
                        const oc_candidates *disputed) {
    audit self = {.audited.job = job, .request = request, .disputed = disputed};
    return run_and_free(&self, 0, result_path, &(oc_audit_totals){0});
}
