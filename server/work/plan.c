#include "server/work/plan.h"

#include "demod/integers.h"
#include "demod/staged/staging.h"
#include "formats/series/workunit.h"
#include "server/work/needs.h"
#include "wrappers/hash.h"

#include <inttypes.h>

typedef struct {
    oc_database *database;
    const oc_order *order;
    const oc_pending_inputs *pending;
    const oc_pending_input *input;
    int64_t search_id;
    oc_record job; /* that is being filled */
    const char *suffixes[OC_MAX_BUNDLE];
    uint64_t job_hash;
    double job_operations;
    oc_template_range ranges[OC_MAX_PARTS]; /* of this search, that need a job */
    uint32_t range_count;
} planner;

/* The name is short because the server passes all of a job's outputs in one limited command. Each
 * job has its own copies of its workunits, since BOINC deletes them when the job ends. */
static oc_status finish_job(planner *plan) {
    oc_record *job = &plan->job;
    if (job->member_count == 0)
        return OC_OK;
    snprintf(job->name, sizeof job->name, "oc_%016" PRIx64, plan->job_hash);
    for (uint32_t index = 0; index < job->member_count; index++)
        snprintf(job->members[index].input, OC_STAGED_NAME_BYTES, "oc_%016" PRIx64 "_%u%s",
                 plan->job_hash, index, plan->suffixes[index]);
    OC_TRY(oc_record_write(plan->database, job, plan->job_operations));
    job->member_count = 0;
    plan->job_hash = 0;
    plan->job_operations = 0;
    return OC_OK;
}

static oc_status add_member(planner *plan, oc_template_range range) {
    oc_record *job = &plan->job;
    if (range.count > 0)
        OC_TRY(finish_job(plan));
    int64_t earlier_jobs; /* so that a second attempt has another name */
    OC_TRY(oc_sql_integer(plan->database, "SELECT count(*) FROM members WHERE search_id = ?",
                          OC_VALUES(OC_INTEGER(plan->search_id)), &earlier_jobs));
    const int64_t numbers[] = {range.first_id, range.count, earlier_jobs};
    plan->job_hash = oc_hash(oc_hash(plan->job_hash, numbers, sizeof numbers), plan->input->hash,
                             sizeof plan->input->hash);
    job->range = range;
    plan->job_operations += oc_search_operations(
        plan->input->sizes.fft_length, range.count ? range.count : plan->pending->bank_count);
    plan->suffixes[job->member_count] =
        oc_workunit_bits_by_name(plan->input->path) == 4 ? ".bin4" : ".binary";
    job->members[job->member_count++].search_id = plan->search_id;
    const bool is_full = range.count > 0 || job->member_count == plan->order->bundle_size;
    return is_full ? finish_job(plan) : OC_OK;
}

/* A barycentric start depends a little on the trial DM, so it need only be near. */
static oc_status find_beam(oc_database *database, const oc_observation *seen, int64_t *id) {
    const double half_duration_days = seen->sample_count * seen->sample_us * 1e-6 / 86400 / 2;
    const oc_value *beam =
        OC_VALUES(OC_TEXT(seen->source), OC_REAL(seen->start_mjd_day + seen->start_day_fraction),
                  OC_REAL(seen->right_ascension_hhmmss), OC_REAL(seen->declination_ddmmss),
                  OC_REAL(seen->centre_mhz), OC_REAL(half_duration_days));
    OC_TRY(oc_sql_integer(database,
                          "SELECT min(id) FROM beams WHERE source = ?1 AND "
                          "start_mjd BETWEEN ?2 - ?6 AND ?2 + ?6 AND right_ascension_hhmmss IS ?3 "
                          "AND declination_ddmmss IS ?4 AND centre_mhz IS ?5",
                          beam, id));
    if (*id)
        return OC_OK;
    return oc_sql_integer(database, "INSERT INTO beams VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id",
                          beam, id);
}

/* Of a known search it notes only where the file now is. */
static oc_status store_search(planner *plan) {
    const oc_pending_input *input = plan->input;
    const oc_sizes *sizes = &input->sizes;
    int64_t beam_id;
    OC_TRY(find_beam(plan->database, &input->observation, &beam_id));
    return oc_sql_integer(
        plan->database,
        "INSERT INTO searches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?9, ?10, ?11, ?12, NULL) "
        "ON CONFLICT (hash) DO UPDATE SET recipe = ?9, path = ?10, file_bytes = ?11, "
        "file_changed_ns = ?12 RETURNING id",
        OC_VALUES(OC_TEXT(input->hash), OC_INTEGER(beam_id),
                  OC_REAL(input->observation.dm_pc_per_cm3), OC_TEXT(oc_base_name(input->path)),
                  OC_TEXT(sizes->method->full_name),
                  OC_REAL(sizes->sample_count * sizes->sample_us * 1e-6),
                  OC_INTEGER(sizes->fft_length), OC_INTEGER(plan->pending->bank_count),
                  OC_TEXT(plan->pending->recipe), OC_TEXT(input->path),
                  OC_INTEGER(input->stamp.bytes), OC_INTEGER(input->stamp.changed_ns)),
        &plan->search_id);
}

/* The parts differ by at most one template, so that none is a stub. */
static oc_status split_bank(planner *plan) {
    const uint64_t bank_count = plan->pending->bank_count;
    const uint32_t most = plan->order->part_templates;
    const uint32_t count = most ? oc_divide_up(plan->pending->bank_count, most) : 1;
    if (count > OC_MAX_PARTS)
        return OC_FAIL(OC_ERROR_VALUE, "--split %u makes %u parts, but the limit is %d", most,
                       count, OC_MAX_PARTS);
    if (plan->order->search.is_staged && count > 1 && bank_count / count < OC_LEAST_STAGED_PART)
        return OC_FAIL(OC_ERROR_VALUE,
                       "the parts would have %u templates, but with --staged they need at least %d",
                       (uint32_t)(bank_count / count), OC_LEAST_STAGED_PART);
    plan->range_count = count;
    for (uint32_t part = 0; part < count; part++) {
        const uint32_t first_id = (uint32_t)(bank_count * part / count);
        const uint32_t end_id = (uint32_t)(bank_count * (part + 1) / count);
        plan->ranges[part] = (oc_template_range){first_id, count > 1 ? end_id - first_id : 0};
    }
    return OC_OK;
}

static oc_status take_range(const oc_value *cells, unsigned count, void *context) {
    (void)count;
    planner *plan = context;
    if (plan->range_count < OC_MAX_PARTS)
        plan->ranges[plan->range_count++] =
            (oc_template_range){(uint32_t)cells[0].integer, (uint32_t)cells[1].integer};
    return OC_OK;
}

static bool is_in_open_bundle(const planner *plan) {
    for (uint32_t index = 0; index < plan->job.member_count; index++)
        if (plan->job.members[index].search_id == plan->search_id)
            return true;
    return false;
}

static oc_status plan_search(planner *plan) {
    OC_TRY(store_search(plan));
    if (is_in_open_bundle(plan)) /* a copy under another name */
        return OC_OK;
    const oc_value *search = OC_VALUES(OC_INTEGER(plan->search_id));
    int64_t has_jobs;
    OC_TRY(oc_sql_integer(plan->database, "SELECT 1 FROM members WHERE search_id = ? LIMIT 1",
                          search, &has_jobs));
    plan->range_count = 0;
    if (!has_jobs)
        OC_TRY(split_bank(plan));
    else if (plan->order->retries_failed)
        OC_TRY(oc_sql_rows(plan->database, OC_FAILED_RANGES("?"), search, take_range, plan));
    for (uint32_t index = 0; index < plan->range_count; index++)
        OC_TRY(add_member(plan, plan->ranges[index]));
    return OC_OK;
}

oc_status oc_plan_jobs(oc_database *database, const oc_order *order,
                       const oc_pending_inputs *pending) {
    planner plan = {.database = database, .order = order, .pending = pending};
    plan.job.policy = order->policy;
    if (!pending->uses_zaplist)
        plan.job.policy.zaplist[0] = 0;
    for (uint32_t index = 0; index < pending->input_count; index++) {
        plan.input = &pending->inputs[index];
        OC_TRY(plan_search(&plan));
    }
    return finish_job(&plan);
}
