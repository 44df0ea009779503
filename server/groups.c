#include "server/groups.h"

typedef struct {
    oc_database *database;
    uint32_t wanted;
} grouper;

/* The cells are the statement's parameters: beam, lowest and highest frequency, search and rank. */
static oc_status take_candidate(const oc_value *cells, unsigned count, void *context) {
    (void)count;
    grouper *state = context;
    int64_t is_grouped;
    OC_TRY(oc_sql_integer(
        state->database, "SELECT 1 FROM best WHERE beam_id = ?1 AND frequency_hz BETWEEN ?2 AND ?3",
        cells, &is_grouped));
    if (is_grouped)
        return OC_OK;
    OC_TRY(oc_sql_run(state->database,
                      "INSERT INTO best SELECT ?1, (?2 + ?3) / 2, ?4, ?5, "
                      "count(DISTINCT dm_pc_per_cm3), min(dm_pc_per_cm3), max(dm_pc_per_cm3) "
                      "FROM searches JOIN candidates ON search_id = id "
                      "WHERE beam_id = ?1 AND frequency_hz BETWEEN ?2 AND ?3",
                      cells));
    return --state->wanted > 0 ? OC_OK : OC_STOPPED;
}

oc_status oc_find_groups(oc_database *database, oc_grouping grouping) {
    OC_TRY(oc_sql_script(database, "CREATE TEMP TABLE best (beam_id, frequency_hz, search_id, "
                                   "rank, dm_count, dm_low, dm_high);"
                                   "CREATE INDEX best_by_beam ON best (beam_id, frequency_hz)"));
    /* The index gives this order, so only as many rows are read as the list needs. */
    const oc_status status = oc_sql_rows(
        database,
        "SELECT beam_id, frequency_hz - ?1 / observation_s, frequency_hz + ?1 / observation_s, "
        "search_id, rank FROM candidates CROSS JOIN searches ON id = search_id "
        "WHERE significance >= ?2 ORDER BY significance DESC, power DESC, search_id, rank",
        OC_VALUES(OC_REAL(grouping.tolerance_bins), OC_REAL(grouping.least_significance)),
        take_candidate, &(grouper){database, grouping.limit});
    return status == OC_STOPPED ? OC_OK : status;
}
