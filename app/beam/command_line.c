#include "app/beam/command_line.h"

#include "app/job/search_options.h"
#include "formats/text/values.h"

#include <string.h>

static const char usage[] =
    "Usage: orbitcomb-beam FILTERBANK... --dm-max DM -o FOLDER [--acc-max A | --pb-min TIME] "
    "[options]\n"
    "   or: orbitcomb-beam TRIAL... -o FOLDER [--acc-max A | --pb-min TIME] [options]\n\n"
    "Searches a whole beam for pulsars, and writes FOLDER/candidates.csv and FOLDER/index.html.\n"
    "The input is consecutive SIGPROC filterbanks or PSRFITS search files, or else DM trials as\n"
    ".dat, .tim or workunits. The same command resumes a search that was stopped.";

static const char *const trial_suffixes[] = {"dat", "bin4", "binary", NULL};

const char *oc_trial_suffix(oc_trial_format format) {
    return trial_suffixes[format - 1];
}

static oc_status store_trial_format(const oc_option *option, const char *text) {
    uint32_t *format = option->target;
    OC_TRY(oc_parse_choice(option->name, text, trial_suffixes, format));
    ++*format;
    return OC_OK;
}

static oc_status store_part(const oc_option *option, const char *text) {
    oc_beam_command *command = option->target;
    oc_beam_part *part = &command->part;
    const char *slash = strchr(text, '/');
    if (!slash ||
        oc_parse_count(option->name, slash + 1, 1, OC_MOST_DM_TRIALS, &part->count) != OC_OK ||
        oc_parse_count(option->name, oc_path_of("%.*s", (int)(slash - text), text).text, 1,
                       part->count, &part->index) != OC_OK)
        return OC_FAIL(OC_ERROR_VALUE,
                       "--part takes K/N with K from 1 to N, such as 3/8, not \"%.40s\"", text);
    part->index--;
    command->is_part = true;
    return OC_OK;
}

static oc_status check_command(const oc_beam_command *command) {
    if (command->inputs.count == 0 || !command->folder || !*command->folder)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "name a filterbank or its DM trials, and a folder for the results with -o");
    if (command->joins && (command->is_part || command->trial_format))
        return OC_FAIL(OC_ERROR_VALUE, "--join is a step of its own; drop --%s",
                       command->is_part ? "part" : "write-trials");
    return OC_OK;
}

oc_status oc_parse_beam_command(int argc, char **argv, oc_beam_command *command, bool *answered) {
    *command = oc_default_beam_command();
    const oc_option own_options[] = {
        {'o', "output-folder", "FOLDER", "for all that is written", .text = &command->folder},
        {0, "known-pulsars", "FILE", "psrcat's text or a .par file; may repeat",
         .list = &command->catalogues},
        {0, "fold", "N", "candidates to fold and plot (10)", .count = &command->folded_count,
         .most = OC_MAX_CANDIDATES},
        {0, "write-trials", "FORMAT", "write the trials as dat, bin4 or binary, and search none",
         .store = store_trial_format, .target = &command->trial_format},
        {0, "part", "K/N", "take only every Nth trial, from the Kth", .store = store_part,
         .target = command},
        {0, "join", .help = "write the results of parts that have all finished",
         .flag = &command->joins},
        {0, "checkpoint-interval", "TIME", "time between savings of the finished trials (10)",
         .duration_s = &command->checkpoint_interval_seconds, .most = 1e9},
        {'z', "debug", .help = "say more on standard error", .flag = &command->debug},
        {0},
    };
    oc_request *search = &command->search;
    const oc_option_group groups[] = {oc_beam_options(search), oc_binary_options(search),
                                      oc_staged_options(search), oc_search_options(search),
                                      oc_device_options(search)};
    const oc_command all = {usage,
                            {own_options, groups[0].options, groups[1].options, groups[2].options,
                             groups[3].options, groups[4].options},
                            &command->inputs};
    OC_TRY(oc_parse_arguments(&all, argc, argv, answered));
    return *answered ? OC_OK : check_command(command);
}
