#include "app/job/search_options.h"
#include "app/tool/commands.h"
#include "app/tool/filterbank_workunits.h"
#include "demod/methods/methods.h"
#include "formats/text/values.h"
#include "server/project.h"
#include "server/work/order.h"

#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: orbitcomb-tool make-work FOLDER... -t BANK [-l ZAPLIST] [options]\n"
    "       orbitcomb-tool make-work FOLDER... --acc-max M/S^2 --tobs TIME [options]\n"
    "       orbitcomb-tool make-work FOLDER... --staged --pb-min TIME --tobs TIME [options]\n"
    "       orbitcomb-tool make-work FILTERBANK... --dm-max DM -t BANK [options]\n\n"
    "Creates BOINC jobs for the workunits (.bin4, .binary) in the folders, unless they have been\n"
    "given this search before. The search's own options go to every job. Each filterbank is\n"
    "one beam, which is first masked and dedispersed into a workunit for each trial DM.";

enum { SEARCH, BINARIES, STAGES, GROUPS }; /* of the search's options */
enum { SECONDS_A_DAY = 86400, MAX_OPTIONS = OC_COUNT_OF((oc_option_group){0}.options) };

static const double default_job_minutes = 10;

/* The search's options, which also keep their values as they were typed, for the jobs. */
typedef struct {
    oc_request *request;
    oc_option_group group;
    const char *texts[MAX_OPTIONS]; /* by the option whose name is the setting's */
} passed_options;

static oc_status store_and_keep(const oc_option *option, const char *text) {
    passed_options *passed = option->target;
    const bool names_file = oc_has_suffix(option->key, "-file"); /* a job has its own copies */
    if (!names_file && !oc_is_plain(text))
        return OC_FAIL(OC_ERROR_VALUE,
                       "--%s may hold only letters, digits and . _ + - in a job, not \"%s\"",
                       option->name, text);
    for (size_t index = 0; passed->group.options[index].name && !names_file; index++)
        if (strcmp(passed->group.options[index].name, option->key) == 0)
            passed->texts[index] = text;
    return oc_request_set(passed->request, option->key, option->name, text);
}

static void pass_on(oc_request *request, oc_option_group all, passed_options *passed) {
    *passed = (passed_options){request};
    oc_option *kept = passed->group.options;
    for (const oc_option *option = all.options; option->name; option++) {
        if (strcmp(option->name, "signedness") == 0) /* a job's inputs are workunits */
            continue;
        *kept = *option;
        kept->store = store_and_keep;
        kept->target = passed;
        if (kept->letter == 't' && kept->help)
            kept->help = "orbits or accelerations; `orbitcomb-tool bank` makes them";
        kept++;
    }
}

/* A host sees only a bank's file, and would take brp4 for a workunit. */
static oc_status name_general_method(passed_options *passed) {
    const oc_option method = {0, "method", .key = "method", .target = passed};
    return oc_request_has(passed->request, "method")
               ? OC_OK
               : store_and_keep(&method, oc_general_method->name);
}

/* Appends to `line`, which starts with a space. */
static oc_status spell_out(const passed_options *passed, oc_path *line) {
    for (size_t index = 0; passed->group.options[index].name; index++) {
        const oc_option *option = &passed->group.options[index];
        if (!passed->texts[index])
            continue;
        /* Volunteers may still run the first release, which has only the old name. */
        const char *name = strcmp(option->name, "f-max") == 0 ? "f0" : option->name;
        *line = oc_path_of("%s --%s%s%.*s", line->text, name, option->value_name ? " " : "",
                           OC_OPTIONS_BYTES, option->value_name ? passed->texts[index] : "");
        if (strlen(line->text) > OC_OPTIONS_BYTES)
            return OC_FAIL(OC_ERROR_VALUE, "the search's options pass %d bytes", OC_OPTIONS_BYTES);
    }
    return OC_OK;
}

static oc_status store_size_class(const oc_option *option, const char *text) {
    static const char *const names[] = {[OC_CPU_HOST] = "cpu", [OC_GPU_HOST] = "gpu", NULL};
    uint32_t index;
    OC_TRY(oc_parse_choice(option->name, text, names, &index));
    *(oc_size_class *)option->target = (oc_size_class)index;
    return OC_OK;
}

/* The limits of the binaries only make the bank, unless the search is in stages. */
static oc_status set_job_options(passed_options passed[GROUPS], oc_order *order) {
    if (!order->search.bank_path)
        OC_TRY(name_general_method(&passed[SEARCH]));
    oc_path line = {""};
    for (int group = 0; group < (order->search.is_staged ? GROUPS : BINARIES); group++)
        OC_TRY(spell_out(&passed[group], &line));
    memcpy(order->policy.options, line.text + 1, OC_OPTIONS_BYTES);
    return OC_OK;
}

static oc_status check_staged(const oc_order *order) {
    const oc_request *search = &order->search;
    const oc_bank_request *binaries = &search->binaries;
    if (!search->is_staged && oc_wants_orbits(binaries))
        return OC_FAIL(OC_ERROR_VALUE, "--pb-min needs --staged; for an exhaustive search, make "
                                       "the bank with `orbitcomb-tool bank` and name it with -t");
    if (!search->is_staged && (search->staged_loss != 0 || oc_wants_ellipses(binaries)))
        return OC_FAIL(OC_ERROR_VALUE, "--staged-loss and --ecc-max need --staged");
    if (search->is_staged && search->bank_path)
        return OC_FAIL(OC_ERROR_VALUE, "--staged makes its own bank; drop -t");
    if (search->is_staged && !order->policy.is_audited)
        return OC_FAIL(OC_ERROR_VALUE, "--staged needs --audit, since its results of noise have "
                                       "too few rows to show that the work was done");
    return OC_OK;
}

static oc_status check(const oc_order *order) {
    const oc_job_policy *policy = &order->policy;
    const oc_request *search = &order->search;
    if (order->folders.count == 0 ||
        !(search->bank_path || oc_wants_accelerations(&search->binaries) ||
          oc_wants_orbits(&search->binaries)))
        return OC_FAIL(OC_ERROR_FILE_KIND, "name a folder of workunits or a filterbank, and a bank "
                                           "with -t or --acc-max, or --staged and --pb-min");
    OC_TRY(check_staged(order));
    if (search->bank_path && oc_bank_setting_given(search))
        return OC_FAIL(OC_ERROR_VALUE, "-t and --%s exclude each other",
                       oc_bank_setting_given(search));
    if (!search->bank_path && oc_request_has(search, "bank-format"))
        return OC_FAIL(OC_ERROR_VALUE, "--bank-format needs -t");
    if (order->bundle_size > 1 && order->part_templates > 0)
        return OC_FAIL(OC_ERROR_VALUE, "--bundle and --split exclude each other");
    if (!policy->is_audited && policy->quorum == 1)
        return OC_FAIL(OC_ERROR_VALUE, "--quorum 1 needs --audit, or any result would be believed");
    if (!policy->is_audited && (policy->audit_sample > 0 || policy->audit_share < 1))
        return OC_FAIL(OC_ERROR_VALUE, "--audit-sample or --audit-share needs --audit");
    if (policy->size_class != OC_ANY_HOST && (order->bundle_size > 1 || order->part_templates > 0))
        return OC_FAIL(OC_ERROR_VALUE, "--for chooses --bundle and --split, and so excludes them");
    if (policy->size_class == OC_ANY_HOST && order->job_minutes != default_job_minutes)
        return OC_FAIL(OC_ERROR_VALUE, "--minutes needs --for");
    return OC_OK;
}

static oc_status run(int argc, char **argv, oc_order *order, oc_filterbank_workunits *workunits) {
    oc_job_policy *policy = &order->policy;
    double deadline_days = 7;
    const oc_option options[] = {
        {0, "project", "FOLDER", "the BOINC project's root (.)", .text = &order->project},
        {'n', "dry-run", .help = "list the jobs, and change nothing", .flag = &order->is_dry_run},
        {0, "bundle", "N", "workunits in a job (1)", .count = &order->bundle_size, .least = 1,
         .most = OC_MAX_BUNDLE},
        {0, "split", "K", "split each search into jobs of at most K templates",
         .count = &order->part_templates, .least = 1, .most = OC_MAX_TEMPLATES},
        {0, "for", "HOST", "cpu or gpu: bundle or split to suit such hosts, and send it to them",
         .store = store_size_class, .target = &policy->size_class},
        {0, "minutes", "N", "with --for, how long a job should run (10)",
         .real = &order->job_minutes, .least = 1e-6, .most = 1e5},
        {0, "quorum", "N", "results that must agree (2)", .count = &policy->quorum, .least = 1,
         .most = 5},
        {0, "audit", .help = "ask for witnesses, and audit the results",
         .flag = &policy->is_audited},
        {0, "audit-sample", "N", "templates that an audit recomputes (the validator's default)",
         .count = &policy->audit_sample, .least = 1, .most = OC_MAX_TEMPLATES},
        {0, "audit-share", "SHARE", "of the results, drawn at random, that are audited (1)",
         .real = &policy->audit_share, .least = 0.001, .most = 1},
        {0, "deadline", "DAYS", "time that a host has for a job (7)", .real = &deadline_days,
         .least = 0.01, .most = 365},
        {0, "batch", "N", "BOINC's batch number (0)", .count = &policy->batch, .most = INT32_MAX},
        {0, "limit", "N", "take at most this many new workunits", .count = &order->workunit_limit,
         .least = 1, .most = UINT32_MAX},
        {0, "retry-failed", .help = "also make new jobs for those that failed",
         .flag = &order->retries_failed},
        {0},
    };
    passed_options passed[GROUPS];
    pass_on(&order->search, oc_search_options(&order->search), &passed[SEARCH]);
    pass_on(&order->search, oc_binary_options(&order->search), &passed[BINARIES]);
    pass_on(&order->search, oc_staged_options(&order->search), &passed[STAGES]);
    const oc_option_group dedispersion = oc_dedispersion_options(workunits);
    const oc_command command = {.usage = usage,
                                .tables = {options, passed[SEARCH].group.options,
                                           passed[BINARIES].group.options,
                                           passed[STAGES].group.options, dedispersion.options},
                                .operands = &order->folders};
    bool answered;
    OC_TRY(oc_parse_arguments(&command, argc, argv, &answered));
    if (answered)
        return OC_OK;
    policy->deadline_s = (uint32_t)(deadline_days * SECONDS_A_DAY);
    OC_TRY(check(order));
    OC_TRY(set_job_options(passed, order));
    OC_TRY(oc_dedisperse_filterbanks(workunits, order));
    return oc_make_work(order);
}

oc_status oc_make_work_command(int argc, char **argv) {
    oc_order order = {.project = ".",
                      .search = oc_default_request,
                      .policy = {.quorum = 2, .audit_share = 1, .size_class = OC_ANY_HOST},
                      .job_minutes = default_job_minutes,
                      .bundle_size = 1,
                      .workunit_limit = UINT32_MAX};
    oc_filterbank_workunits workunits = {oc_default_request};
    const oc_status status = run(argc, argv, &order, &workunits);
    oc_filterbank_workunits_close(&workunits);
    free((void *)order.folders.items);
    return status;
}
