/* orbitcomb-bench: speed beside the library baselines, in one run. */
#include "app/bench/beam.h"
#include "app/bench/burn_in.h"
#include "app/bench/report.h"
#include "app/job/search_options.h"
#include "app/system/program.h"
#include "kernels/cpu/cpu.h"

static const char usage[] =
    "Usage: orbitcomb-bench [options]\n\n"
    "Times back ends beside a bare library transform of the same length. With --backend auto that\n"
    "is every GPU back end with a GPU, the CPU on one thread and on --nthreads, and the "
    "reference.\n"
    "With no -i it searches generated noise, and the defaults are -P 3 -f 400 -A 0.08 -W.\n"
    "With --beam it times what orbitcomb-beam does with a generated filterbank in TMPDIR.";

typedef struct {
    oc_job_request job;

    uint32_t sample_count, template_count;
    double seconds, burn_in_minutes;
    bool json;
    oc_beam_bench beam;
} command_line;

static oc_status parse(int argc, char **argv, command_line *line, bool *answered) {
    *line = (command_line){{oc_default_request}, .sample_count = 1 << 22, .seconds = 5};
    oc_request *search = &line->job.search;
    const oc_option own_options[] = {
        {0, "samples", "N", "of the generated workunit or beam (4194304)",
         .count = &line->sample_count, .least = 1, .most = OC_MAX_SAMPLES},
        {0, "templates", "N", "of the generated bank (6662; of a beam: 200)",
         .count = &line->template_count, .least = 1, .most = OC_MAX_TEMPLATES},
        {0, "seconds", "TIME", "of searching for each back end, at most (5)",
         .duration_s = &line->seconds, .least = 0.01, .most = 1e6},
        {0, "json", .help = "print JSON", .flag = &line->json},
        {0, "burn-in", "MINUTES", "keep one device under load instead, and check every pass",
         .real = &line->burn_in_minutes, .least = 0.001, .most = 1e6},
        {0, "beam", "N", "time a beam of this many DM trials instead, from file to page",
         .count = &line->beam.trial_count, .least = 1, .most = OC_MOST_DM_TRIALS},
        {0, "channels", "N", "of that beam (1024)", .count = &line->beam.channel_count, .least = 2,
         .most = 16384},
        {0, "no-search", .help = "only mask and dedisperse that beam",
         .flag = &line->beam.skips_search},
        oc_setting_option(search, "dm-step"),
        oc_setting_option(search, "memory-gb"),
        {0},
    };
    const oc_option_group groups[] = {oc_device_options(search), oc_file_options(&line->job),
                                      oc_search_options(search), oc_binary_options(search)};
    const oc_command command = {
        usage,
        {own_options, groups[0].options, groups[1].options, groups[2].options, groups[3].options}};
    return oc_parse_arguments(&command, argc, argv, answered);
}

static bool is_wanted(const oc_backend *backend, const oc_backend *named) {
    oc_device_list list;
    if (named || !oc_runs_on_gpus(backend))
        return !named || backend == named;
    if (backend->list_devices(&list) != OC_OK)
        return false;
    bool has_gpu = false;
    for (uint32_t index = 0; index < list.count; index++)
        has_gpu = has_gpu || list.devices[index].is_gpu;
    return has_gpu;
}

static oc_status measure_all(const command_line *line, const oc_workload *workload) {
    const oc_backend *named = NULL;
    if (strcmp(line->job.search.engine.backend_name, "auto") != 0)
        OC_TRY(oc_find_backend(line->job.search.engine.backend_name, &named));
    oc_measurement measurements[OC_BACKEND_COUNT + 1];
    unsigned count = 0;
    /* The CPU goes first, before a GPU's driver adds to the process's memory. */
    for (int index = OC_BACKEND_COUNT - 1; index >= 0; index--) {
        const oc_backend *backend = oc_backends[index];
        if (!is_wanted(backend, named))
            continue;
        oc_engine_request request = {backend->name, line->job.search.engine.options};
        request.options.thread_count = 1;
        OC_TRY(oc_measure(workload, request, line->seconds, &measurements[count++]));
        request.options = line->job.search.engine.options;
        if (backend == &oc_cpu_backend && oc_threads_of(&request) > 1)
            OC_TRY(oc_measure(workload, request, line->seconds, &measurements[count++]));
    }
    if (line->json)
        return oc_print_json(workload, measurements, count);
    oc_print_table(workload, measurements, count);
    return OC_OK;
}

static oc_status time_beam(const command_line *line) {
    const oc_job_request *job = &line->job;
    if (job->inputs.count + job->outputs.count > 0 || job->checkpoint_path ||
        line->burn_in_minutes > 0)
        return OC_FAIL(OC_ERROR_VALUE, "--beam makes its own files, and is no burn-in");
#if OC_WITH_BEAM
    oc_beam_bench bench = line->beam;
    bench.sample_count = line->sample_count;
    bench.channel_count = bench.channel_count ? bench.channel_count : 1024;
    bench.template_count = line->template_count ? line->template_count : 200;
    bench.prints_json = line->json;
    return oc_bench_beam(bench, &job->search);
#else
    return OC_FAIL(OC_ERROR_VALUE, "--beam is only for Linux, as orbitcomb-beam is");
#endif
}

static oc_status run(const command_line *line) {
    if (line->beam.trial_count > 0)
        return time_beam(line);
    if (line->beam.channel_count > 0 || line->beam.skips_search ||
        oc_request_has(&line->job.search, "dm-step") ||
        oc_request_has(&line->job.search, "memory-gb"))
        return OC_FAIL(OC_ERROR_VALUE,
                       "--channels, --no-search, --dm-step and --memory-gb go with --beam");
    oc_workload workload;
    oc_status status =
        oc_workload_open(&line->job, line->sample_count,
                         line->template_count ? line->template_count : 6662, &workload);
    if (status == OC_OK)
        status = line->burn_in_minutes > 0
                     ? oc_burn_in(&workload, &line->job.search.engine, 60 * line->burn_in_minutes)
                     : measure_all(line, &workload);
    oc_workload_close(&workload);
    return status;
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
