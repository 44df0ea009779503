#include "boinc/slot.h"

#include "app/job/job_outputs.h"
#include "app/system/program.h"
#include "boinc/assignment.h"
#include "boinc/host.h"
#include "boinc/names.h"
#include "boinc/outcome.h"
#include "kernels/checks/self_test.h"
#include "kernels/cpu/cpu.h"
#include "wrappers/log.h"
#include "wrappers/os/clock.h"
#include "wrappers/process/startup.h"

#include <stdlib.h>

/* The client gives up after 100 tries, so a GPU may be away for 16 hours. It keeps 255 characters
 * of the reason. */
enum { RETRY_SECONDS = 600, REASON_BYTES = 256 };

typedef struct {
    const char *program_path;
    oc_job_request request;

    oc_pacing pacing;
    oc_boinc_slot slot;
    char *paths;
    oc_job job; /* outlives the watcher, which may save its witnesses */
    const oc_backend *backend;
    oc_checkpoint_snapshot snapshot;
    oc_watcher watcher;
} boinc_task;

static oc_status open_assigned_engine(boinc_task *task, oc_engine **engine) {
    oc_engine_request request = task->request.search.engine;
    const oc_backend *backend;
    OC_TRY(
        oc_assigned_backend(&task->slot.gpu, request.backend_name, task->program_path, &backend));
    task->backend = backend;
    request.backend_name = backend->name;
    oc_device_list list;
    OC_TRY(backend->list_devices(&list));
    OC_TRY(oc_assigned_device(&task->slot.gpu, backend, &list, &request.options.device));
    OC_TRY(oc_open_engine(&request, engine));
    oc_log_engine(*engine);
    return OC_OK;
}

/* A GPU tests itself as it loads a workunit, wherever it runs. */
static oc_status test_cpu(oc_engine *engine, const oc_method *method) {
    if (engine->backend != &oc_cpu_backend)
        return OC_OK;
    OC_TRY(oc_self_test(engine, method, true, (oc_poller){0}));
    oc_log(OC_LOG_INFO, "Self-test passed");
    return OC_OK;
}

static oc_status search(boinc_task *task, const oc_job *job) {
    oc_boinc_host host;
    oc_boinc_host_start(&host, &task->slot, job, &task->watcher);
    oc_engine *engine = NULL;
    oc_status status = open_assigned_engine(task, &engine);
    if (status == OC_OK)
        status = test_cpu(engine, job->plan.members->settings.method);
    if (status == OC_OK)
        status = oc_job_run(job, engine, task->pacing, &host.host);
    oc_engine_close(engine);
    return status;
}

/* The checkpoint stays, in case the client starts a finished task again. */
static oc_status run(boinc_task *task) {
    if (!task->request.checkpoint_path)
        task->request.checkpoint_path = "orbitcomb.checkpoint";
    OC_TRY(oc_resolve_names(&task->request, &task->paths));
    task->snapshot.path = task->request.checkpoint_path;
    OC_TRY(oc_job_check_outputs(&task->request));
    OC_TRY(oc_job_open(&task->request, &task->job));
    return search(task, &task->job);
}

/* For compiled kernels: ours, and those of drivers that heed the same variable. The client's
 * account may have no home, and a slot is emptied after each task. */
static void place_caches(const oc_boinc_slot *slot) {
    char folder[512];
    snprintf(folder, sizeof folder, "%s/cache", slot->project_folder);
    oc_set_environment("XDG_CACHE_HOME", folder);
}

static void log_start(const oc_boinc_slot *slot) {
    oc_log(OC_LOG_INFO, "Orbitcomb %s started at %s under BOINC %s", OC_VERSION, oc_date_now().text,
           slot->client_version);
    if (slot->gpu.number >= 0)
        oc_log(OC_LOG_INFO, "Assigned %s GPU %d (OpenCL index %d)", slot->gpu.vendor,
               slot->gpu.number, slot->gpu.opencl_index);
}

static void postpone(const oc_boinc_gpu *gpu) {
    char reason[REASON_BYTES];
    if (gpu->number >= 0)
        oc_set_error_message("%s GPU %d: %s", gpu->vendor, gpu->number, oc_error_message());
    snprintf(reason, sizeof reason, "Waiting for %.240s", oc_error_message());
    oc_make_printable(reason);
    oc_log(OC_LOG_WARNING, "%s; trying again in %d s", oc_error_message(), RETRY_SECONDS);
    oc_boinc_postpone(RETRY_SECONDS, reason);
}

oc_status oc_run_in_slot(const char *program_path, oc_job_request request, oc_pacing pacing) {
    boinc_task task = {program_path, request, pacing, .snapshot.lock = OC_FREE_LOCK};
    OC_TRY(oc_boinc_load(&task.slot));
    place_caches(&task.slot);
    OC_TRY(oc_watcher_start(&task.watcher, &task.snapshot, task.slot.gpu.number >= 0));
    log_start(&task.slot);
    const oc_status status = run(&task);
    oc_watcher_stop(&task.watcher);
    oc_toplist_free(&task.snapshot.state.toplist);
    oc_job_close(&task.job);
    free(task.paths);

    const oc_outcome outcome = oc_outcome_of(status, task.backend);
    if (outcome.is_temporary)
        postpone(&task.slot.gpu);
    oc_log_exit(status);
    oc_boinc_finish(outcome.exit_code);
    return status;
}
