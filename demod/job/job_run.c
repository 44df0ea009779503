#include "demod/job/job_run.h"

#include "wrappers/claim.h"
#include "wrappers/log.h"
#include "wrappers/memory.h"

#include <stdlib.h>

typedef struct {
    const oc_job *job;
    oc_host *host;
    uint32_t member;
    oc_task task;
    bool task_is_fresh; /* its series has not been handed to the engine yet */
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

static double fraction_at(const oc_checkpoint_scope *scope, uint32_t member,
                          const oc_search_state *state) {
    return (member + (double)state->templates_done / scope->template_count) / scope->member_count;
}

static oc_status poll_host(void *context) {
    job_run *run = context;
    const oc_checkpoint_scope *scope = &run->job->scope;
    const oc_search_state *state = &run->search.state;
    OC_TRY(keep(run, run->member, state, false));
    run->fraction_done = fmax(run->fraction_done, fraction_at(scope, run->member, state));
    const oc_progress progress = {run->member, scope->member_count, state->templates_done,
                                  scope->template_count, run->fraction_done};
    const oc_host_request request = run->host->poll(run->host, &progress);
    if (request == OC_HOST_CONTINUE)
        return OC_OK;
    OC_TRY(save(run, run->member, state));
    if (run->host->checkpoint_done)
        run->host->checkpoint_done(run->host);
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
    if (!run->task_is_fresh)
        OC_TRY(oc_job_read_task(run->job, run->member, &run->task));
    run->task_is_fresh = false;
    OC_TRY(search->engine->backend->load(search->engine, &run->task));
    return poll_host(run);
}

static oc_status write_witnesses(const job_run *run) {
    const oc_job *job = run->job;
    if (!job->witnesses)
        return OC_OK;
    const oc_witness_file file = oc_job_witness_file(job, run->member, run->search.state.witnesses);
    return oc_witness_file_write(job->request.witness_paths.items[run->member], &file);
}

static oc_status write_findings(const job_run *run, oc_findings findings) {
    const oc_job *job = run->job;
    oc_part part = oc_job_part(job, run->member, &run->task.sizes);
    part.findings = findings;
    const oc_options_text options = oc_job_request_describe(&job->request);
    oc_result result = {
        .credit = run->host->credit,
        .engine = run->search.engine,
        .settings = job->request.settings,
        .sizes = run->task.sizes,
        .options = options.text,
        .input_path = job->request.inputs.items[run->member],
        .bank_path = job->request.bank_path,
        .zaplist_path = job->request.zaplist_path,
        .search_hash = oc_job_result_hash(job, run->member),
        .part = oc_job_is_part(job) ? &part : NULL,
        .first_template_id = job->scope.first_template_id,
        .template_count = job->scope.template_count,
        .bank_count = job->bank.count,
    };
    OC_TRY(oc_rank_candidates(findings, &result.sizes, result.settings.false_alarm,
                              &result.candidates));
    const char *path = job->request.outputs.items[run->member];
    OC_TRY(oc_result_write(path, &result));
    if (run->host->result_done)
        run->host->result_done(run->host, path, &result);
    return OC_OK;
}

static oc_status write_result(const job_run *run) {
    oc_findings findings;
    OC_TRY(oc_list_findings(&run->search.state.toplist, run->job->bank.orbits, &findings));
    const oc_status status = write_findings(run, findings);
    free(findings.items);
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

static oc_status deliver(const job_run *run) {
    oc_status status = write_witnesses(run);
    if (status == OC_OK)
        status = write_result(run);
    if (status != OC_OK)
        return save_after_failure(run, status);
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
    OC_TRY(poll_host(run));
    OC_TRY(oc_job_read_task(run->job, run->member, &run->task));
    run->task_is_fresh = true;
    OC_TRY(oc_search_run(&run->search));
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

static oc_status resume(job_run *run) {
    const char *path = run->job->request.checkpoint_path;
    const oc_checkpoint_scope *scope = &run->job->scope;
    if (!path || !oc_file_exists(path))
        return OC_OK;
    const oc_status status = oc_checkpoint_read(path, scope, &run->saved_member, &run->saved_state);
    if (status == OC_ERROR_MEMORY || oc_system_failed_to_read())
        return status; /* the file may be good, and must not be written over */
    if (status != OC_OK)
        return start_afresh(path, status == OC_ERROR_IO);
    if (run->saved_member < scope->member_count)
        oc_log(OC_LOG_INFO, "Resuming workunit %u of %u after %u of %u templates",
               run->saved_member + 1, scope->member_count, run->saved_state.templates_done,
               scope->template_count);
    return OC_OK;
}

double oc_job_saved_fraction(const oc_job *job) {
    const char *path = job->request.checkpoint_path;
    uint32_t member = 0;
    oc_search_state state = {.witnesses = job->witnesses};
    if (!path || !oc_file_exists(path) ||
        oc_checkpoint_read(path, &job->scope, &member, &state) != OC_OK)
        return 0;
    oc_toplist_free(&state.toplist);
    return fraction_at(&job->scope, member, &state);
}

static bool member_is_finished(const job_run *run) {
    const oc_job_request *request = &run->job->request;
    const oc_witness_file expected = oc_job_witness_file(run->job, run->member, NULL);
    return run->member < run->saved_member &&
           oc_result_is_finished(request->outputs.items[run->member], expected.search_hash) &&
           (!run->job->witnesses ||
            oc_witness_file_read(request->witness_paths.items[run->member], &expected) == OC_OK);
}

/* One member's files at a time, since a bundle may have more than a process can keep open. */
static oc_status claim_and_run_member(job_run *run) {
    const oc_job_request *request = &run->job->request;
    oc_claim result = {0}, witnesses = {0};
    oc_status status = OC_OK;
    if (run->host->claims_outputs)
        status = oc_claim_take(request->outputs.items[run->member], &result);
    if (run->host->claims_outputs && run->job->witnesses && status == OC_OK)
        status = oc_claim_take(request->witness_paths.items[run->member], &witnesses);
    if (status == OC_OK && !member_is_finished(run))
        status = run_member(run);
    oc_claim_release(&witnesses);
    oc_claim_release(&result);
    return status;
}

oc_status oc_job_run(const oc_job *job, oc_engine *engine, oc_pacing pacing, oc_host *host) {
    job_run run = {.job = job, .host = host, .saved_state.witnesses = job->witnesses};
    run.task = (oc_task){.poll = poll_host, .poll_context = &run};
    run.search = (oc_search){
        .engine = engine,
        .task = &run.task,
        .orbits = job->bank.orbits + job->scope.first_template_id,
        .first_template_id = job->scope.first_template_id,
        .template_count = job->scope.template_count,
        .batch_size = pacing.batch_size,
        .check_interval_seconds = pacing.check_interval_seconds,
        .load = load,
        .report = report,
        .context = &run,
    };
    oc_status status = resume(&run);
    for (; run.member < job->scope.member_count && status == OC_OK; run.member++)
        status = claim_and_run_member(&run);
    oc_free_pages(run.task.series);
    oc_toplist_free(&run.search.state.toplist);
    oc_toplist_free(&run.saved_state.toplist);
    return status;
}
