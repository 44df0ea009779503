#include "app/tool/commands.h"
#include "demod/workunit.h"
#include "wrappers/arguments.h"

#include <stdlib.h>

static oc_status print_workunit(const char *path) {
    oc_workunit workunit;
    OC_TRY(oc_workunit_read(path, &workunit));
    const oc_workunit_header *header = &workunit.header;
    const struct {
        const char *label, *text;
        double number;
    } fields[] = {
        {"File", path},
        {"Source", header->source},
        {"Original file", header->original_file},
        {"Project", header->project},
        {"Observers", header->observers},
        {"Samples", .number = header->sample_count},
        {"Bits per sample", .number = workunit.bits_per_sample},
        {"Scale", .number = header->scale},
        {"Sample time (us)", .number = header->sample_us},
        {"Observation time (s)", .number = header->observation_s},
        {"Start (MJD)", .number = header->start_mjd},
        {"DM (pc/cm^3)", .number = header->dm_pc_per_cm3},
        {"Centre frequency (MHz)", .number = header->centre_mhz},
        {"Channel width (MHz)", .number = header->channel_mhz},
        {"RA (hhmmss.s)", .number = header->right_ascension_hhmmss},
        {"Dec (ddmmss.s)", .number = header->declination_ddmmss},
        {"Galactic l (deg)", .number = header->galactic_l_deg},
        {"Galactic b (deg)", .number = header->galactic_b_deg},
        {"Azimuth (deg)", .number = header->azimuth_deg},
        {"Zenith angle (deg)", .number = header->zenith_deg},
        {"AST (s)", .number = header->start_ast_s},
        {"LST (s)", .number = header->start_lst_s},
        {"File size (bytes)", .number = header->file_bytes},
        {"Data size (bytes)", .number = header->data_bytes},
        {"Samples per record", .number = header->samples_per_record},
        {"Channels", .number = header->channel_count},
        {"IFs", .number = header->if_count},
        {"Lag format", .number = header->lag_format},
        {"Sum", .number = header->sum},
        {"Level", .number = header->level},
    };
    for (size_t field = 0; field < OC_COUNT_OF(fields); field++) {
        printf("%-24s", fields[field].label);
        if (fields[field].text)
            printf("%s\n", fields[field].text);
        else
            printf("%.15g\n", fields[field].number);
    }
    oc_workunit_free(&workunit);
    return OC_OK;
}

oc_status oc_info_command(int argc, char **argv) {
    oc_text_list paths = {0};
    const oc_command command = {.usage = "Usage: orbitcomb-tool info WORKUNIT...",
                                .operands = &paths};
    bool answered;
    oc_status status = oc_parse_arguments(&command, argc, argv, &answered);
    if (status == OC_OK && !answered && paths.count == 0)
        status = OC_FAIL(OC_ERROR_FILE_KIND, "name a workunit");
    for (uint32_t place = 0; place < paths.count && status == OC_OK && !answered; place++) {
        if (place > 0)
            putchar('\n');
        status = print_workunit(paths.items[place]);
    }
    free(paths.items);
    return status;
}
