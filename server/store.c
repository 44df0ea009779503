#include "server/store.h"

#include "formats/results/merge.h"
#include "formats/results/result.h"
#include "formats/results/result_reader.h"
#include "formats/results/template_columns.h"
#include "server/schema.h"
#include "wrappers/log.h"
#include "wrappers/os/files.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* The database's write lock keeps two assimilators out of it. */
#define JOINING_FOLDER "orbitcomb-joining"

static oc_status insert_row(oc_database *database, int64_t search_id, int64_t job_id, uint32_t rank,
                            const oc_candidate *row) {
    const oc_template_columns columns = oc_columns_of(&row->motion);
    const double *motion = columns.values;
    return oc_sql_run(
        database,
        "INSERT INTO candidates (search_id, rank, frequency_hz, power, significance, harmonics, "
        "job_id, " OC_MOTION_COLUMNS ", beam_id, is_above_noise) "
        "SELECT ?1, ?, ?, ?, ?5, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, beam_id, "
        "?5 > noise_significance FROM searches WHERE id = ?1",
        OC_VALUES(OC_INTEGER(search_id), OC_INTEGER(rank), OC_REAL(row->frequency_hz),
                  OC_REAL(row->power), OC_REAL(row->significance), OC_INTEGER(row->harmonics),
                  OC_INTEGER(job_id), OC_REAL(motion[0]), OC_REAL(motion[1]), OC_REAL(motion[2]),
                  OC_REAL(motion[3]), OC_REAL(motion[4]), OC_REAL(motion[5]), OC_REAL(motion[6]),
                  OC_REAL(motion[7])));
}

/* The rows of a whole search, and the job that found each. */
typedef struct {
    oc_result_file whole, part;
    int64_t job_ids[OC_MAX_CANDIDATES];
} finished_search;

static oc_status insert_rows(oc_database *database, int64_t search_id,
                             const finished_search *search) {
    const oc_candidates *candidates = &search->whole.candidates;
    for (uint32_t index = 0; index < candidates->count; index++)
        OC_TRY(insert_row(database, search_id, search->job_ids[index], index + 1,
                          &candidates->rows[index]));
    return oc_sql_run(database, "UPDATE searches SET finished_at = CURRENT_TIMESTAMP WHERE id = ?",
                      OC_VALUES(OC_INTEGER(search_id)));
}

static oc_status store_whole(oc_database *database, int64_t search_id, int64_t job_id,
                             const char *path) {
    finished_search *search;
    OC_NEW(search, 1);
    for (uint32_t index = 0; index < OC_MAX_CANDIDATES; index++)
        search->job_ids[index] = job_id;
    oc_status status = oc_result_read(path, &search->whole);
    if (status == OC_OK)
        status = insert_rows(database, search_id, search);
    free(search);
    return status;
}

static oc_path part_path(int64_t first_template_id) {
    return oc_path_of(JOINING_FOLDER "/%ld.part", (long)first_template_id);
}

/* A row was found by the part that has a peak of its template. */
static oc_status credit_part(const oc_value *cells, unsigned count, void *context) {
    (void)count;
    finished_search *search = context;
    const oc_path path = part_path(cells[0].integer);
    const oc_status status = oc_result_read_with_peaks(path.text, &search->part);
    const oc_template_peaks peaks = search->part.part.template_peaks;
    const oc_candidates *rows = &search->whole.candidates;
    for (uint32_t row = 0; row < rows->count && status == OC_OK; row++)
        for (uint32_t peak = 0; peak < peaks.count && !search->job_ids[row]; peak++)
            if (oc_same_template(&peaks.items[peak].motion, &rows->rows[row].motion))
                search->job_ids[row] = cells[1].integer;
    free(peaks.items);
    return status;
}

static oc_status store_joined(oc_database *database, int64_t search_id, const char *path) {
    finished_search *search;
    OC_NEW(search, 1);
    oc_status status = oc_result_read(path, &search->whole);
    if (status == OC_OK)
        status = oc_sql_rows(database,
                             "SELECT first_template_id, id FROM members JOIN jobs ON id = job_id "
                             "WHERE search_id = ? AND state = 'done' ORDER BY 1",
                             OC_VALUES(OC_INTEGER(search_id)), credit_part, search);
    if (status == OC_OK)
        status = insert_rows(database, search_id, search);
    free(search);
    return status;
}

static oc_status write_part(const oc_value *cells, unsigned count, void *context) {
    (void)count;
    oc_words *paths = context;
    const oc_path path = part_path(cells[1].integer);
    oc_words_add(paths, "%s", path.text);
    return paths->is_incomplete ? OC_FAIL(OC_ERROR_MEMORY, "out of memory for joining parts")
                                : oc_replace_file(path.text, cells->text, cells->size);
}

/* Nothing tells which part is the wrong one, and stopping the daemon would not mend it. */
static oc_status fail_all_parts(oc_database *database, int64_t search_id) {
    oc_log(OC_LOG_WARNING, "a search has failed: %s", oc_error_message());
    return oc_sql_run(database,
                      "UPDATE jobs SET state = 'failed', reason = 'the parts do not fit together' "
                      "WHERE id IN (SELECT job_id FROM members WHERE search_id = ?)",
                      OC_VALUES(OC_INTEGER(search_id)));
}

static oc_status join_parts(oc_database *database, int64_t search_id) {
    static const char whole_path[] = JOINING_FOLDER "/whole.cand";
    const oc_value *search = OC_VALUES(OC_INTEGER(search_id));
    OC_TRY(oc_make_empty_folder(JOINING_FOLDER));
    oc_words paths = {0};
    oc_status status =
        oc_sql_rows(database, "SELECT result, first_template_id FROM parts WHERE search_id = ?",
                    search, write_part, &paths);
    if (status == OC_OK)
        status = oc_merge_parts((oc_text_list){(const char **)paths.items, (uint32_t)paths.count},
                                whole_path, NULL);
    oc_words_free(&paths);
    if (status == OC_OK)
        status = store_joined(database, search_id, whole_path);
    else if (status == OC_ERROR_VALUE)
        status = fail_all_parts(database, search_id);
    OC_TRY(status);
    OC_TRY(oc_sql_run(database, "DELETE FROM parts WHERE search_id = ?", search));
    return oc_make_empty_folder(JOINING_FOLDER);
}

static oc_status store_part(oc_database *database, const oc_member *member, oc_template_range range,
                            const char *path) {
    oc_bytes result;
    OC_TRY(oc_read_file(path, OC_RESULT_LIMIT_BYTES, &result));
    const oc_value *values = OC_VALUES(OC_INTEGER(member->search_id), OC_INTEGER(range.first_id),
                                       OC_INTEGER(range.count), OC_BLOB(result.data, result.size));
    const oc_status status =
        oc_sql_run(database, "INSERT OR IGNORE INTO parts VALUES (?, ?, ?, ?)", values);
    free(result.data);
    OC_TRY(status);
    int64_t searched_count;
    OC_TRY(oc_sql_integer(database, "SELECT sum(template_count) FROM parts WHERE search_id = ?",
                          OC_VALUES(OC_INTEGER(member->search_id)), &searched_count));
    return searched_count < member->bank_count ? OC_OK : join_parts(database, member->search_id);
}

oc_status oc_store_results(oc_database *database, const oc_record *record, int64_t boinc_id,
                           char *const *paths, const char *valid_results) {
    OC_TRY(oc_sql_script(database, "BEGIN IMMEDIATE"));
    OC_TRY(oc_sql_run(database,
                      "UPDATE jobs SET state = 'done', boinc_id = ?, error_mask = NULL, "
                      "reason = NULL, changed_at = CURRENT_TIMESTAMP WHERE id = ?",
                      OC_VALUES(OC_INTEGER(boinc_id), OC_INTEGER(record->id))));
    OC_TRY(oc_sql_run(
        database,
        "INSERT OR IGNORE INTO results SELECT ?, json_extract(value, '$[0]'), "
        "json_extract(value, '$[1]'), json_extract(value, '$[2]'), "
        "json_extract(value, '$[3]'), datetime(json_extract(value, '$[4]'), 'unixepoch') "
        "FROM json_each(?)",
        OC_VALUES(OC_INTEGER(record->id), OC_TEXT(valid_results))));
    for (uint32_t index = 0; index < record->member_count; index++) {
        const oc_member *member = &record->members[index];
        int64_t is_open;
        OC_TRY(oc_sql_integer(database, "SELECT finished_at IS NULL FROM searches WHERE id = ?",
                              OC_VALUES(OC_INTEGER(member->search_id)), &is_open));
        if (is_open)
            OC_TRY(record->range.count > 0
                       ? store_part(database, member, record->range, paths[index])
                       : store_whole(database, member->search_id, record->id, paths[index]));
    }
    return oc_sql_script(database, "COMMIT");
}

static const char *reason_of(int64_t mask) {
    static const char *const reasons[] = {
        "no host could take it",
        "too many results had errors",
        "the results did not agree",
        "too many results in all",
        "cancelled",
        "its valid result is missing",
    };
    for (unsigned bit = 0; bit < OC_COUNT_OF(reasons); bit++)
        if (mask >> bit & 1)
            return reasons[bit];
    return "BOINC gave it up";
}

oc_status oc_store_error(oc_database *database, const char *name, int64_t boinc_id, int64_t mask) {
    return oc_sql_run(
        database,
        "INSERT INTO jobs (name, boinc_id, state, error_mask, reason) VALUES "
        "(coalesce(?1, (SELECT name FROM jobs WHERE boinc_id = ?2), '#' || ?2), ?2, 'failed', "
        "?3, ?4) "
        "ON CONFLICT (name) DO UPDATE SET boinc_id = ?2, state = 'failed', error_mask = ?3, "
        "reason = ?4 || coalesce((SELECT ', after a fault of the server: ' || cause FROM holds "
        "WHERE job_name = name), ''), changed_at = CURRENT_TIMESTAMP WHERE state IN ('planned', "
        "'created')",
        OC_VALUES(OC_TEXT(name), OC_INTEGER(boinc_id), OC_INTEGER(mask), OC_TEXT(reason_of(mask))));
}

oc_status oc_stored_motion(const oc_value *cells, oc_template *motion) {
    double columns[OC_TEMPLATE_COLUMNS];
    for (unsigned column = 0; column < OC_TEMPLATE_COLUMNS; column++)
        columns[column] = cells[column].real;
    return oc_template_from_columns(columns, OC_TEMPLATE_COLUMNS, motion);
}
