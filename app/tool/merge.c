#include "demod/outputs/merge.h"
#include "app/tool/commands.h"

#include <stdlib.h>

static const char usage[] =
    "Usage: orbitcomb-tool merge -o RESULT PART...\n\n"
    "Joins the results of a search that was split with --start-template-id and --no-of-templates\n"
    "into the rows of the whole run. The parts may come in any order.";

static oc_status merge(oc_text_list paths, const char *output_path) {
    if (!output_path || paths.count == 0)
        return OC_FAIL(OC_ERROR_FILE_KIND, "name the parts, and with -o the result to write");
    return oc_merge_parts(paths, output_path);
}

oc_status oc_merge_command(int argc, char **argv) {
    oc_text_list paths = {0};
    const char *output_path = NULL;
    const oc_option options[] = {
        {'o', "output-file", "FILE", "the whole run's result", .text = &output_path},
        {0},
    };
    const oc_command command = {.usage = usage, .tables = {options}, .operands = &paths};
    bool answered;
    oc_status status = oc_parse_arguments(&command, argc, argv, &answered);
    if (status == OC_OK && !answered)
        status = merge(paths, output_path);
    free(paths.items);
    return status;
}
