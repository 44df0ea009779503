#include "server/work/survey.h"

#include "wrappers/hash.h"
#include "wrappers/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A folder may hold other pulsar formats beside the workunits that were made from them. */
static oc_status refuse_unconverted(const char *path) {
    static const char *const suffixes[] = {".dat", ".inf", ".tim", ".fil"};
    const char *suffix = strrchr(oc_base_name(path), '.');
    for (size_t place = 0; suffix && place < OC_COUNT_OF(suffixes); place++) {
        const int stem_size = (int)(suffix - path);
        if (strcasecmp(suffix, suffixes[place]) == 0 &&
            !oc_file_exists(oc_path_of("%.*s.bin4", stem_size, path).text) &&
            !oc_file_exists(oc_path_of("%.*s.binary", stem_size, path).text))
            return OC_FAIL(OC_ERROR_FILE_KIND,
                           "%s: jobs take workunits, not PRESTO or SIGPROC files; make a .bin4 or "
                           ".binary of it with `orbitcomb-tool convert`",
                           path);
    }
    return OC_OK;
}

static bool is_workunit(const char *path) {
    return oc_workunit_bits_by_name(path) != 0;
}

static oc_status list_folder(const char *folder, oc_survey *survey) {
    const size_t first = survey->paths.count;
    const uint32_t earlier_count = survey->workunit_count;
    OC_TRY(oc_list_folder(folder, &survey->paths));
    for (size_t place = first; place < survey->paths.count; place++) {
        OC_TRY(refuse_unconverted(survey->paths.items[place]));
        survey->workunit_count += is_workunit(survey->paths.items[place]);
    }
    if (survey->workunit_count == earlier_count)
        return OC_FAIL(OC_ERROR_FILE_KIND, "%s: it holds no .bin4 or .binary file", folder);
    return OC_OK;
}

#define NEEDS_NO_JOB                                                                               \
    "NOT (?1 AND finished_at IS NULL AND EXISTS (" OC_FAILED_RANGES("searches.id") "))"

/* Spares a later run the reading of a whole survey's files. */
static oc_status is_unchanged(oc_database *database, const oc_order *order, const oc_survey *survey,
                              const oc_prospect *prospect, int64_t *unchanged) {
    return oc_sql_integer(database,
                          "SELECT 1 FROM searches WHERE " NEEDS_NO_JOB " AND path = ? AND "
                          "recipe = ? AND file_bytes = ? AND file_changed_ns = ?",
                          OC_VALUES(OC_INTEGER(order->retries_failed), OC_TEXT(prospect->path),
                                    OC_TEXT(survey->recipe), OC_INTEGER(prospect->stamp.bytes),
                                    OC_INTEGER(prospect->stamp.changed_ns)),
                          unchanged);
}

static oc_status describe(const oc_job *job, uint32_t member, oc_prospect *prospect) {
    snprintf(prospect->hash, sizeof prospect->hash, "%016" PRIx64, job->search_hashes[member]);
    prospect->observation = job->members[member].observation;
    prospect->observation.stretches = NULL; /* they are the job's */
    prospect->sizes = job->members[member].sizes;
    if (oc_band_is_empty(prospect->sizes.band))
        return OC_FAIL(OC_ERROR_VALUE, "%s: its job would search nothing", prospect->path);
    return OC_OK;
}

/* Opens them as the application would, so that no job is made that it would refuse. */
static oc_status read_prospects(const oc_order *order, oc_prospect *prospects, uint32_t count,
                                oc_survey *survey) {
    oc_job_request request = order->search;
    OC_NEW(request.inputs.items, count);
    request.inputs.count = count;
    for (uint32_t place = 0; place < count; place++)
        request.inputs.items[place] = prospects[place].path;
    oc_job job;
    oc_status status = oc_job_open(&request, &job);
    for (uint32_t place = 0; place < count && status == OC_OK; place++)
        status = describe(&job, place, &prospects[place]);
    survey->bank_count = job.bank.count;
    survey->uses_zaplist = job.request.zaplist_path != NULL;
    oc_job_close(&job);
    free((void *)request.inputs.items);
    return status;
}

/* Adds up to `*wanted` prospects from the paths at `*next`, and lowers that by the new ones. */
static oc_status survey_more(oc_database *database, const oc_order *order, oc_survey *survey,
                             size_t *next, uint32_t *wanted) {
    oc_prospect *prospects = survey->prospects + survey->prospect_count;
    uint32_t count = 0;
    for (; *next < survey->paths.count && count < *wanted; ++*next) {
        const char *path = survey->paths.items[*next];
        if (!is_workunit(path))
            continue;
        prospects[count].path = path;
        int64_t unchanged;
        OC_TRY(oc_stamp_file(path, &prospects[count].stamp));
        OC_TRY(is_unchanged(database, order, survey, &prospects[count], &unchanged));
        count += !unchanged;
    }
    if (count > 0)
        OC_TRY(read_prospects(order, prospects, count, survey));
    survey->prospect_count += count;
    for (uint32_t place = 0; place < count; place++) {
        int64_t known;
        OC_TRY(oc_sql_integer(
            database, "SELECT 1 FROM searches WHERE " NEEDS_NO_JOB " AND hash = ?",
            OC_VALUES(OC_INTEGER(order->retries_failed), OC_TEXT(prospects[place].hash)), &known));
        *wanted -= !known;
    }
    return OC_OK;
}

oc_status oc_survey_folders(oc_database *database, const oc_order *order, oc_survey *survey) {
    *survey = (oc_survey){0};
    const oc_terms *terms = &order->terms;
    const oc_path recipe = oc_path_of("%s %s %s", terms->bank, terms->zaplist, terms->options);
    snprintf(survey->recipe, sizeof survey->recipe, "%016" PRIx64,
             oc_hash(0, recipe.text, strlen(recipe.text)));
    for (uint32_t place = 0; place < order->folders.count; place++)
        OC_TRY(list_folder(order->folders.items[place], survey));
    OC_NEW(survey->prospects, survey->workunit_count);
    uint32_t wanted = order->workunit_limit;
    for (size_t next = 0; next < survey->paths.count && wanted > 0;)
        OC_TRY(survey_more(database, order, survey, &next, &wanted));
    return OC_OK;
}

void oc_survey_free(oc_survey *survey) {
    oc_words_free(&survey->paths);
    free(survey->prospects);
}
