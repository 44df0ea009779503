#include "server/work/pending_inputs.h"

#include "formats/series/workunit.h"
#include "library/search_plan.h"
#include "wrappers/hash.h"
#include "wrappers/os/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A folder may hold other pulsar formats beside the workunits that were made from them. */
static oc_status refuse_unconverted(const char *path) {
    static const char *const suffixes[] = {".dat", ".sdat", ".inf", ".tim", ".fil"};
    const char *suffix = strrchr(oc_base_name(path), '.');
    for (size_t index = 0; suffix && index < OC_COUNT_OF(suffixes); index++) {
        const int stem_size = (int)(suffix - path);
        if (strcasecmp(suffix, suffixes[index]) == 0 &&
            !oc_file_exists(oc_path_of("%.*s.bin4", stem_size, path).text) &&
            !oc_file_exists(oc_path_of("%.*s.binary", stem_size, path).text))
            return OC_FAIL(OC_ERROR_FILE_KIND,
                           "%s: jobs take workunits, not PRESTO or SIGPROC files; make a .bin4 or "
                           ".binary of a series with `orbitcomb-tool convert`, and name a "
                           "filterbank itself in place of its folder",
                           path);
    }
    return OC_OK;
}

static bool is_workunit(const char *path) {
    return oc_workunit_bits_by_name(path) != 0;
}

static oc_status list_folder(const char *folder, oc_pending_inputs *pending) {
    const size_t first = pending->paths.count;
    const uint32_t earlier_count = pending->workunit_count;
    OC_TRY(oc_list_folder(folder, &pending->paths));
    for (size_t index = first; index < pending->paths.count; index++) {
        OC_TRY(refuse_unconverted(pending->paths.items[index]));
        pending->workunit_count += is_workunit(pending->paths.items[index]);
    }
    if (pending->workunit_count == earlier_count)
        return OC_FAIL(OC_ERROR_FILE_KIND, "%s: it holds no .bin4 or .binary file", folder);
    return OC_OK;
}

#define NEEDS_NO_JOB                                                                               \
    "NOT (?1 AND finished_at IS NULL AND EXISTS (" OC_FAILED_RANGES("searches.id") "))"

/* Spares a later run the reading of a whole survey's files. */
static oc_status is_unchanged(oc_database *database, const oc_order *order,
                              const oc_pending_inputs *pending, const oc_pending_input *input,
                              int64_t *unchanged) {
    return oc_sql_integer(database,
                          "SELECT 1 FROM searches WHERE " NEEDS_NO_JOB " AND path = ? AND "
                          "recipe = ? AND file_bytes = ? AND file_changed_ns = ?",
                          OC_VALUES(OC_INTEGER(order->retries_failed), OC_TEXT(input->path),
                                    OC_TEXT(pending->recipe), OC_INTEGER(input->stamp.bytes),
                                    OC_INTEGER(input->stamp.changed_ns)),
                          unchanged);
}

static oc_status describe(const oc_order *order, const oc_planned_series *member,
                          oc_pending_input *input) {
    /* In a series of another length the bank would be too coarse, or its epoch off the middle. */
    if (order->lattice_s > 0 && fabs(order->lattice_s / oc_unpadded_s(member) - 1) > 0.01)
        return OC_FAIL(OC_ERROR_VALUE, "%s: it has %g s of data, but --tobs is %g s", input->path,
                       oc_unpadded_s(member), order->lattice_s);
    snprintf(input->hash, sizeof input->hash, "%016" PRIx64, member->search_hash);
    input->observation = member->observation;
    input->observation.stretches = NULL; /* they are the plan's */
    input->sizes = member->sizes;
    if (oc_band_is_empty(input->sizes.band))
        return OC_FAIL(OC_ERROR_VALUE, "%s: its job would search nothing", input->path);
    return OC_OK;
}

/* Opens them as the application would, so that no job is made that it would refuse. */
static oc_status read_inputs(const oc_order *order, oc_pending_input *inputs, uint32_t count,
                             oc_pending_inputs *pending) {
    oc_text_list paths = {.count = count};
    OC_NEW(paths.items, count);
    for (uint32_t index = 0; index < count; index++)
        paths.items[index] = inputs[index].path;
    oc_search_plan plan;
    oc_status status = oc_plan_for_files(&order->search, paths, (oc_poller){0}, &plan);
    for (uint32_t index = 0; index < count && status == OC_OK; index++)
        status = describe(order, &plan.members[index], &inputs[index]);
    if (status == OC_OK) { /* workunits of one order agree in these */
        pending->bank_count = plan.members->bank.count;
        pending->uses_zaplist = plan.members->zaplist_path != NULL;
    }
    oc_search_plan_close(&plan);
    free((void *)paths.items);
    return status;
}

/* Adds up to `*wanted` inputs from the paths at `*next`, and lowers that by the new ones. */
static oc_status add_more(oc_database *database, const oc_order *order, oc_pending_inputs *pending,
                          size_t *next, uint32_t *wanted) {
    oc_pending_input *inputs = pending->inputs + pending->input_count;
    uint32_t count = 0;
    for (; *next < pending->paths.count && count < *wanted; ++*next) {
        const char *path = pending->paths.items[*next];
        if (!is_workunit(path))
            continue;
        inputs[count].path = path;
        int64_t unchanged;
        OC_TRY(oc_stamp_file(path, &inputs[count].stamp));
        OC_TRY(is_unchanged(database, order, pending, &inputs[count], &unchanged));
        count += !unchanged;
    }
    if (count > 0)
        OC_TRY(read_inputs(order, inputs, count, pending));
    pending->input_count += count;
    for (uint32_t index = 0; index < count; index++) {
        int64_t known;
        OC_TRY(oc_sql_integer(
            database, "SELECT 1 FROM searches WHERE " NEEDS_NO_JOB " AND hash = ?",
            OC_VALUES(OC_INTEGER(order->retries_failed), OC_TEXT(inputs[index].hash)), &known));
        *wanted -= !known;
    }
    return OC_OK;
}

oc_status oc_find_pending_inputs(oc_database *database, const oc_order *order,
                                 oc_pending_inputs *pending) {
    *pending = (oc_pending_inputs){0};
    const oc_job_policy *policy = &order->policy;
    const oc_path recipe = oc_path_of("%s %s %s", policy->bank, policy->zaplist, policy->options);
    snprintf(pending->recipe, sizeof pending->recipe, "%016" PRIx64,
             oc_hash(0, recipe.text, strlen(recipe.text)));
    for (uint32_t index = 0; index < order->folders.count; index++)
        OC_TRY(list_folder(order->folders.items[index], pending));
    OC_NEW(pending->inputs, pending->workunit_count);
    uint32_t wanted = order->workunit_limit;
    for (size_t next = 0; next < pending->paths.count && wanted > 0;)
        OC_TRY(add_more(database, order, pending, &next, &wanted));
    return OC_OK;
}

void oc_pending_inputs_free(oc_pending_inputs *pending) {
    oc_words_free(&pending->paths);
    free(pending->inputs);
}
