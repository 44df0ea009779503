/* orbitcomb-tool: everything around a search. */
#include "app/system/arguments.h"
#include "app/system/program.h"
#include "app/tool/commands.h"

#if !OC_WITH_SERVER || !OC_WITH_REPORT
static oc_status refuse_absent(int argc, char **argv) {
    (void)argc;
    return OC_FAIL(
        OC_ERROR_OTHER,
        "%s is not in this build: pages need giza, and the server's commands need SQLite", argv[0]);
}
#define oc_progress_command refuse_absent
#endif
#if !OC_WITH_SERVER
#define oc_candidates_command refuse_absent
#define oc_jobs_command refuse_absent
#define oc_make_work_command refuse_absent
#define oc_revalidate_command refuse_absent
#endif
#if !OC_WITH_REPORT
#define oc_report_command refuse_absent
#endif

int main(int argc, char **argv) {
    oc_start_program();
    static const oc_subcommand subcommands[] = {
        {"bank", "make a template bank, or measure one", oc_bank_command},
        {"candidates", "list the best candidates that a BOINC server has", oc_candidates_command},
        {"convert", "make a workunit from a .dat or .tim file", oc_convert_command},
        {"export", "write refined rows as CSV, .par, PulsarX or PRESTO files", oc_export_command},
        {"info", "describe a workunit or time series", oc_info_command},
        {"jobs", "list a BOINC server's open jobs and totals", oc_jobs_command},
        {"make-work", "create BOINC jobs for workunits or filterbanks", oc_make_work_command},
        {"merge", "join the parts of a split search", oc_merge_command},
        {"progress", "write a BOINC project's progress as an HTML page", oc_progress_command},
        {"report", "fold the best rows, and show them on an HTML page", oc_report_command},
        {"revalidate", "have a BOINC server judge its held jobs again", oc_revalidate_command},
        {"synth", "make a time series with noise, interference and pulsars", oc_synth_command},
    };
    return oc_run_subcommand("orbitcomb-tool", subcommands, OC_COUNT_OF(subcommands), argc, argv);
}
