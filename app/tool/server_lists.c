#include "app/tool/server_lists.h"

#include "server/database.h"

oc_option_group oc_database_option(const char **path) {
    *path = OC_DATABASE_PATH;
    return (oc_option_group){
        {{'d', "database", "FILE", "the server's database (" OC_DATABASE_PATH ")", .text = path}}};
}

oc_option_group oc_grouping_options(oc_grouping *grouping) {
    *grouping = (oc_grouping){.tolerance_bins = 3,
                              .limit = grouping->limit,
                              .beam_radius_deg = 0.5,
                              .interference_beams = 4};
    return (oc_option_group){{
        {0, "min-significance", "S", "list no weaker group (0)",
         .real = &grouping->least_significance, .most = 1e30},
        {0, "tolerance", "BINS", "reach of a group, in cycles over the observation (3)",
         .real = &grouping->tolerance_bins, .most = 1e6},
        {0, "sift", .help = "join a signal's harmonics and templates too, as orbitcomb-beam does",
         .flag = &grouping->sifts},
        {0, "known-pulsars", "FILE", "mark the pulsars of psrcat's text or a .par file; repeatable",
         .list = &grouping->catalogue_paths},
        {0, "beam-radius", "DEGREES", "how far from a beam's centre a pulsar can show in it (0.5)",
         .real = &grouping->beam_radius_deg, .most = 90},
        {0, "interference-beams", "N", "mark a signal that is in N beams elsewhere on the sky (4)",
         .count = &grouping->interference_beams, .least = 1, .most = UINT32_MAX},
    }};
}

oc_status oc_read_database(const char *path, oc_status (*read)(oc_database *, void *),
                           void *context) {
    oc_database *database;
    oc_status status = oc_database_open(path, OC_DATABASE_READ, &database);
    if (status == OC_OK)
        status = oc_sql_script(database, "BEGIN");
    if (status == OC_OK)
        status = read(database, context);
    oc_sql_close(database);
    return status;
}
