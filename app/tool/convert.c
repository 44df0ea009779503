#include "app/job/job_outputs.h"
#include "app/job/search_options.h"
#include "app/tool/commands.h"
#include "formats/series/series_file.h"
#include "formats/series/workunit.h"
#include "library/conversion.h"

static const char usage[] =
    "Usage: orbitcomb-tool convert -i SERIES -o WORKUNIT [options]\n\n"
    "Makes a BOINC workunit from PRESTO's .dat and .inf or SIGPROC's .tim: 4 bits a sample if its\n"
    "name ends in .bin4, and 8 if in .binary.";

static const double most_quiet_clipped_share = 0.01;

typedef struct {
    const char *input_path, *output_path, *project;
    uint32_t length;   /* 0 keeps the series' own */
    oc_request search; /* only how it reads and cleans a series counts */
} convert_request;

static void print_outcome(const convert_request *request, uint32_t sample_count, unsigned bits,
                          const oc_quantisation *outcome) {
    const double clipped_share = (double)outcome->clipped_count / outcome->real_count;
    printf("%u samples of %u bits, with %.3g codes to the white noise's standard deviation\n",
           sample_count, bits, outcome->codes_per_sigma);
    printf("Clipped: %u samples (%.3g%%)\n", outcome->clipped_count, 100 * clipped_share);
    if (outcome->real_count < sample_count)
        printf("Padding: %u samples, set to the mean\n", sample_count - outcome->real_count);
    if (outcome->high_pass_hz > 0)
        printf("Filtered: below %.3g Hz, since the slow noise would not fit\n",
               outcome->high_pass_hz);
    if (clipped_share > most_quiet_clipped_share)
        oc_log(OC_LOG_WARNING, "%s: %.3g%% of the samples were clipped%s", request->output_path,
               100 * clipped_share, bits == 4 ? "; a .binary workunit has more room" : "");
}

static oc_status convert(const convert_request *request) {
    if (!request->input_path || !request->output_path)
        return OC_FAIL(OC_ERROR_FILE_KIND, "name a time series with -i and a workunit with -o");
    const unsigned bits = oc_workunit_bits_by_name(request->output_path);
    if (bits == 0)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "%s: a workunit's name ends in .bin4 (4 bits) or .binary (8 bits)",
                       request->output_path);
    const char *input_path = request->input_path, *output_path = request->output_path;
    const oc_job_request files = {.inputs = {&input_path, 1}, .outputs = {&output_path, 1}};
    OC_TRY(oc_job_check_outputs(&files));
    oc_observation observation;
    OC_TRY(oc_observation_read(request->input_path, request->search.reading, &observation));
    const oc_conversion conversion = {input_path,
                                      output_path,
                                      bits,
                                      request->project,
                                      request->search.settings.skips_cleaning,
                                      OC_LOG_WARNING,
                                      request->length};
    oc_quantisation outcome;
    const uint32_t length = request->length ? request->length : observation.sample_count;
    const oc_status status =
        length < observation.sample_count
            ? OC_FAIL(OC_ERROR_VALUE, "--length is %u, but %s has %u samples, and none is dropped",
                      length, input_path, observation.sample_count)
            : oc_convert_to_workunit(&conversion, &observation, &outcome);
    if (status == OC_OK)
        print_outcome(request, length, bits, &outcome);
    oc_observation_free(&observation);
    return status;
}

oc_status oc_convert_command(int argc, char **argv) {
    convert_request request = {.search.reading.most_samples = OC_MAX_WORKUNIT_SAMPLES};
    const oc_option options[] = {
        {'i', "input-file", "FILE", "the time series", .text = &request.input_path},
        {'o', "output-file", "FILE", "the workunit", .text = &request.output_path},
        {0, "project", "NAME", "for the header (the telescope's name)", .text = &request.project},
        {0, "length", "N", "pad the series with its mean to this many samples",
         .count = &request.length, .least = 1, .most = OC_MAX_WORKUNIT_SAMPLES},
        oc_setting_option(&request.search, "signedness"),
        oc_setting_option(&request.search, "no-cleaning"),
        {0},
    };
    bool answered;
    OC_TRY(oc_parse_arguments(&(oc_command){.usage = usage, .tables = {options}}, argc, argv,
                              &answered));
    return answered ? OC_OK : convert(&request);
}
