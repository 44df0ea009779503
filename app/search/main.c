/* orbitcomb: the search. */
#include "app/job/job_outputs.h"
#include "app/job/job_run.h"
#include "app/job/search_options.h"
#include "app/search/devices.h"
#include "app/search/standalone.h"
#include "app/search/start.h"
#include "app/system/output_lock.h"
#include "app/system/program.h"
#include "boinc/slot.h"
#include "wrappers/log.h"
#include "wrappers/process/startup.h"
#include "wrappers/process/terminal.h"

#include <stdlib.h>

typedef struct {
    oc_job_request job;

    oc_pacing pacing;
    double checkpoint_interval_seconds;
    const char *program_path;
    bool list_devices, self_test, debug, in_slot;
} command_line;

static oc_status parse(int argc, char **argv, command_line *line, bool *answered) {
    *line = (command_line){.job.search = oc_default_request,
                           .pacing.check_interval_seconds = oc_check_interval_seconds,
                           .checkpoint_interval_seconds = 60,
                           .program_path = argv[0],
                           .in_slot = oc_in_boinc_slot()};
    oc_request *search = &line->job.search;
    if (line->in_slot) /* the client has set aside one core, unless it passes --nthreads */
        search->engine.options.thread_count = 1;
    const oc_option own_options[] = {
        {0, "checkpoint-interval", "TIME", "time between checkpoints; 0 is every batch (60)",
         .duration_s = &line->checkpoint_interval_seconds, .most = 1e9},
        {0, "batch-size", "N", "templates in a batch (from the measured speed)",
         .count = &line->pacing.batch_size, .least = 1, .most = OC_MAX_TEMPLATES},
        {0, "list-devices", .help = "list back ends and devices", .flag = &line->list_devices},
        {0, "self-test", .help = "check every device against the CPU", .flag = &line->self_test},
        {'z', "debug", .help = "say more on standard error", .flag = &line->debug},
        {0},
    };
    const oc_option_group groups[] = {oc_file_options(&line->job),   oc_search_options(search),
                                      oc_binary_options(search),     oc_staged_options(search),
                                      oc_result_options(&line->job), oc_device_options(search)};
    const oc_command command = {
        .usage = "Usage: orbitcomb -i INPUT -o RESULT [--pb-min TIME | --acc-max A | -t BANK] "
                 "[options]\n\n"
                 "Searches a radio time series for pulsars in binary orbits.\n"
                 "orbitcomb-tool has the commands that make banks, and that report on results.",
        .tables = {groups[0].options, groups[1].options, groups[2].options, groups[3].options,
                   groups[4].options, groups[5].options, own_options},
    };
    return oc_parse_arguments(&command, argc, argv, answered);
}

/* The host already catches Ctrl-C, which therefore leaves no lock file behind. */
static oc_status run_locked(const oc_job *job, oc_engine *engine, oc_pacing pacing, oc_host *host) {
    const char *checkpoint_path = job->request.checkpoint_path;
    oc_output_lock lock;
    OC_TRY(oc_output_lock_take(checkpoint_path, &lock));
    const oc_status status = oc_job_run(job, engine, pacing, host);
    if (status == OC_OK && checkpoint_path)
        oc_remove_file(checkpoint_path);
    oc_output_lock_release(&lock);
    return status;
}

static oc_status search(const command_line *line, const oc_job *job, oc_head_start *ahead) {
    oc_engine *engine;
    OC_TRY(oc_start_engine(&job->plan, ahead, &engine));
    oc_log_engine(engine);
    oc_standalone_host standalone =
        oc_standalone_host_start(job, line->checkpoint_interval_seconds);
    const oc_status status = run_locked(job, engine, line->pacing, &standalone.host);
    oc_standalone_host_finish(&standalone);
    oc_engine_close(engine);
    return status;
}

/* Beside the first result that is a file, or NULL. */
static const char *default_checkpoint(oc_text_list outputs, char path[OC_DRAFT_PATH_BYTES]) {
    char result[OC_PATH_BYTES];
    for (uint32_t member = 0; member < outputs.count; member++) {
        if (!oc_is_stream(outputs.items[member]) &&
            oc_resolve_path(outputs.items[member], result)) {
            snprintf(path, OC_DRAFT_PATH_BYTES, "%s.checkpoint", result);
            return path;
        }
    }
    return NULL;
}

static oc_status run_standalone(const command_line *line) {
    oc_job_request request = line->job;
    char default_path[OC_DRAFT_PATH_BYTES];
    if (!request.checkpoint_path)
        request.checkpoint_path = default_checkpoint(request.outputs, default_path);
    OC_TRY(oc_job_check_outputs(&request));
    OC_TRY(oc_checkpoint_check_kind(request.checkpoint_path));
    oc_job job;
    oc_head_start ahead = {0};
    oc_status status = oc_job_open_to_resume(&request, &job);
    if (status == OC_OK)
        status = search(line, &job, &ahead);
    oc_head_start_free(&ahead);
    oc_job_close(&job);
    return status;
}

/* NVIDIA's driver would make eight queues to the card, which takes a tenth of a second. Only a
 * search in stages uses more than one. */
static void ask_for_one_gpu_queue(const oc_request *search) {
    const char *name = "CUDA_DEVICE_MAX_CONNECTIONS";
    if (!search->is_staged && !getenv(name))
        oc_set_environment(name, "1");
}

static oc_status run(const command_line *line) {
    ask_for_one_gpu_queue(&line->job.search);
    if (line->debug)
        oc_show_messages_up_to(OC_LOG_DEBUG);
    else if (line->in_slot || oc_terminal_columns(stderr) ||
             oc_bank_setting_given(&line->job.search)) /* whose cost is news even in a pipe */
        oc_show_messages_up_to(OC_LOG_INFO);
    if (line->list_devices) {
        oc_print_devices();
        return OC_OK;
    }
    if (line->self_test)
        return oc_test_devices(&line->job.search.engine);
    if (line->in_slot)
        return oc_run_in_slot(line->program_path, line->job, line->pacing);
    return run_standalone(line);
}

int main(int argc, char **argv) {
    oc_start_program();
    command_line line;
    bool answered;
    oc_status status = parse(argc, argv, &line, &answered);
    if (status == OC_OK && !answered)
        status = run(&line);
    oc_job_request_free(&line.job);
    return oc_log_exit(status);
}
