#include "app/bench/report.h"

#include <jansson.h>

static void print_row(const oc_measurement *row) {
    printf("%-10s %11.4g %-6s %9.4g %7.3f %7.2f %7.2f %8.1f%% %8.0f %8.0f\n", row->backend,
           1e3 * row->template_seconds, row->library, 1e3 * row->library_seconds,
           row->template_seconds / row->library_seconds, row->open_seconds, row->load_seconds,
           100 * row->host_cpu_share, row->host_memory_bytes / 1e6, row->device_memory_bytes / 1e6);
}

static void print_times(const oc_stage_times *times, double factor) {
    for (int stage = 0; stage < OC_MAX_STAGES && times->names[stage]; stage++)
        printf("%s %s %.3g", stage ? "," : "", times->names[stage], factor * times->seconds[stage]);
}

static void print_stages(const oc_measurement *row) {
    printf("%-10s %s (%s)\n%10s", row->backend, row->device.name, row->device.driver, "");
    print_times(&row->stages, 1e3);
    printf("\n%10s off the reference by: series %.1e, powers %.1e, sums %.1e\n", "",
           row->differences.series, row->differences.powers, row->differences.sums);
}

void oc_print_table(const oc_workload *workload, const oc_measurement *measurements,
                    unsigned count) {
    const oc_task *task = &workload->task;
    printf("%u samples, FFT length %u, %u templates, up to %g Hz\n\n", task->sizes.sample_count,
           task->sizes.fft_length, workload->bank.count, task->settings.max_frequency_hz);
    printf("%-10s %11s %16s %7s %7s %7s %9s %8s %8s\n", "back end", "template/ms", "bare FFT/ms",
           "ratio", "open/s", "load/s", "host CPU", "host/MB", "GPU/MB");
    for (unsigned index = 0; index < count; index++)
        print_row(&measurements[index]);
    printf("\nStages, one at a time on one thread, in ms for a template:\n");
    for (unsigned index = 0; index < count; index++)
        print_stages(&measurements[index]);
}

static json_t *times_as_json(const oc_stage_times *times, double factor) {
    json_t *stages = json_object();
    for (int stage = 0; stage < OC_MAX_STAGES && times->names[stage]; stage++)
        json_object_set_new(stages, times->names[stage], json_real(factor * times->seconds[stage]));
    return stages;
}

static oc_status print_report(json_t *report, bool is_whole) {
    is_whole = is_whole && json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) == 0;
    putchar('\n');
    json_decref(report);
    return is_whole ? OC_OK : OC_FAIL(OC_ERROR_OTHER, "cannot write the JSON report");
}

static json_t *row_as_json(const oc_measurement *row) {
    json_t *stages = times_as_json(&row->stages, 1);
    // clang-format off
    return json_pack("{ss ss ss ss sf sf sf sf sf sf sf sf sf so s{sf sf sf}}",
        "backend", row->backend, "device", row->device.name, "driver", row->device.driver,
        "library", row->library,
        "template_seconds", row->template_seconds, "library_seconds", row->library_seconds,
        "ratio", row->template_seconds / row->library_seconds,
        "open_seconds", row->open_seconds, "load_seconds", row->load_seconds,
        "setup_ratio", (row->open_seconds + row->load_seconds) / row->library_seconds,
        "host_cpu_share", row->host_cpu_share, "host_memory_bytes", row->host_memory_bytes,
        "device_memory_bytes", row->device_memory_bytes, "stage_seconds", stages,
        "differences", "series", row->differences.series, "powers", row->differences.powers,
        "sums", row->differences.sums);
    // clang-format on
}

oc_status oc_print_json(const oc_workload *workload, const oc_measurement *measurements,
                        unsigned count) {
    json_t *rows = json_array();
    bool whole = true;
    for (unsigned index = 0; index < count; index++)
        whole = json_array_append_new(rows, row_as_json(&measurements[index])) == 0 && whole;
    const oc_sizes *sizes = &workload->task.sizes;
    json_t *report = json_pack("{ss si si si so}", "version", OC_VERSION, "samples",
                               (int)sizes->sample_count, "fft_length", (int)sizes->fft_length,
                               "templates", (int)workload->bank.count, "backends", rows);
    return print_report(report, whole);
}

void oc_print_beam_table(const oc_beam_measurement *measurement) {
    const oc_beam *beam = measurement->beam;
    printf("%u samples, %u channels, %u DM trials, on %s\n", beam->header.sample_count,
           beam->filterbank.channel_count, beam->trial_count, beam->backend->name);
    printf("In all: %.3g s, with %.3g s of CPU time and %.0f MB\nStages, in s:",
           measurement->seconds, measurement->cpu_seconds, measurement->host_memory_bytes / 1e6);
    print_times(&beam->clock.times, 1);
    putchar('\n');
    if (!*beam->trial_times.names)
        return;
    printf("A trial with %u templates, one of %u at a time, in ms:",
           beam->first_plan.members->bank.count, beam->memory.searcher_count);
    print_times(&beam->trial_times, 1e3 / beam->trial_count);
    printf("\nThe pulsar has %g Hz and DM %g, and the first row %.2f Hz and DM %g\n",
           measurement->pulsar_hz, measurement->pulsar_dm, measurement->best_hz,
           measurement->best_dm);
}

oc_status oc_print_beam_json(const oc_beam_measurement *measurement) {
    const oc_beam *beam = measurement->beam;
    // clang-format off
    return print_report(json_pack("{ss ss si si si si si sf sf sf so so s{sf sf} s{sf sf}}",
        "version", OC_VERSION, "backend", beam->backend->name,
        "samples", (int)beam->header.sample_count, "channels", (int)beam->filterbank.channel_count,
        "dm_trials", (int)beam->trial_count, "templates", (int)beam->first_plan.members->bank.count,
        "trials_at_a_time", (int)beam->memory.searcher_count,
        "seconds", measurement->seconds, "cpu_seconds", measurement->cpu_seconds,
        "host_memory_bytes", measurement->host_memory_bytes,
        "stage_seconds", times_as_json(&beam->clock.times, 1),
        "trial_stage_seconds", times_as_json(&beam->trial_times, 1.0 / beam->trial_count),
        "pulsar", "frequency_hz", measurement->pulsar_hz, "dm_pc_cm3", measurement->pulsar_dm,
        "first_row", "frequency_hz", measurement->best_hz, "dm_pc_cm3", measurement->best_dm), true);
    // clang-format on
}
