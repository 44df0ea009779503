#include "server/groups.h"

#include "formats/lists/pulsar_catalogue.h"
#include "formats/series/coordinates.h"
#include "server/beam_signals.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    oc_database *database;
    oc_grouping grouping;
    oc_known_pulsars pulsars;
    uint32_t group_count;
    /* For the group that is being marked. */
    oc_seen_signal seen;
    uint32_t far_beam_count;
} grouper;

/* A row's cells. The first five are also the parameters of the statements about its group. */
enum { BEAM, LOW_HZ, HIGH_HZ, SEARCH, RANK, DM };

static oc_status take_own_beam(const oc_value *cells, unsigned count, void *context) {
    (void)count;
    oc_seen_signal *seen = context;
    seen->beam = oc_sky_position_of(cells[0].real, cells[1].real);
    seen->mjd = cells[2].real;
    return OC_OK;
}

/* A pulsar shows again whenever the telescope points near it, and only then. */
static oc_status take_other_beam(const oc_value *cells, unsigned count, void *context) {
    (void)count;
    grouper *state = context;
    state->far_beam_count +=
        !oc_is_within(state->seen.beam, oc_sky_position_of(cells[1].real, cells[2].real),
                      2 * state->grouping.beam_radius_deg);
    return state->far_beam_count < state->grouping.interference_beams ? OC_OK : OC_STOPPED;
}

/* In a large survey every beam has rows of noise at any frequency, so those do not count. */
static oc_status find_interference(grouper *state, const oc_value *cells, bool *is_interference) {
    state->far_beam_count = 0;
    const oc_status status =
        oc_sql_rows(state->database,
                    "SELECT DISTINCT beam_id, right_ascension_hhmmss, declination_ddmmss "
                    "FROM candidates INDEXED BY candidates_above_noise "
                    "CROSS JOIN beams ON id = beam_id "
                    "WHERE is_above_noise AND beam_id != ?1 AND frequency_hz BETWEEN ?2 AND ?3",
                    cells, take_other_beam, state);
    *is_interference = status == OC_STOPPED;
    return *is_interference ? OC_OK : status;
}

static oc_status match_pulsar(grouper *state, const oc_value *cells, oc_pulsar_match *match) {
    state->seen =
        (oc_seen_signal){.beam_radius_deg = state->grouping.beam_radius_deg,
                         .frequency_hz = (cells[HIGH_HZ].real + cells[LOW_HZ].real) / 2,
                         .tolerance_hz = (cells[HIGH_HZ].real - cells[LOW_HZ].real) / 2,
                         .dm_pc_per_cm3 = cells[DM].kind == OC_SQL_NULL ? NAN : cells[DM].real};
    OC_TRY(oc_sql_rows(
        state->database,
        "SELECT right_ascension_hhmmss, declination_ddmmss, start_mjd FROM beams WHERE id = ?",
        cells, take_own_beam, &state->seen));
    *match = oc_match_known_pulsar(state->pulsars, state->seen);
    return OC_OK;
}

static oc_status starts_group(const grouper *state, const oc_value *cells, int64_t *starts) {
    if (!state->grouping.sifts)
        return oc_sql_integer(state->database,
                              "SELECT NOT EXISTS (SELECT 1 FROM best WHERE beam_id = ?1 AND "
                              "frequency_hz BETWEEN ?2 AND ?3)",
                              cells, starts);
    OC_TRY(oc_add_beam_signals(state->database, cells[BEAM].integer, state->grouping.tolerance_bins,
                               state->grouping.limit));
    return oc_sql_integer(state->database, "SELECT 1 FROM signals WHERE search_id = ? AND rank = ?",
                          cells + SEARCH, starts);
}

static oc_status take_candidate(const oc_value *cells, unsigned count, void *context) {
    (void)count;
    static const char add_signal[] =
        "INSERT INTO best SELECT ?1, (?2 + ?3) / 2, ?4, ?5, dm_count, dm_low, dm_high, "
        "iif(is_undispersed, 'interference', nullif(?6, '')) "
        "FROM signals WHERE search_id = ?4 AND rank = ?5";
    static const char add_rows_nearby[] =
        "INSERT INTO best SELECT ?1, (?2 + ?3) / 2, ?4, ?5, count(DISTINCT dm_pc_per_cm3), "
        "min(dm_pc_per_cm3), max(dm_pc_per_cm3), nullif(?6, '') "
        "FROM candidates INDEXED BY candidates_by_beam CROSS JOIN searches ON id = search_id "
        "WHERE candidates.beam_id = ?1 AND frequency_hz BETWEEN ?2 AND ?3";
    grouper *state = context;
    int64_t starts;
    OC_TRY(starts_group(state, cells, &starts));
    if (!starts)
        return OC_OK;
    oc_pulsar_match match;
    OC_TRY(match_pulsar(state, cells, &match));
    bool is_interference = false;
    if (!match.pulsar)
        OC_TRY(find_interference(state, cells, &is_interference));
    OC_TRY(
        oc_sql_run(state->database, state->grouping.sifts ? add_signal : add_rows_nearby,
                   OC_VALUES(cells[BEAM], cells[LOW_HZ], cells[HIGH_HZ], cells[SEARCH], cells[RANK],
                             OC_TEXT(is_interference ? "interference" : match.label))));
    return ++state->group_count < state->grouping.limit ? OC_OK : OC_STOPPED;
}

static oc_status find_groups(grouper *state) {
    const oc_grouping *grouping = &state->grouping;
    OC_TRY(oc_read_pulsar_catalogues(grouping->catalogue_paths, &state->pulsars));
    if (grouping->sifts)
        OC_TRY(oc_start_beam_signals(state->database));
    OC_TRY(oc_sql_script(state->database,
                         "CREATE TEMP TABLE best (beam_id, frequency_hz, search_id, "
                         "rank, dm_count, dm_low, dm_high, mark);"
                         "CREATE INDEX best_by_beam ON best (beam_id, frequency_hz)"));
    /* The index gives this order, so only as many rows are read as the list needs. */
    return oc_sql_rows(
        state->database,
        "SELECT searches.beam_id, frequency_hz - ?1 / observation_s, "
        "frequency_hz + ?1 / observation_s, search_id, rank, dm_pc_per_cm3 "
        "FROM candidates CROSS JOIN searches ON id = search_id "
        "WHERE significance >= ?2 ORDER BY significance DESC, power DESC, search_id, rank",
        OC_VALUES(OC_REAL(grouping->tolerance_bins), OC_REAL(grouping->least_significance)),
        take_candidate, state);
}

oc_status oc_find_groups(oc_database *database, oc_grouping grouping) {
    grouper state = {database, grouping};
    const oc_status status = find_groups(&state);
    free(state.pulsars.items);
    return status == OC_STOPPED ? OC_OK : status;
}
