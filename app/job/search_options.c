#include "app/job/search_options.h"

#include <stdlib.h>

static oc_status store_setting(const oc_option *option, const char *text) {
    return oc_request_set(option->target, option->key, option->name, text);
}

static oc_option_group bind_to(oc_request *request, oc_option_group group) {
    for (oc_option *option = group.options; option->name; option++) {
        option->store = store_setting;
        option->target = request;
        option->key = option->key ? option->key : option->name;
    }
    return group;
}

oc_option_group oc_search_options(oc_request *request) {
    static const oc_option_group group = {{
        {'t', "template-bank-file", "FILE", "templates (see --pb-min and --acc-max; else none)"},
        {'t', "template-bank", "FILE", .key = "template-bank-file"},
        {'l', "zaplist-file", "FILE", "bands to blank while whitening"},
        {'f', "f-max", "HZ", "highest fundamental frequency (250; precise: 1000)"},
        {'f', "f0", "HZ", .key = "f-max"},
        {0, "f-min", "HZ", "lowest fundamental frequency, for precise (0.1)"},
        {'A', "false-alarm", "P", "false-alarm probability of one spectrum (0.04)"},
        {'P', "padding", "FACTOR", "FFT length over sample count (1; precise: 2)"},
        {'W', "whitening", .help = "whiten and zap (always on, but for workunits with brp4)"},
        {'B', "box", "BINS", "width of the running median (1000)"},
        {0, "method", "NAME",
         "brp4 or precise (brp4 for workunits searched for orbits, else precise)"},
        {0, "revision", "N", "of the method precise: 1 or 2 (1 for workunits, else 2)"},
        {0, "no-cleaning", .help = "leave dropouts, spikes, steps and drifts in the series"},
        {0, "bank-format", "NAME", "of the bank: brp4 or peasoup (brp4)"},
        {0, "zap-format", "NAME", "of the zap list: brp4, presto, birds or peasoup (brp4)"},
        {0, "signedness", "NAME", "of a .tim file's integers: auto, signed, unsigned (auto)"},
    }};
    return bind_to(request, group);
}

oc_option_group oc_binary_options(oc_request *request) {
    static const oc_option_group group = {{
        {0, "pb-min", "TIME", "make a bank for orbits of this period and longer, as 90m"},
        {0, "pb-max", "TIME", "longest orbital period (10 times the shortest)"},
        {0, "mc-max", "SUNS", "heaviest companion (1.6)"},
        {0, "mp-min", "SUNS", "lightest pulsar (1.2)"},
        {0, "sin-i-max", "SINE", "largest sine of the inclination (1)"},
        {0, "alpha", "SINE", .key = "sin-i-max"},
        {0, "acc-max", "M/S^2", "make a bank for accelerations up to this, either way"},
        {0, "jerk-max", "M/S^3", "and for jerks up to this, either way (0)"},
        {0, "mismatch", "SHARE",
         "power that a covered pulsar may lose (0.3, or 0.1 with accelerations)"},
        {0, "coverage", "SHARE", "orbits that must be covered (0.9)"},
        {0, "tobs", "TIME", "length of the data that the bank is for"},
    }};
    return bind_to(request, group);
}

oc_option_group oc_staged_options(oc_request *request) {
    static const oc_option_group group = {{
        {0, "staged", .help = "search halves first, and follow what stands out in them"},
        {0, "staged-loss", "SHARE", "of the faintest pulsars that the halves may miss (0.05)"},
        {0, "ecc-max", "E", "largest eccentricity of the orbits, for --staged (0)"},
    }};
    return bind_to(request, group);
}

oc_option_group oc_device_options(oc_request *request) {
    static const oc_option_group group = {{
        {0, "backend", "NAME", "auto, reference, cpu, cuda or opencl (auto)"},
        {'D', "device", "NUMBER", "GPU number within the back end (the fastest)"},
        {0, "nthreads", "N", "CPU threads (one for each core)"},
        {0, "simd", "NAME", "force the CPU's vector instructions, such as baseline"},
        {0, "no-16-bit", .help = "do not screen in 16 bits first; the rows are the same"},
        {0, "separate-launches",
         .help = "launch each stage on the GPU by itself; the rows are the same"},
    }};
    return bind_to(request, group);
}

oc_option_group oc_beam_options(oc_request *request) {
    static const oc_option_group group = {{
        {0, "dm-max", "DM", "highest dispersion measure, in pc/cm^3"},
        {0, "dm-min", "DM", "lowest, although DM 0 is always searched too (0)"},
        {0, "dm-loss", "SHARE", "S/N that DM steps and downsampling may cost (0.02)"},
        {0, "dm-step", "DM", "take equal steps instead, with no downsampling"},
        {0, "no-mask", .help = "mask and clip no interference, but only level the channels"},
        {0, "ignore-channels", "LIST", "as 0:10,57, from 0 at the lowest frequency"},
        {0, "ignore-channels-file", "FILE", "such a list, or a kill file of zeros and ones"},
        {0, "polarisations", "NAME", "sum the first two, or take the first: auto, sum, first"},
        {0, "beam-radius", "DEGREES", "within which a known pulsar can show (2)"},
        {0, "memory-gb", "GB", "most memory to use (half of the machine's, up to 16)"},
    }};
    return bind_to(request, group);
}

oc_option oc_setting_option(oc_request *request, const char *name) {
    const oc_option_group groups[] = {oc_search_options(request), oc_binary_options(request),
                                      oc_device_options(request), oc_beam_options(request)};
    for (size_t group = 0; group < OC_COUNT_OF(groups); group++)
        for (const oc_option *option = groups[group].options; option->name; option++)
            if (strcmp(option->name, name) == 0)
                return *option;
    abort();
}

oc_option_group oc_file_options(oc_job_request *request) {
    return (oc_option_group){{
        {'i', "input-file", "FILE", "workunit, .dat or .tim; may repeat", .list = &request->inputs},
        {'o', "output-file", "FILE", "result; one for each -i", .list = &request->outputs},
        {'c', "checkpoint-file", "FILE", "save progress here, and resume (RESULT.checkpoint)",
         .text = &request->checkpoint_path},
    }};
}

oc_option_group oc_result_options(oc_job_request *request) {
    return (oc_option_group){{
        {0, "table", "FILE", "all candidates as CSV with named columns; one for each -o",
         .list = &request->table_paths},
        {0, "witness-file", "FILE", "evidence for an audit; one for each -o",
         .list = &request->witness_paths},
        {0, "start-template-id", "N", "search a part of the bank, from this template (0)",
         .count = &request->first_template_id, .most = OC_MAX_TEMPLATES},
        {0, "no-of-templates", "K", "search a part of the bank, of at most this length",
         .count = &request->template_count, .least = 1, .most = OC_MAX_TEMPLATES},
    }};
}
