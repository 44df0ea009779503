#include "app/tool/commands.h"
#include "demod/inputs/coordinates.h"
#include "followup/exports.h"
#include "wrappers/log.h"
#include "wrappers/memory.h"
#include "wrappers/paths.h"

static const char usage[] =
    "Usage: orbitcomb-tool export RESULT -o NAME [options]\n\n"
    "Refines a search's rows and writes them for other programs: in all four formats, or in those\n"
    "that are named. The result names its input, bank, zap list and options. The search's own\n"
    "options override them, and are needed for stock BRP4's results.";

/* The first two have one file for all rows, and the others one for each. */
typedef enum { CSV, PULSARX, PAR, DAT, FORMATS } format;
static const char *const suffixes[FORMATS] = {"csv", "candfile", "par", "dat"};

typedef struct {
    const char *name, *rows;
    bool wants[FORMATS];
    oc_study *study;
    oc_task raw;
} exporter;

typedef oc_status file_step(exporter *work, format kind, const oc_refined *refined,
                            const char *path);

static oc_status for_each_file(exporter *work, file_step *step) {
    const bool wants_all = !memchr(work->wants, true, sizeof work->wants);
    for (format kind = CSV; kind < FORMATS; kind++) {
        const uint32_t count = kind < PAR ? 1 : work->study->refined_count;
        for (uint32_t place = 0; place < count && (wants_all || work->wants[kind]); place++) {
            const oc_refined *refined = &work->study->refined[place];
            char path[OC_FOUND_PATH_BYTES];
            if (kind < PAR)
                snprintf(path, sizeof path, "%s.%s", work->name, suffixes[kind]);
            else
                snprintf(path, sizeof path, "%s_%u.%s", work->name, refined->row_number,
                         suffixes[kind]);
            OC_TRY(step(work, kind, refined, path));
        }
    }
    return OC_OK;
}

static oc_status check_file(exporter *work, format kind, const oc_refined *refined,
                            const char *path) {
    (void)kind, (void)refined;
    return oc_origin_check_output(work->study->origin, path);
}

static oc_status write_series(exporter *work, const oc_refined *refined, const char *path) {
    oc_observation *series = &work->study->series;
    if (!work->raw.series) {
        oc_free_pages(series->samples); /* the whitened ones have served */
        series->samples = NULL;
        OC_TRY(oc_job_read_task(&work->study->job, 0, &work->raw));
    }
    oc_observation raw = *series;
    raw.samples = work->raw.series;
    return oc_export_demodulated(path, &raw, &oc_adopted(refined)->spin.orbit);
}

static oc_status write_file(exporter *work, format kind, const oc_refined *refined,
                            const char *path) {
    switch (kind) {
    case CSV:
        return oc_export_csv(path, work->study);
    case PULSARX:
        return oc_export_pulsarx(path, work->study);
    case PAR:
        return oc_export_par(path, work->study, refined);
    default:
        return write_series(work, refined, path);
    }
}

static oc_status export_rows(const oc_origin *origin, exporter *work) {
    if (!work->name)
        return OC_FAIL(OC_ERROR_FILE_KIND, "say with -o how the files' names begin");
    if (!*oc_base_name(work->name))
        return OC_FAIL(OC_ERROR_FILE_KIND, "-o %s: add how the files' names begin, as in %sbest",
                       work->name, work->name);
    OC_TRY(oc_study_open(origin, work->rows, &work->study));
    OC_TRY(for_each_file(work, check_file));
    if (work->study->refined_count == 0)
        oc_log(OC_LOG_WARNING, "%s has no rows", origin->result_path);
    else if (!work->study->series.is_barycentred)
        oc_log(OC_LOG_WARNING,
               "%s: its frame is %s, and so is that of the exported frequencies and epochs; "
               "fold with them without barycentring",
               origin->request.inputs.items[0], oc_frame_name(&work->study->series));
    OC_TRY(oc_study_refine(work->study, false));
    return for_each_file(work, write_file);
}

oc_status oc_export_command(int argc, char **argv) {
    exporter work = {.rows = "1-1"};
    const oc_option options[] = {
        {'o', "output-name", "NAME", "how the files' names begin", .text = &work.name},
        {'r', "rows", "LIST", "the rows, such as 1-3,7 or all (1)", .text = &work.rows},
        {0, "csv", .help = "NAME.csv: a table of the rows", .flag = &work.wants[CSV]},
        {0, "pulsarx", .help = "NAME.candfile: for PulsarX", .flag = &work.wants[PULSARX]},
        {0, "par", .help = "NAME_ROW.par: a timing model", .flag = &work.wants[PAR]},
        {0, "dat", .help = "NAME_ROW.dat and .inf: the series without the orbit",
         .flag = &work.wants[DAT]},
        {0},
    };
    oc_origin origin;
    bool answered;
    oc_status status = oc_origin_parse(usage, options, argc, argv, &origin, &answered);
    if (status == OC_OK && !answered)
        status = export_rows(&origin, &work);
    oc_free_pages(work.raw.series);
    oc_study_close(work.study);
    oc_origin_free(&origin);
    return status;
}
