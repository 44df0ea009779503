/* orbitcomb-bench: speed beside the library baselines, in one run. */
#include "app/bench/burn_in.h"
#include "app/bench/report.h"
#include "kernels/cpu/cpu.h"
#include "wrappers/log.h"

static const char usage[] =
    "Usage: orbitcomb-bench [options]\n\n"
    "Times back ends beside a bare library transform of the same length. With --backend auto that\n"
    "is every GPU back end with a GPU, the CPU on one thread and on --nthreads, and the "
    "reference.\n"
    "With no -i it searches generated noise, and the defaults are -P 3 -f 400 -A 0.08 -W.";

typedef struct {
    oc_job_request job;
    oc_engine_request engine;
    uint32_t sample_count, template_count;
    double seconds, burn_in_minutes;
    bool json;
} command_line;

static oc_status parse_with(oc_settings defaults, int argc, char **argv, command_line *line,
                            bool *answered) {
    *line = (command_line){.sample_count = 1 << 22, .template_count = 6662, .seconds = 5};
    const oc_job_options job_options = oc_job_request_options(&line->job);
    const oc_engine_request_options engine_options = oc_engine_options_for(&line->engine);
    line->job.settings = defaults;
    const oc_option own_options[] = {
        {0, "samples", "N", "of the generated workunit (4194304)", .count = &line->sample_count,
         .least = 1, .most = OC_MAX_PRECISE_SAMPLES},
        {0, "templates", "N", "of the generated bank (6662)", .count = &line->template_count,
         .least = 1, .most = OC_MAX_TEMPLATES},
        {0, "seconds", "S", "of searching for each back end, at most (5)", .real = &line->seconds,
         .least = 0.01, .most = 1e6},
        {0, "json", .help = "print JSON", .flag = &line->json},
        {0, "burn-in", "MINUTES", "keep one device under load instead, and check every pass",
         .real = &line->burn_in_minutes, .least = 0.001, .most = 1e6},
        {0},
    };
    const oc_command command = {usage, {own_options, engine_options.options, job_options.options}};
    return oc_parse_arguments(&command, argc, argv, answered);
}

/* A user's workunit gets the search's own defaults, so that one command line serves both programs.
 */
static oc_status parse(int argc, char **argv, command_line *line, bool *answered) {
    OC_TRY(parse_with(oc_default_settings, argc, argv, line, answered));
    if (*answered || line->job.inputs.count > 0)
        return OC_OK;
    const oc_settings production = {400, 0.08f, 3, oc_default_settings.box_bins, true};
    oc_job_request_free(&line->job);
    return parse_with(production, argc, argv, line, answered);
}

static bool is_wanted(const oc_backend *backend, const oc_backend *named) {
    oc_device_list list;
    if (named || !oc_runs_on_gpus(backend))
        return !named || backend == named;
    if (backend->list_devices(&list) != OC_OK)
        return false;
    bool has_gpu = false;
    for (uint32_t place = 0; place < list.count; place++)
        has_gpu = has_gpu || list.devices[place].is_gpu;
    return has_gpu;
}

static oc_status measure_all(const command_line *line, const oc_workload *workload) {
    const oc_backend *named = NULL;
    if (strcmp(line->engine.backend_name, "auto") != 0)
        OC_TRY(oc_find_backend(line->engine.backend_name, &named));
    oc_measurement measurements[OC_BACKEND_COUNT + 1];
    unsigned count = 0;
    /* The CPU goes first, before a GPU's driver adds to the process's memory. */
    for (int place = OC_BACKEND_COUNT - 1; place >= 0; place--) {
        const oc_backend *backend = oc_backends[place];
        if (!is_wanted(backend, named))
            continue;
        oc_engine_request request = {backend->name, line->engine.options};
        request.options.thread_count = 1;
        OC_TRY(oc_measure(workload, request, line->seconds, &measurements[count++]));
        request.options = line->engine.options;
        if (backend == &oc_cpu_backend && request.options.thread_count > 1)
            OC_TRY(oc_measure(workload, request, line->seconds, &measurements[count++]));
    }
    if (line->json)
        return oc_print_json(workload, measurements, count);
    oc_print_table(workload, measurements, count);
    return OC_OK;
}

static oc_status run(const command_line *line) {
    oc_workload workload;
    oc_status status =
        oc_workload_open(&line->job, line->sample_count, line->template_count, &workload);
    if (status == OC_OK)
        status = line->burn_in_minutes > 0
                     ? oc_burn_in(&workload, &line->engine, 60 * line->burn_in_minutes)
                     : measure_all(line, &workload);
    oc_workload_close(&workload);
    return status;
}

int main(int argc, char **argv) {
    command_line line;
    bool answered;
    oc_status status = parse(argc, argv, &line, &answered);
    if (status == OC_OK && !answered)
        status = run(&line);
    oc_job_request_free(&line.job);
    return oc_log_exit(status);
}
