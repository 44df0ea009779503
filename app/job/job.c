#include "app/job/job.h"

#include "demod/integers.h"
#include "demod/method.h"
#include "formats/results/template_columns.h"
#include "wrappers/hash.h"
#include "wrappers/little_endian.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

bool oc_job_is_part(const oc_job *job) {
    return job->request.first_template_id > 0 || job->request.template_count > 0;
}

oc_bank oc_job_templates(const oc_job *job, uint32_t member) {
    const oc_bank *bank = &job->plan.members[member].bank;
    const uint32_t first = job->request.first_template_id, wanted = job->request.template_count,
                   left = bank->count - first;
    return (oc_bank){bank->templates + first, wanted ? oc_min_u32(wanted, left) : left};
}

oc_part oc_job_part(const oc_job *job, uint32_t member) {
    const oc_planned_series *series = &job->plan.members[member];
    return (oc_part){series->search_hash,
                     job->scope.first_template_id,
                     oc_job_templates(job, member).count,
                     series->bank.count,
                     series->settings,
                     series->sizes,
                     oc_columns_for_bank(&series->bank)};
}

static uint64_t hash_with_range(const oc_job *job, uint32_t template_count, uint64_t hash) {
    const uint32_t range[] = {job->scope.first_template_id, template_count};
    return oc_job_is_part(job) ? oc_hash(hash, range, sizeof range) : hash;
}

uint64_t oc_job_result_hash(const oc_job *job, uint32_t member) {
    return hash_with_range(job, oc_job_templates(job, member).count,
                           job->plan.members[member].search_hash);
}

oc_witness_file oc_job_witness_file(const oc_job *job, uint32_t member, oc_witness *witnesses) {
    return (oc_witness_file){oc_job_result_hash(job, member), job->scope.first_template_id,
                             oc_job_templates(job, member).count, witnesses};
}

static void serialise_search_hash(const void *members, size_t index, uint8_t *record) {
    OC_PUT(record, ((const oc_planned_series *)members)[index].search_hash);
}

static oc_status set_scope(oc_job *job) {
    const oc_job_request *request = &job->request;
    job->scope = (oc_checkpoint_scope){.member_count = request->inputs.count,
                                       .first_template_id = request->first_template_id};
    for (uint32_t member = 0; member < job->scope.member_count; member++) {
        const uint32_t bank_count = job->plan.members[member].bank.count;
        if (request->first_template_id >= bank_count)
            return OC_FAIL(OC_ERROR_VALUE,
                           "%s: --start-template-id is %u, but its templates are 0 to %u",
                           request->search.bank_path ? request->search.bank_path : "the bank",
                           request->first_template_id, bank_count - 1);
        const uint32_t count = oc_job_templates(job, member).count;
        job->scope.template_count = oc_max_u32(job->scope.template_count, count);
        job->total_template_count += count;
        job->scope.has_long_sums |=
            job->plan.members[member].settings.method->level_count > OC_SHORT_LEVELS;
    }
    /* A checkpoint without witnesses cannot continue a run with them. */
    const bool has_witnesses = request->witness_paths.count > 0;
    job->scope.job_hash =
        hash_with_range(job, job->scope.template_count,
                        oc_hash_records(has_witnesses, job->plan.members, job->plan.member_count,
                                        sizeof(uint64_t), serialise_search_hash));
    if (has_witnesses)
        OC_NEW(job->witnesses, 2 * (size_t)job->scope.template_count);
    return OC_OK;
}

oc_status oc_job_open(const oc_job_request *request, oc_job *job) {
    *job = (oc_job){.request = *request};
    if (request->inputs.count == 0)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "no input: name a workunit or time series with -i; see --help");
    if (request->search.is_staged && request->template_count >= 1 &&
        request->template_count < OC_LEAST_STAGED_PART)
        return OC_FAIL(OC_ERROR_VALUE, "with --staged, --no-of-templates must be at least %d",
                       OC_LEAST_STAGED_PART);
    OC_TRY(oc_plan_for_files(&request->search, request->inputs, (oc_poller){0}, &job->plan));
    return set_scope(job);
}

void oc_job_close(oc_job *job) {
    oc_search_plan_close(&job->plan);
    free(job->witnesses);
}
