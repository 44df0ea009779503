#include "app/tool/commands.h"
#include "followup/page.h"

static const char usage[] =
    "Usage: orbitcomb-tool report RESULT -o PAGE.html [options]\n\n"
    "Refines and folds a search's best rows, and shows them on one self-contained page.\n"
    "The result names its input, bank, zap list and options. The search's own options override\n"
    "them, and are needed for stock BRP4's results.";

static oc_status report(const oc_origin *origin, const char *rows, const char *page_path) {
    if (!page_path)
        return OC_FAIL(OC_ERROR_FILE_KIND, "name the page to write with -o");
    OC_TRY(oc_origin_check_output(origin, page_path));
    oc_study *study;
    oc_status status = oc_study_open(origin, rows, &study);
    if (status == OC_OK)
        status = oc_study_refine(study, true);
    if (status == OC_OK)
        status = oc_page_write(page_path, study);
    oc_study_close(study);
    return status;
}

oc_status oc_report_command(int argc, char **argv) {
    const char *page_path = NULL, *rows = "1-5";
    const oc_option options[] = {
        {'o', "output-file", "FILE", "the page", .text = &page_path},
        {'r', "rows", "LIST", "the rows to fold, such as 1-3,7 or all (1-5)", .text = &rows},
        {0},
    };
    oc_origin origin;
    bool answered;
    oc_status status = oc_origin_parse(usage, options, argc, argv, &origin, &answered);
    if (status == OC_OK && !answered)
        status = report(&origin, rows, page_path);
    oc_origin_free(&origin);
    return status;
}
