#include "app/tool/commands.h"
#include "server/project.h"
#include "server/work/order.h"

#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: orbitcomb-tool make-work FOLDER... -t BANK [-l ZAPLIST] [options]\n\n"
    "Creates BOINC jobs for the workunits (.bin4, .binary) in the folders, unless they have been\n"
    "given this search before. The search's own options go to every job.";

enum { SECONDS_A_DAY = 86400, MAX_OPTIONS = OC_COUNT_OF((oc_job_options){0}.options) };

/* The search's options, changed to keep their values as they were typed. */
typedef struct {
    oc_option options[MAX_OPTIONS + 1];
    const char *texts[MAX_OPTIONS];
    bool flags[MAX_OPTIONS];
} passed_options;

/* A job names its own files, its inputs are workunits, and its bank is a file. */
static bool suits_a_job(const oc_option *option, const oc_job_request *request) {
    oc_bank_request unused;
    const oc_bank_options bank_making = oc_bank_request_options(&unused);
    for (const oc_option *other = bank_making.options; other->name; other++)
        if (strcmp(option->name, other->name) == 0)
            return false;
    return !option->list && option->text != &request->checkpoint_path &&
           option->count != &request->reading.signedness;
}

static void pass_on(const oc_job_options *own, const oc_job_request *request,
                    passed_options *passed) {
    size_t count = 0;
    for (size_t place = 0; place < MAX_OPTIONS && own->options[place].name; place++) {
        const oc_option *option = &own->options[place];
        if (!suits_a_job(option, request))
            continue;
        oc_option kept = {option->letter, option->name, option->value_name, option->help};
        if (option->text == &request->bank_path && kept.help)
            kept.help = "orbit templates; `orbitcomb-tool bank` makes them";
        if (option->text == &request->bank_path || option->text == &request->zaplist_path)
            kept.text = option->text;
        else if (option->flag)
            kept.flag = &passed->flags[count];
        else
            kept.text = &passed->texts[count];
        passed->options[count++] = kept;
    }
}

static oc_status spell_out(const passed_options *passed, oc_order *order) {
    oc_path line = {""};
    for (size_t place = 0; passed->options[place].name; place++) {
        const char *name = passed->options[place].name, *value = passed->texts[place];
        if (value && !oc_is_plain(value))
            return OC_FAIL(OC_ERROR_VALUE,
                           "--%s may hold only letters, digits and . _ + - in a job, not \"%s\"",
                           name, value);
        if (value || passed->flags[place])
            line = oc_path_of("%s --%s%s%.*s", line.text, name, value ? " " : "", OC_OPTIONS_BYTES,
                              value ? value : "");
        if (strlen(line.text) > OC_OPTIONS_BYTES)
            return OC_FAIL(OC_ERROR_VALUE, "the search's options pass %d bytes", OC_OPTIONS_BYTES);
    }
    memcpy(order->terms.options, line.text + 1, OC_OPTIONS_BYTES);
    return OC_OK;
}

/* Reads the options as a job will have them. */
static oc_status make_work(oc_order *order, const oc_job_options *search_options) {
    oc_words words = {0};
    oc_words_add_each(&words, "orbitcomb %s", order->terms.options);
    bool answered;
    oc_status status = words.is_incomplete
                           ? OC_FAIL(OC_ERROR_MEMORY, "out of memory for the options")
                           : oc_parse_arguments(&(oc_command){.tables = {search_options->options}},
                                                (int)words.count, words.items, &answered);
    for (const oc_option *option = search_options->options; option->name; option++)
        if (option->count == &order->search.method)
            order->method = option->choices[*option->count];
    if (status == OC_OK)
        status = oc_make_work(order);
    oc_words_free(&words);
    return status;
}

static oc_status check(const oc_order *order) {
    const oc_terms *terms = &order->terms;
    if (order->folders.count == 0 || !order->search.bank_path)
        return OC_FAIL(OC_ERROR_FILE_KIND, "name a folder of workunits, and with -t a bank");
    if (order->bundle_size > 1 && order->part_templates > 0)
        return OC_FAIL(OC_ERROR_VALUE, "--bundle and --split exclude each other");
    if (!terms->is_audited && terms->quorum == 1)
        return OC_FAIL(OC_ERROR_VALUE, "--quorum 1 needs --audit, or any result would be believed");
    if (!terms->is_audited && terms->audit_sample > 0)
        return OC_FAIL(OC_ERROR_VALUE, "--audit-sample needs --audit");
    return OC_OK;
}

static oc_status run(int argc, char **argv, oc_order *order) {
    oc_terms *terms = &order->terms;
    double deadline_days = 7;
    const oc_option options[] = {
        {0, "project", "FOLDER", "the BOINC project's root (.)", .text = &order->project},
        {'n', "dry-run", .help = "list the jobs, and change nothing", .flag = &order->is_dry_run},
        {0, "bundle", "N", "workunits in a job (1)", .count = &order->bundle_size, .least = 1,
         .most = OC_MAX_BUNDLE},
        {0, "split", "K", "split each search into jobs of at most K templates",
         .count = &order->part_templates, .least = 1, .most = OC_MAX_TEMPLATES},
        {0, "quorum", "N", "results that must agree (2)", .count = &terms->quorum, .least = 1,
         .most = 5},
        {0, "audit", .help = "ask for witnesses, and audit every result",
         .flag = &terms->is_audited},
        {0, "audit-sample", "N", "templates that an audit recomputes (the validator's default)",
         .count = &terms->audit_sample, .least = 1, .most = OC_MAX_TEMPLATES},
        {0, "deadline", "DAYS", "time that a host has for a job (7)", .real = &deadline_days,
         .least = 0.01, .most = 365},
        {0, "batch", "N", "BOINC's batch number (0)", .count = &terms->batch, .most = INT32_MAX},
        {0, "limit", "N", "take at most this many new workunits", .count = &order->workunit_limit,
         .least = 1, .most = UINT32_MAX},
        {0, "retry-failed", .help = "also make new jobs for those that failed",
         .flag = &order->retries_failed},
        {0},
    };
    const oc_job_options search_options = oc_job_request_options(&order->search);
    passed_options passed = {0};
    pass_on(&search_options, &order->search, &passed);
    const oc_command command = {
        .usage = usage, .tables = {options, passed.options}, .operands = &order->folders};
    bool answered;
    OC_TRY(oc_parse_arguments(&command, argc, argv, &answered));
    if (answered)
        return OC_OK;
    terms->deadline_s = (uint32_t)(deadline_days * SECONDS_A_DAY);
    OC_TRY(check(order));
    OC_TRY(spell_out(&passed, order));
    return make_work(order, &search_options);
}

oc_status oc_make_work_command(int argc, char **argv) {
    oc_order order = {
        .project = ".", .terms.quorum = 2, .bundle_size = 1, .workunit_limit = UINT32_MAX};
    const oc_status status = run(argc, argv, &order);
    free((void *)order.folders.items);
    return status;
}
