#include "demod/job/job_request.h"

#include "demod/inputs/bank.h"
#include "demod/inputs/zaplist.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const method_names[] = {"brp4", "precise", NULL};

oc_job_options oc_job_request_options(oc_job_request *request) {
    *request = (oc_job_request){.settings = oc_default_settings};
    oc_settings *settings = &request->settings;
    oc_job_options table = {
        {
            {'i', "input-file", "FILE", "workunit, .dat or .tim; may repeat",
             .list = &request->inputs},
            {'o', "output-file", "FILE", "result; one for each -i", .list = &request->outputs},
            {'t', "template-bank-file", "FILE", "orbit templates (see --pb-min; else none)",
             .text = &request->bank_path},
            {'t', "template-bank", .text = &request->bank_path},
            {'l', "zaplist-file", "FILE", "bands to blank while whitening",
             .text = &request->zaplist_path},
            {'c', "checkpoint-file", "FILE", "save progress here, and resume (RESULT.checkpoint)",
             .text = &request->checkpoint_path},
            {'f', "f0", "HZ", "highest fundamental frequency (250; precise: 1000)",
             .single = &settings->max_frequency_hz, .most = 16000,
             .is_given = &request->given.max_frequency},
            {'A', "false-alarm", "P", "false-alarm probability of one spectrum (0.04)",
             .single = &settings->false_alarm, .most = 1, .is_given = &request->given.false_alarm},
            {'P', "padding", "FACTOR", "FFT length over sample count (1; precise: 2)",
             .single = &settings->padding, .least = 1, .most = 10,
             .is_given = &request->given.padding},
            {'W', "whitening", .help = "whiten and zap (always on, but for workunits with brp4)",
             .flag = &settings->whiten},
            {'B', "box", "BINS", "width of the running median (1000)", .count = &settings->box_bins,
             .least = 2, .most = 250000, .is_given = &request->given.box},
            {0, "method", "NAME", "brp4 or precise (brp4 for workunits, else precise)",
             .count = &request->method, .choices = method_names,
             .is_given = &request->given.method},
            oc_bank_format_option(&request->bank_format),
            oc_zap_format_option(&request->zap_format),
            oc_signedness_option(&request->reading),
        },
        {
            {0, "witness-file", "FILE", "evidence for an audit; one for each -o",
             .list = &request->witness_paths},
            {0, "start-template-id", "N", "search a part of the bank, from this template (0)",
             .count = &request->first_template_id, .most = OC_MAX_TEMPLATES},
            {0, "no-of-templates", "K", "search a part of the bank, of at most this length",
             .count = &request->template_count, .least = 1, .most = OC_MAX_TEMPLATES},
        }};
    oc_option *end = table.options;
    while (end->name)
        end++;
    const oc_bank_options physical = oc_bank_request_options(&request->binaries);
    memcpy(end, physical.options, sizeof physical.options);
    return table;
}

bool oc_job_request_has_bank(const oc_job_request *request) {
    return request->bank_path || oc_bank_option_given(&request->binaries);
}

void oc_job_request_free(oc_job_request *request) {
    free(request->inputs.items);
    free(request->outputs.items);
    free(request->witness_paths.items);
}

static oc_status choose_method(const oc_job_request *request, oc_method *method) {
    const char *workunit = NULL, *other = NULL;
    for (uint32_t member = 0; member < request->inputs.count; member++) {
        const char *path = request->inputs.items[member];
        if (oc_series_format_of(path, request->reading) == OC_FORMAT_WORKUNIT)
            workunit = path;
        else
            other = path;
    }
    if (request->given.method)
        *method = (oc_method)request->method;
    else if (workunit && other)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "by default %s takes the method brp4 and %s takes precise; "
                       "name one for the whole bundle with --method",
                       workunit, other);
    else
        *method = other ? OC_METHOD_PRECISE : OC_METHOD_BRP4;
    return OC_OK;
}

oc_status oc_job_request_settings(const oc_job_request *request, oc_settings *settings) {
    const oc_settings asked = request->settings;
    *settings = asked;
    if (asked.method == OC_METHOD_PRECISE)
        return OC_OK;
    oc_method method;
    OC_TRY(choose_method(request, &method));
    if (method == OC_METHOD_BRP4)
        return OC_OK;
    *settings = oc_default_precise_settings;
    if (request->given.max_frequency)
        settings->max_frequency_hz = asked.max_frequency_hz;
    if (request->given.false_alarm)
        settings->false_alarm = asked.false_alarm;
    if (request->given.padding)
        settings->padding = asked.padding;
    if (request->given.box)
        settings->box_bins = asked.box_bins;
    return OC_OK;
}

oc_options_text oc_job_request_describe(const oc_job_request *request) {
    const oc_settings *settings = &request->settings;
    oc_options_text all;
    int used = snprintf(all.text, sizeof all.text, "-f %.7g -A %.7g -P %.7g -B %u%s",
                        settings->max_frequency_hz, settings->false_alarm, settings->padding,
                        settings->box_bins, settings->whiten ? " -W" : "");
    oc_job_request shown;
    const oc_job_options table = oc_job_request_options(&shown);
    shown = *request;
    shown.method = settings->method;
    for (const oc_option *option = table.options; option->name; option++)
        if (option->choices && (*option->count > 0 || (option->is_given && *option->is_given)))
            used += snprintf(all.text + used, sizeof all.text - (size_t)used, " --%s %s",
                             option->name, option->choices[*option->count]);
        else if (option->real && *option->real != 0)
            used += snprintf(all.text + used, sizeof all.text - (size_t)used, " --%s %.12g",
                             option->name, *option->real);
    return all;
}
