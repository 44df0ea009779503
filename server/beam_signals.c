#include "server/beam_signals.h"

#include "beam/sifting.h"
#include "demod/methods/methods.h"
#include "server/schema.h"
#include "server/store.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int64_t search_id, rank;
} row_key;

typedef struct {
    oc_database *database;
    /* A workunit's header has no bandwidth, so the layout has no sweep. */
    oc_trial_layout layout;
    double *dms;
    oc_detection *detections;
    row_key *keys; /* of each of those */
    uint32_t count;
    oc_signals signals;
} beam_sifter;

oc_status oc_start_beam_signals(oc_database *database) {
    return oc_sql_script(database,
                         "CREATE TEMP TABLE sifted_beams (id INTEGER PRIMARY KEY);"
                         "CREATE TEMP TABLE signals (search_id INTEGER, rank INTEGER, dm_count, "
                         "dm_low, dm_high, is_undispersed, PRIMARY KEY (search_id, rank))");
}

/* The searches of a beam that share a DM are one trial, whose rows may be none. */
#define TRIALS_OF_BEAM                                                                             \
    "(SELECT id, method, observation_s, total(dm_pc_per_cm3) AS dm, "                              \
    "dense_rank() OVER (ORDER BY total(dm_pc_per_cm3)) - 1 AS trial "                              \
    "FROM searches WHERE beam_id = ?1 AND finished_at NOT NULL GROUP BY id)"

static oc_status take_trial(const oc_value *cells, unsigned count, void *context) {
    (void)count;
    enum { TRIAL, DM, METHOD, SPAN_S };
    beam_sifter *self = context;
    oc_trial_layout *layout = &self->layout;
    const oc_method *method = oc_method_named(cells[METHOD].text);
    self->dms[cells[TRIAL].integer] = cells[DM].real;
    layout->trial_count = (uint32_t)cells[TRIAL].integer + 1;
    layout->has_unsifted_rows |= !method || method->ranking == OC_RANKING_BY_FREQUENCY;
    layout->span_s = fmax(layout->span_s, cells[SPAN_S].real);
    return OC_OK;
}

static oc_status take_row(const oc_value *cells, unsigned count, void *context) {
    (void)count;
    enum { SEARCH, RANK, TRIAL, SPAN_S, HZ, SIGNIFICANCE, HARMONICS, MOTION };
    beam_sifter *self = context;
    oc_candidate row = {.frequency_hz = cells[HZ].real,
                        .significance = cells[SIGNIFICANCE].real,
                        .harmonics = (uint32_t)cells[HARMONICS].integer};
    OC_TRY(oc_stored_motion(cells + MOTION, &row.motion));
    self->keys[self->count] = (row_key){cells[SEARCH].integer, cells[RANK].integer};
    self->detections[self->count++] =
        oc_detection_of(&row, cells[SPAN_S].real, (uint32_t)cells[TRIAL].integer);
    return OC_OK;
}

/* The caller's transaction keeps the counts true. The rows come in the order of the list, which
 * then breaks ties. */
static oc_status read_rows(beam_sifter *self, const oc_value *beam) {
    int64_t search_count, row_count;
    OC_TRY(oc_sql_integer(self->database, "SELECT count(*) FROM searches WHERE beam_id = ?", beam,
                          &search_count));
    OC_TRY(oc_sql_integer(self->database,
                          "SELECT count(*) FROM searches CROSS JOIN candidates ON search_id = id "
                          "WHERE searches.beam_id = ?",
                          beam, &row_count));
    OC_NEW(self->dms, (size_t)search_count);
    OC_NEW(self->detections, (size_t)row_count);
    OC_NEW(self->keys, (size_t)row_count);
    self->layout.dms = self->dms;
    OC_TRY(oc_sql_rows(self->database,
                       "SELECT trial, dm, method, observation_s FROM " TRIALS_OF_BEAM
                       " ORDER BY trial",
                       beam, take_trial, self));
    return oc_sql_rows(self->database,
                       "SELECT search_id, rank, trial, observation_s, frequency_hz, significance, "
                       "harmonics, " OC_MOTION_COLUMNS " FROM " TRIALS_OF_BEAM
                       " CROSS JOIN candidates ON search_id = id "
                       "ORDER BY significance DESC, power DESC, search_id, rank",
                       beam, take_row, self);
}

static oc_status sift(beam_sifter *self, const oc_value *beam, uint32_t limit) {
    OC_TRY(read_rows(self, beam));
    OC_TRY(oc_sift_across_trials(&self->layout, self->detections, self->count, &self->signals));
    for (uint32_t index = 0; index < self->signals.count && index < limit; index++) {
        const oc_signal *signal = &self->signals.items[index];
        const row_key best = self->keys[signal->best];
        OC_TRY(oc_sql_run(self->database, "INSERT INTO signals VALUES (?, ?, ?, ?, ?, ?)",
                          OC_VALUES(OC_INTEGER(best.search_id), OC_INTEGER(best.rank),
                                    OC_INTEGER(signal->trial_count), OC_REAL(signal->least_dm),
                                    OC_REAL(signal->most_dm),
                                    OC_INTEGER(signal->dispersion == OC_UNDISPERSED))));
    }
    return OC_OK;
}

oc_status oc_add_beam_signals(oc_database *database, int64_t beam_id, double tolerance_bins,
                              uint32_t limit) {
    const oc_value beam = OC_INTEGER(beam_id);
    int64_t is_known;
    OC_TRY(oc_sql_integer(database, "SELECT 1 FROM sifted_beams WHERE id = ?", &beam, &is_known));
    if (is_known)
        return OC_OK;
    OC_TRY(oc_sql_run(database, "INSERT INTO sifted_beams VALUES (?)", &beam));
    beam_sifter self = {database, .layout.tolerance_bins = tolerance_bins};
    const oc_status status = sift(&self, &beam, limit);
    free(self.dms);
    free(self.detections);
    free(self.keys);
    free(self.signals.items);
    return status;
}
