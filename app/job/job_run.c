#include "app/job/job_run.h"

#include "app/system/output_lock.h"
#include "demod/candidates/ties.h"
#include "demod/methods/methods.h"
#include "library/candidate_table.h"
#include "library/planned_engine.h"
#include "library/series_remarks.h"
#include "wrappers/log.h"

#include <stdlib.h>

typedef struct {
    const oc_job *job;
    oc_host *host;
    oc_engine *engine;
    oc_planned_engine planned; /* for the member in hand */
    uint32_t member;
    uint64_t earlier_template_count; /* of the members before it */
    oc_remarked_series remarked;
    oc_trials_cache trials;
    oc_search search;
    double fraction_done;

    /* Where the checkpoint was. */
    uint32_t saved_member;
    oc_search_state saved_state;
} job_run;

static oc_status keep(const job_run *run, uint32_t member, const oc_search_state *state,
                      bool must_write) {
    const char *path = run->job->request.checkpoint_path;
    if (!path || member < run->saved_member) /* a lost result is redone: keep the later work */
        return OC_OK;
    if (run->host->keep)
        return run->host->keep(run->host, member, state, must_write);
    return must_write ? oc_checkpoint_write(path, &run->job->scope, member, state) : OC_OK;
}

static oc_status save(const job_run *run, uint32_t member, const oc_search_state *state) {
    return keep(run, member, state, true);
}

static uint64_t templates_before(const oc_job *job, uint32_t member) {
    uint64_t count = 0;
    for (uint32_t earlier = 0; earlier < member; earlier++)
        count += oc_job_templates(job, earlier).count;
    return count;
}

static double fraction_at(const oc_job *job, uint64_t earlier_count, const oc_search_state *state) {
    return (double)(earlier_count + state->templates_done) / (double)job->total_template_count;
}

static oc_status poll_host(void *context) {
    job_run *run = context;
    const oc_job *job = run->job;
    const oc_search_state *state = &run->search.state;
    const oc_search_state *trusted = oc_search_trusted_state(&run->search);
    OC_TRY(keep(run, run->member, trusted, false));
    run->fraction_done =
        fmax(run->fraction_done, fraction_at(job, run->earlier_template_count, state));
    const oc_progress progress = {run->member,
                                  job->scope.member_count,
                                  state->templates_done,
                                  run->search.template_count,
                                  job->total_template_count,
                                  run->fraction_done};
    const oc_host_request request = run->host->poll(run->host, &progress);
    if (request == OC_HOST_CONTINUE)
        return OC_OK;
    const oc_status checked = oc_search_check(&run->search); /* brings `trusted` up to date */
    OC_TRY(save(run, run->member, trusted));
    if (run->host->checkpoint_done)
        run->host->checkpoint_done(run->host);
    OC_TRY(checked);
    if (request == OC_HOST_CHECKPOINT)
        return OC_OK;
    const char *path = run->job->request.checkpoint_path;
    if (path && !oc_is_stream(path))
        return OC_FAIL(OC_STOPPED, "stopped; the same command resumes from %s", path);
    return OC_FAIL(OC_STOPPED, "stopped; with -c FILE a run can be resumed");
}

static oc_status report(oc_search *search, bool rolled_back) {
    job_run *run = search->context;
    return rolled_back ? save(run, run->member, &search->state) : poll_host(run);
}

static oc_status load(oc_search *search) {
    job_run *run = search->context;
    OC_TRY(oc_load_and_remark(&run->job->plan, run->member, (oc_poller){poll_host, run},
                              search->engine, &run->remarked));
    return poll_host(run);
}

static oc_status write_witnesses(const job_run *run) {
    const oc_job *job = run->job;
    if (!job->witnesses)
        return OC_OK;
    const oc_witness_file file = oc_job_witness_file(job, run->member, run->search.state.witnesses);
    return oc_witness_file_write(job->request.witness_paths.items[run->member], &file);
}

static oc_status tabulate(job_run *run, oc_template_peaks peaks, oc_row_list *rows,
                          oc_data_table **table) {
    const oc_job *job = run->job;
    const oc_planned_series *series = &job->plan.members[run->member];
    const oc_bank searched = oc_job_templates(job, run->member);
    OC_TRY(oc_new_table_rows(rows));
    if (job->request.table_paths.count == 0) /* a host shows only the best */
        rows->capacity = OC_MAX_CANDIDATES;
    OC_TRY(oc_list_rows(peaks, &series->sizes, job->plan.settings.false_alarm, rows));
    if (rows->count > 0)
        OC_TRY(oc_count_planned_trials(series, &searched, &run->trials));

    return oc_tabulate_search(rows, series, &run->trials.trials, run->engine, table);
}

/* The table is NULL if nobody wants one, or if only the host did and it could not be made. */
static oc_status make_table(job_run *run, oc_template_peaks peaks, oc_data_table **table) {
    const oc_text_list paths = run->job->request.table_paths;
    if (paths.count == 0 && !run->host->wants_table)
        return OC_OK;
    oc_row_list rows = {0};
    const oc_status status = tabulate(run, peaks, &rows, table);
    free(rows.rows);
    if (paths.count > 0 || status == OC_OK || status == OC_STOPPED)
        return status;
    oc_log(OC_LOG_WARNING, "the candidates are not shown: %s", oc_error_message());
    oc_data_table_free(*table);
    *table = NULL;
    return OC_OK;
}

static oc_status write_peaks(const job_run *run, oc_template_peaks peaks,
                             const oc_data_table *table) {
    const oc_job *job = run->job;
    const oc_search_plan *plan = &job->plan;
    const oc_planned_series *series = &plan->members[run->member];
    oc_part part = oc_job_part(job, run->member);
    part.template_peaks = peaks;
    const oc_options_line options = oc_planned_options(plan, run->member);
    oc_result result = {
        .credit = run->host->credit,
        .engine = run->engine,
        .format = oc_result_format_for(series->settings.method, part.template_columns),
        .settings = series->settings,
        .sizes = part.sizes,
        .options = options.text,
        .input_path = job->request.inputs.items[run->member],
        .bank_path = plan->request.bank_path,
        .zaplist_path = series->zaplist_path,
        .search_hash = oc_job_result_hash(job, run->member),
        .part = oc_job_is_part(job) ? &part : NULL,
        .first_template_id = job->scope.first_template_id,
        .template_count = part.template_count,
        .bank_count = series->bank.count,
        .remarks = run->remarked.remarks,
    };
    OC_TRY(oc_rank_candidates(peaks, &result.sizes, result.settings.false_alarm,
                              oc_threads_of(&plan->request.engine), &result.candidates));
    const char *path = job->request.outputs.items[run->member];
    result.overflow = oc_find_overflow(peaks, &result.sizes, result.template_count,
                                       result.candidates.rows, result.candidates.count);
    OC_TRY(oc_result_write(path, &result));
    oc_log_overflow(path, &result.sizes, result.overflow);
    /* The table follows its result, so that an older one is known to be another search's. */
    if (job->request.table_paths.count > 0)
        OC_TRY(oc_data_table_write_csv(job->request.table_paths.items[run->member], table));
    if (run->host->result_done)
        run->host->result_done(run->host, path, &result, table);
    return OC_OK;
}

/* The result follows the witnesses, since it says that the workunit is finished. */
static oc_status write_result(job_run *run) {
    oc_template_peaks peaks = {0};
    oc_data_table *table = NULL;
    oc_status status = oc_list_planned_peaks(&run->planned, &run->job->plan.members[run->member],
                                             &run->search, &peaks);
    if (status == OC_OK)
        status = make_table(run, peaks, &table);
    if (status == OC_OK)
        status = write_peaks(run, peaks, table);
    oc_data_table_free(table);
    free(peaks.items);
    return status;
}

/* The search is over, so a failure must not cost its work. */
static oc_status save_after_failure(const job_run *run, oc_status status) {
    char cause[1024];
    snprintf(cause, sizeof cause, "%s", oc_error_message());
    const char *path = run->job->request.checkpoint_path;
    if (path && !oc_is_stream(path) && save(run, run->member, &run->search.state) == OC_OK)
        return OC_FAIL(status, "%s; the same command resumes from %s", cause, path);
    return OC_FAIL(status, "%s", cause);
}

static oc_status deliver(job_run *run) {
    oc_status status = write_witnesses(run);
    if (status == OC_OK)
        status = write_result(run);
    if (status != OC_OK)
        return status == OC_STOPPED ? status : save_after_failure(run, status);
    status = save(run, run->member + 1, &(oc_search_state){0});
    /* After the last result nothing depends on the checkpoint. */
    return run->member + 1 < run->job->scope.member_count ? status : OC_OK;
}

static oc_search_state fresh_state(const oc_job *job) {
    if (!job->witnesses)
        return (oc_search_state){0};
    oc_witness *second_room = job->witnesses + job->scope.template_count;
    /* An empty band computes none, and must not inherit another workunit's. */
    memset(second_room, 0, job->scope.template_count * sizeof *second_room);
    return (oc_search_state){.witnesses = second_room};
}

static oc_status run_member(job_run *run) {
    const oc_search_state start =
        run->member == run->saved_member ? run->saved_state : fresh_state(run->job);
    OC_TRY(oc_search_state_copy(&run->search.state, &start));
    const oc_bank searched = oc_job_templates(run->job, run->member);
    run->search.templates = searched.templates;
    run->search.template_count = searched.count;
    run->earlier_template_count = templates_before(run->job, run->member);
    OC_TRY(oc_open_planned_engine(&run->job->plan, run->member, run->engine, &run->planned));
    run->search.engine = run->planned.driven;
    OC_TRY(poll_host(run));
    run->remarked = (oc_remarked_series){0};
    run->search.sizes = &run->job->plan.members[run->member].sizes;
    OC_TRY(oc_search_run(&run->search));
    /* Nothing was loaded if the checkpoint had every template, or if no frequency is searched. */
    if (!run->remarked.is_known)
        OC_TRY(load(&run->search));
    return deliver(run);
}

/* A damaged checkpoint is worth nothing, but another job's may hold hours of work. */
static oc_status start_afresh(const char *path, bool is_damaged) {
    char new_path[OC_DRAFT_PATH_BYTES];
    if (is_damaged) {
        oc_log(OC_LOG_WARNING, "%s; starting afresh", oc_error_message());
        return OC_OK;
    }
    OC_TRY(oc_set_file_aside(path, new_path));
    oc_log(OC_LOG_WARNING, "%s; starting afresh, and keeping that file as %s", oc_error_message(),
           new_path);
    return OC_OK;
}

/* The scope knows only the longest stretch of any member. */
static oc_status read_checkpoint(const oc_job *job, uint32_t *member, oc_search_state *state) {
    uint32_t found_member;
    oc_search_state found = {.witnesses = state->witnesses};
    OC_TRY(oc_checkpoint_read(job->request.checkpoint_path, &job->scope, &found_member, &found));
    if (found.templates_done >
        (found_member < job->scope.member_count ? oc_job_templates(job, found_member).count : 0)) {
        oc_toplist_free(&found.toplist);
        return OC_FAIL(OC_ERROR_DAMAGED, "%s: the checkpoint is damaged",
                       job->request.checkpoint_path);
    }
    *member = found_member;
    *state = found;
    return OC_OK;
}

static oc_status resume(job_run *run) {
    const char *path = run->job->request.checkpoint_path;
    const oc_checkpoint_scope *scope = &run->job->scope;
    if (!path || !oc_file_exists(path))
        return OC_OK;
    const oc_status status = read_checkpoint(run->job, &run->saved_member, &run->saved_state);
    if (status == OC_ERROR_MEMORY || status == OC_ERROR_IO)
        return status; /* the file may be good, and must not be written over */
    if (status != OC_OK)
        return start_afresh(path, status == OC_ERROR_DAMAGED);
    if (run->saved_member < scope->member_count)
        oc_log(OC_LOG_INFO, "Resuming workunit %u of %u after %u of %u templates",
               run->saved_member + 1, scope->member_count, run->saved_state.templates_done,
               oc_job_templates(run->job, run->saved_member).count);
    return OC_OK;
}

/* Whether some member would get a later revision if no stored file decided it. */
static bool is_held_back(const oc_job *job) {
    for (const oc_planned_series *member = job->plan.members;
         member < job->plan.members + job->plan.member_count; member++)
        if (member->observation.format != OC_FORMAT_WORKUNIT &&
            oc_revision_of(member->settings.method, 0) != member->settings.method)
            return true;
    return false;
}

oc_status oc_job_open_to_resume(const oc_job_request *request, oc_job *job) {
    if (request->search.revision || !oc_checkpoint_lacks_long_sums(request->checkpoint_path))
        return oc_job_open(request, job);
    oc_job_request as_stored = *request;
    as_stored.search.default_revision = 1;
    OC_TRY(oc_job_open(&as_stored, job));
    if (!is_held_back(job))
        return OC_OK;
    uint32_t member;
    oc_search_state state = {.witnesses = job->witnesses};
    if (read_checkpoint(job, &member, &state) != OC_OK) {
        oc_job_close(job);
        return oc_job_open(request, job);
    }
    oc_toplist_free(&state.toplist);
    oc_log(OC_LOG_WARNING,
           "%s: revision 1 of the method began this search, and so finishes it; remove "
           "the checkpoint to start again with the latest",
           request->checkpoint_path);
    return OC_OK;
}

double oc_job_saved_fraction(const oc_job *job) {
    const char *path = job->request.checkpoint_path;
    uint32_t member = 0;
    oc_search_state state = {.witnesses = job->witnesses};
    if (!path || !oc_file_exists(path) || read_checkpoint(job, &member, &state) != OC_OK)
        return 0;
    oc_toplist_free(&state.toplist);
    return fraction_at(job, templates_before(job, member), &state);
}

static bool member_is_finished(const job_run *run) {
    const oc_job_request *request = &run->job->request;
    const oc_witness_file expected = oc_job_witness_file(run->job, run->member, NULL);
    /* What went into a pipe cannot be read back. */
    return run->member < run->saved_member && !oc_is_stream(request->outputs.items[run->member]) &&
           oc_result_is_finished(request->outputs.items[run->member], expected.search_hash) &&
           (request->table_paths.count == 0 ||
            oc_file_is_as_new(request->table_paths.items[run->member],
                              request->outputs.items[run->member])) &&
           (!run->job->witnesses ||
            (!oc_is_stream(request->witness_paths.items[run->member]) &&
             oc_witness_file_read(request->witness_paths.items[run->member], &expected) == OC_OK));
}

/* One member's files at a time, since a bundle may have more than a process can keep open. */
static oc_status lock_and_run_member(job_run *run) {
    const oc_job_request *request = &run->job->request;
    const oc_text_list lists[] = {request->outputs, request->witness_paths, request->table_paths};
    oc_output_lock locks[OC_COUNT_OF(lists)] = {{0}};
    oc_status status = OC_OK;
    for (size_t index = 0; index < OC_COUNT_OF(lists) && status == OC_OK; index++)
        if (run->host->locks_outputs && lists[index].count > 0)
            status = oc_output_lock_take(lists[index].items[run->member], &locks[index]);
    if (status == OC_OK && !member_is_finished(run))
        status = run_member(run);
    oc_close_planned_engine(&run->planned);
    for (size_t index = OC_COUNT_OF(lists); index-- > 0;)
        oc_output_lock_release(&locks[index]);
    return status;
}

oc_status oc_job_run(const oc_job *job, oc_engine *engine, oc_pacing pacing, oc_host *host) {
    job_run run = {
        .job = job, .host = host, .engine = engine, .saved_state.witnesses = job->witnesses};
    run.search = (oc_search){
        .false_alarm = job->plan.settings.false_alarm,
        .first_template_id = job->scope.first_template_id,
        /* The batches of a search in stages are its rounds, whose length is part of the method. */
        .batch_size = job->plan.request.is_staged ? 0 : pacing.batch_size,
        .check_interval_seconds = pacing.check_interval_seconds,
        .load = load,
        .report = report,
        .context = &run,
    };
    oc_status status = resume(&run);
    for (; run.member < job->scope.member_count && status == OC_OK; run.member++)
        status = lock_and_run_member(&run);

    oc_toplist_free(&run.search.state.toplist);
    oc_toplist_free(&run.saved_state.toplist);
    return status;
}
