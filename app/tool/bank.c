/* orbitcomb-tool bank: makes a template bank, or measures one. */
#include "app/tool/commands.h"
#include "demod/banks/design.h"
#include "wrappers/files.h"
#include "wrappers/log.h"
#include "wrappers/threads.h"

#include <stdlib.h>

static const char usage[] =
    "Usage: orbitcomb-tool bank --tobs SECONDS --pb-min SECONDS [options] -o BANK\n"
    "       orbitcomb-tool bank --tobs SECONDS --pb-min SECONDS [options] --measure BANK\n\n"
    "Makes a template bank for circular orbits, or reads one, and prints the share of orbits\n"
    "that it covers.";

typedef struct {
    oc_bank_request request;
    const char *output_path, *measured_path;
    uint32_t measured_format, thread_count;
} bank_line;

static oc_status make(const bank_line *line, oc_bank *bank, oc_coverage *coverage) {
    double estimate;
    OC_TRY(oc_check_writable(line->output_path));
    OC_TRY(oc_estimate_bank(&line->request, &estimate));
    fprintf(stderr, "Making a bank of roughly %.0f template%s\n", estimate, oc_plural(estimate));
    OC_TRY(oc_design_bank(&line->request, line->thread_count, bank, coverage));
    return oc_bank_write(line->output_path, bank);
}

static oc_status measure(const bank_line *line, oc_bank *bank, oc_coverage *coverage) {
    OC_TRY(oc_bank_read_as(line->measured_path, line->measured_format, bank));
    return oc_measure_bank(&line->request, line->thread_count, bank, coverage);
}

static oc_status run(bank_line *line, oc_bank *bank) {
    if (!line->output_path == !line->measured_path)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "name either a bank to make, with -o, or one to read, with --measure");
    if (line->output_path && line->measured_format != OC_BANK_BRP4)
        return OC_FAIL(OC_ERROR_VALUE, "--bank-format goes with --measure; new banks are brp4's");
    const oc_bank_request *request = &line->request;
    OC_TRY(oc_complete_bank_request(&line->request));
    oc_coverage coverage;
    OC_TRY((line->output_path ? make : measure)(line, bank, &coverage));
    printf("Templates: %u\n", bank->count);
    printf("Orbits:    periods of %.10g to %.10g s, with radii up to %.4g to %.4g lt-s\n",
           request->least_period_s, request->most_period_s,
           oc_most_radius_lt_s(request, request->least_period_s),
           oc_most_radius_lt_s(request, request->most_period_s));
    printf("Mismatch:  at most %g, at %g Hz in %.10g s\n", request->mismatch, request->frequency_hz,
           request->observation_s);
    printf("Coverage:  %.2f%% by the metric, %.2f%% flat, of %d test orbits each\n",
           100 * coverage.by_metric, 100 * coverage.flat, OC_TEST_ORBITS);
    return OC_OK;
}

oc_status oc_bank_command(int argc, char **argv) {
    bank_line line = {.thread_count = oc_core_count()};
    const oc_bank_options physical = oc_bank_request_options(&line.request);
    const oc_option options[] = {
        {'f', "f0", "HZ", "highest frequency (1000)", .real = &line.request.frequency_hz,
         .least = 1e-3, .most = 16000},
        {'o', "output-file", "FILE", "the bank to make", .text = &line.output_path},
        {0, "measure", "FILE", "a bank to measure instead", .text = &line.measured_path},
        oc_bank_format_option(&line.measured_format),
        {0, "seed", "N", "for the bank and the test orbits (1)", .count = &line.request.seed,
         .least = 1, .most = INT32_MAX},
        {0, "nthreads", "N", "threads (all cores)", .count = &line.thread_count, .least = 1,
         .most = OC_MAX_THREADS},
        {0},
    };
    bool answered;
    OC_TRY(oc_parse_arguments(&(oc_command){.usage = usage, .tables = {physical.options, options}},
                              argc, argv, &answered));
    oc_bank bank = {0};
    const oc_status status = answered ? OC_OK : run(&line, &bank);
    free(bank.orbits);
    return status;
}
