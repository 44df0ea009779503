#include "app/tool/stored_rows.h"

#include "app/job/search_options.h"
#include "app/tool/server_lists.h"
#include "formats/results/template_columns.h"
#include "server/database.h"
#include "server/project.h"
#include "server/record.h"
#include "server/schema.h"
#include "server/store.h"
#include "wrappers/os/files.h"

typedef struct {
    const char *hash;
    oc_provenance *provenance;
    oc_record job;
    const oc_member *member;
} stored_rows;

static oc_status take_row(const oc_value *cells, unsigned count, void *context) {
    (void)count;
    oc_candidates *candidates = context;
    oc_candidate *row = &candidates->rows[candidates->count++];
    *row = (oc_candidate){.frequency_hz = cells[0].real,
                          .power = cells[1].real,
                          .significance = cells[2].real,
                          .harmonics = (uint32_t)cells[3].integer};
    return oc_stored_motion(cells + 4, &row->motion);
}

static oc_status read_search(oc_database *database, void *context) {
    stored_rows *self = context;
    oc_result_file *result = &self->provenance->result;
    int64_t search_id, job_id;
    OC_TRY(oc_sql_integer(database,
                          "SELECT id FROM searches WHERE hash = ? AND finished_at NOT NULL",
                          OC_VALUES(OC_TEXT(self->hash)), &search_id));
    OC_TRY(oc_sql_integer(database, "SELECT max(job_id) FROM members WHERE search_id = ?",
                          OC_VALUES(OC_INTEGER(search_id)), &job_id));
    OC_TRY(oc_record_read(database, job_id, &self->job));
    for (uint32_t index = 0; index < self->job.member_count; index++)
        if (self->job.members[index].search_id == search_id)
            self->member = &self->job.members[index];
    if (!self->member)
        return OC_FAIL(
            OC_ERROR_VALUE,
            "%s: it has no finished search \"%s\"; `orbitcomb-tool candidates` lists them",
            result->path, self->hash);
    return oc_sql_rows(database,
                       "SELECT frequency_hz, power, significance, harmonics, " OC_MOTION_COLUMNS
                       " FROM candidates WHERE search_id = ? ORDER BY rank LIMIT ?",
                       OC_VALUES(OC_INTEGER(search_id), OC_INTEGER(OC_MAX_CANDIDATES)), take_row,
                       &result->candidates);
}

/* They name no file, so the request keeps none of the words. */
static oc_status parse_options(const oc_job_policy *policy, oc_request *request) {
    *request = oc_default_request;
    oc_words words = {0};
    oc_words_add_each(&words, "orbitcomb %s", policy->options);
    const oc_option_group search = oc_search_options(request),
                          binaries = oc_binary_options(request),
                          stages = oc_staged_options(request);
    bool answered;
    const oc_status status =
        words.is_incomplete
            ? OC_FAIL(OC_ERROR_MEMORY, "out of memory for the job's options")
            : oc_parse_arguments(
                  &(oc_command){"", {search.options, binaries.options, stages.options}},
                  (int)words.count, words.items, &answered);
    oc_words_free(&words);
    return status;
}

/* Leaves a file that the user has named. */
static oc_status find_staged(const char *project, const char *name, char found[OC_FOUND_PATH_BYTES],
                             const char **path) {
    if (*path || !*name)
        return OC_OK;
    oc_path staged;
    OC_TRY(oc_project_staged_path(project, name, &staged));
    snprintf(found, OC_FOUND_PATH_BYTES, "%s", staged.text);
    *path = found;
    return OC_OK;
}

oc_status oc_provenance_from_project(const char *project, const char *hash,
                                     const oc_request *overrides, const char *input_path,
                                     oc_provenance *provenance) {
    static oc_path database_path; /* the provenance keeps it as its result's path */
    static stored_rows stored;
    database_path = oc_path_of("%s/" OC_DATABASE_PATH, project);
    *provenance = (oc_provenance){.result = {database_path.text, .threshold_significance = NAN}};
    stored = (stored_rows){hash, provenance};
    OC_TRY(oc_read_database(database_path.text, read_search, &stored));

    const oc_job_policy *policy = &stored.job.policy;
    const oc_member *member = stored.member;
    oc_result_file *result = &provenance->result;
    result->candidates.method = member->method;
    result->format = oc_result_format_for(member->method, OC_TEMPLATE_COLUMNS);
    snprintf(result->header.options, OC_HEADER_VALUE_BYTES, "%s", policy->options);
    snprintf(result->header.search_hash, OC_HEADER_VALUE_BYTES, "%s", hash);
    provenance->template_count = provenance->bank_count = member->bank_count;

    oc_request *request = &provenance->request;
    OC_TRY(parse_options(policy, request));
    oc_request_override(request, overrides);
    OC_TRY(find_staged(project, policy->bank, provenance->found_paths[0], &request->bank_path));
    OC_TRY(
        find_staged(project, policy->zaplist, provenance->found_paths[1], &request->zaplist_path));
    provenance->input_path = input_path ? input_path : member->source_path.text;
    if (!input_path && !oc_file_exists(provenance->input_path))
        return OC_FAIL(OC_ERROR_IO, "%s: the search's workunit is no longer there; name it with -i",
                       provenance->input_path);
    return OC_OK;
}
