/* orbitcomb-validator: judges results. Each verdict is one line on standard output. */
#include "app/job/search_options.h"
#include "app/system/program.h"
#include "kernels/backends.h"
#include "kernels/cpu/cpu.h"
#include "kernels/reference/reference.h"
#include "validator/audit.h"
#include "validator/check.h"
#include "validator/compare.h"
#include "validator/sample.h"
#include "validator/staged_rows.h"
#include "validator/verdict.h"
#include "wrappers/log.h"
#include "wrappers/os/entropy.h"
#include "wrappers/os/files.h"

#include <inttypes.h>
#include <stdlib.h>

enum { EXIT_VALID, EXIT_INVALID, EXIT_WRONG_USE, EXIT_CANNOT_TELL };

static const char usage[] =
    "Usage: orbitcomb-validator check RESULT... [the search's options]\n"
    "       orbitcomb-validator compare RESULT RESULT [the search's options]\n"
    "       orbitcomb-validator audit [--full] RESULT... <the search's options>\n\n"
    "Exit codes: 0 valid, 1 invalid, 2 wrong use, 3 cannot tell now.\n"
    "check and audit take one RESULT for each -i. With the search's options, check holds a result\n"
    "to that search, and compare recomputes the rows that only one of the results vouches for.\n"
    "All ignore -o, -c and options that change no row.";

/* The reference takes ten times as long, so this share adds a tenth to the cost of audits. */
static const double default_reference_share = 0.01;

typedef struct {
    oc_text_list operands; /* the command, then the results */
    oc_job_request job;
    bool full;
    uint32_t sample_size;     /* or 0 */
    const char *backend_name; /* or NULL */
    double reference_share;   /* or -1 */
    oc_text_list search_hashes;
} command_line;

static oc_status parse(int argc, char **argv, command_line *line, bool *answered) {
    *line = (command_line){.job.search = oc_default_request, .reference_share = -1};
    struct {
        oc_request device;
        const char *value;
        bool flag;
    } ignored = {oc_default_request};
    const oc_option_group groups[] = {
        oc_file_options(&line->job),          oc_search_options(&line->job.search),
        oc_binary_options(&line->job.search), oc_result_options(&line->job),
        oc_device_options(&ignored.device),   oc_staged_options(&line->job.search)};
    const oc_option own_options[] = {
        {0, "full", .help = "recompute every template", .flag = &line->full},
        {0, "sample", "N", "templates to recompute (1% of them, and at least 48)",
         .count = &line->sample_size, .least = 1, .most = OC_MAX_TEMPLATES},
        {0, "recompute-on", "NAME", "reference or cpu (cpu, but reference for --full)",
         .text = &line->backend_name},
        {0, "reference-share", "SHARE",
         "of sampled audits, drawn at random for the reference (0.01)",
         .real = &line->reference_share, .most = 1},
        {0, "search-hash", "HASH", "what your records give for the whole search, one for each -i",
         .list = &line->search_hashes},
        /* The rest of what a search's command line can hold. */
        {0, "checkpoint-interval", "TIME", .text = &ignored.value},
        {0, "batch-size", "N", .text = &ignored.value},
        {'z', "debug", .flag = &ignored.flag},
        {0},
    };
    const oc_command command = {
        .usage = usage,
        .tables = {own_options, groups[0].options, groups[1].options, groups[2].options,
                   groups[3].options, groups[4].options, groups[5].options},
        .operands = &line->operands,
    };
    const oc_status status = oc_parse_arguments(&command, argc, argv, answered);
    return status == OC_ERROR_VALUE ? OC_WRONG_USE("%s", oc_error_message()) : status;
}

static oc_status check(const char *path) {
    oc_result_file file;
    const oc_status status = oc_check_result(path, &file);
    free(file.part.template_peaks.items);
    OC_TRY(status);
    printf("valid: %u rows, well formed and in order\n", file.candidates.count);
    return OC_OK;
}

/* An input that has changed on the server's disk would make every honest result look wrong. */
static oc_status check_recorded_hashes(oc_text_list hashes, const oc_job *job) {
    for (uint32_t member = 0; member < hashes.count; member++) {
        const oc_planned_series *series = &job->plan.members[member];
        if (strtoull(hashes.items[member], NULL, 16) != series->search_hash)
            return OC_FAIL(OC_ERROR_OTHER,
                           "%s, the bank, the zap list or the options have changed: they give the "
                           "search %016" PRIx64 ", not %s",
                           series->name, series->search_hash, hashes.items[member]);
    }
    return OC_OK;
}

/* A result is judged by the revision that made it, unless the options name one. A workunit's
 * revision never depends on this, so a host cannot choose it. */
static oc_status open_search(const command_line *line, oc_job_request request, oc_job *job) {
    const char *result_path = line->operands.items[1];
    oc_result_file file = {0};
    if (!oc_is_stream(result_path) && oc_check_result(result_path, &file) == OC_OK)
        request.search.default_revision = file.format->method->revision;
    free(file.part.template_peaks.items);
    OC_TRY(oc_own_fault(oc_job_open(&request, job)));
    return check_recorded_hashes(line->search_hashes, job);
}

/* In either order, a fault of the server's own comes before a verdict on the other file. */
static oc_status check_both(const char *const paths[2], oc_result_file files[2]) {
    const oc_status status = oc_check_result(paths[0], &files[0]);
    if (status == OC_OK || status == OC_ERROR_VALUE)
        OC_TRY(oc_check_result(paths[1], &files[1]));
    return status;
}

static oc_status confirm_rows(const command_line *line, const oc_result_file files[2],
                              const oc_candidates unconfirmed[2]) {
    oc_job_request request = line->job;
    request.witness_paths.count = 0;
    const oc_audit_request audit = {.backend = request.search.is_staged ? &oc_cpu_backend
                                                                        : &oc_reference_backend,
                                    .needs_hash = line->search_hashes.count > 0};
    oc_job job;
    oc_status status = open_search(line, request, &job);
    if (status == OC_OK && request.search.is_staged)
        status = oc_compare_signals(&job.plan.members->staging, &files[0], &files[1]);
    for (unsigned side = 0; side < 2 && status == OC_OK; side++)
        status = oc_audit_rows(&job, files[side].path, audit, &unconfirmed[side]);
    oc_job_close(&job);
    return status;
}

static oc_status compare_files(const command_line *line, bool has_options,
                               const oc_result_file files[2]) {
    static oc_agreement agreement;
    const oc_status status = oc_compare_results(&files[0], &files[1], &agreement);
    if (status == OC_ERROR_VALUE && line->job.search.is_staged) {
        OC_TRY(confirm_rows(line, files, agreement.unconfirmed));
        puts("valid: the rows differ, but each is true, and both show the same signals");
        return OC_OK;
    }
    OC_TRY(status);
    if (!has_options && agreement.disputed_hz > 0)
        return OC_INVALID(
            "%s has another orbit than %s at %.6f Hz; only the search's options can show a tie",
            files[0].path, files[1].path, agreement.disputed_hz);
    if (has_options && agreement.unconfirmed[0].count + agreement.unconfirmed[1].count > 0)
        OC_TRY(confirm_rows(line, files, agreement.unconfirmed));
    printf("valid: %u rows paired, %u of them with tied orbits, %u excused as near-ties; "
           "largest power difference %.1e\n",
           agreement.paired_rows, agreement.tied_rows, agreement.excused_rows,
           agreement.largest_difference);
    return OC_OK;
}

static bool has_audit_options(const command_line *line) {
    return line->full || line->sample_size || line->backend_name || line->reference_share >= 0;
}

static oc_status compare(const command_line *line, bool has_options) {
    if (has_options && (line->job.inputs.count != 1 || !oc_request_has_bank(&line->job.search) ||
                        has_audit_options(line)))
        return OC_WRONG_USE(
            "compare takes no options, or those of one workunit's search; see --help");
    static oc_result_file files[2];
    oc_status status = check_both(line->operands.items + 1, files);
    if (status == OC_OK)
        status = compare_files(line, has_options, files);
    free(files[0].part.template_peaks.items);
    free(files[1].part.template_peaks.items);
    return status;
}

static oc_status audit_members(const command_line *line, const oc_job *job,
                               const oc_backend *backend) {
    oc_audit_totals totals = {0};
    for (uint32_t member = 0; member < job->scope.member_count; member++) {
        const uint32_t template_count = oc_job_templates(job, member).count;
        uint32_t sample_size = line->full ? template_count : line->sample_size;
        if (backend && sample_size == 0)
            sample_size = oc_default_sample_size(template_count);
        const oc_audit_request request = {sample_size, backend, line->search_hashes.count > 0};
        OC_TRY(oc_audit(job, member, line->operands.items[1 + member], request, &totals));
    }
    if (backend)
        printf("valid: %u of %zu templates recomputed on %s; largest power difference %.1e\n",
               totals.recomputed_templates, (size_t)job->total_template_count, backend->name,
               totals.largest_difference);
    else
        puts("valid: well formed, in order, and possible in this search");
    return OC_OK;
}

/* Without a back end, it recomputes nothing. */
static oc_status hold_to_search(const command_line *line, const oc_backend *backend) {
    const oc_job_request *request = &line->job;
    const uint32_t result_count = line->operands.count - 1;
    if (result_count == 0 || request->inputs.count != result_count ||
        !oc_request_has_bank(&request->search))
        return OC_WRONG_USE(
            "%s needs a workunit (-i) for each result, and a bank (-t, --pb-min or "
            "--acc-max); for isolated pulsars that is a file with the line 1000 0 0",
            line->operands.items[0]);
    const bool needs_witnesses = backend && (!line->full || request->search.is_staged);
    if (request->witness_paths.count != result_count &&
        (needs_witnesses || request->witness_paths.count > 0))
        return OC_WRONG_USE(
            "give a --witness-file for each result; check can do without, and so can "
            "audit --full unless the search is in stages");
    oc_job job;
    oc_status status = open_search(line, *request, &job);
    if (status == OC_OK)
        status = audit_members(line, &job, backend);
    oc_job_close(&job);
    return status;
}

/* A fault that the tuned code has on both the host and the server shows only on the reference. */
static oc_status choose_backend(const command_line *line, const oc_backend **backend) {
    const char *name = line->backend_name;
    if (line->reference_share >= 0 && (name || line->full))
        return OC_WRONG_USE("--reference-share excludes --recompute-on and --full");
    if (name && (oc_find_backend(name, backend) != OC_OK || oc_runs_on_gpus(*backend)))
        return OC_WRONG_USE("--recompute-on takes reference or cpu, not \"%s\"", name);
    if (name)
        return OC_OK;
    const double share =
        line->reference_share < 0 ? default_reference_share : line->reference_share;
    bool is_drawn;
    OC_TRY(oc_unpredictable_chance(share, &is_drawn));
    *backend = line->full || is_drawn ? &oc_reference_backend : &oc_cpu_backend;
    return OC_OK;
}

static oc_status audit(const command_line *line) {
    if (line->full && line->sample_size)
        return OC_WRONG_USE("--full and --sample exclude each other");
    const oc_backend *backend;
    OC_TRY(choose_backend(line, &backend));
    return hold_to_search(line, backend);
}

static oc_status run(const command_line *line, int argc) {
    const oc_text_list words = line->operands;
    const char *command = words.count > 0 ? words.items[0] : "";
    if (line->search_hashes.count > 0 && line->search_hashes.count != line->job.inputs.count)
        return OC_WRONG_USE("give one --search-hash for each -i, or none");
    if (strcmp(command, "audit") == 0)
        return audit(line);
    /* Ignoring an option would pass for a check that was never made. */
    const bool has_options = argc > (int)words.count + 1;
    if (strcmp(command, "check") == 0 && words.count == 2 && !has_options)
        return check(words.items[1]);
    if (strcmp(command, "check") == 0 && has_options && !has_audit_options(line))
        return hold_to_search(line, NULL);
    if (strcmp(command, "compare") == 0 && words.count == 3)
        return compare(line, has_options);
    return OC_WRONG_USE("expected check RESULT, compare RESULT RESULT, or audit; see --help");
}

static int report(const char *verdict, int exit_code) {
    char reason[2048];
    snprintf(reason, sizeof reason, "%s", oc_error_message());
    oc_make_printable(reason);
    printf("%s: %s\n", verdict, reason);
    return exit_code;
}

int main(int argc, char **argv) {
    oc_start_program();
    command_line line;
    bool answered;
    oc_status status = parse(argc, argv, &line, &answered);
    if (status == OC_OK && !answered)
        status = run(&line, argc);
    oc_job_request_free(&line.job);
    free(line.operands.items);
    free(line.search_hashes.items);
    switch (status) {
    case OC_OK:
        return EXIT_VALID;
    case OC_ERROR_VALUE:
        return report("invalid", EXIT_INVALID);
    case OC_ERROR_FILE_KIND:
        return report("wrong use", EXIT_WRONG_USE);
    default:
        return report("cannot tell", EXIT_CANNOT_TELL);
    }
}
