#include "library/beam/beam_table.h"

#include "demod/dispersion.h"
#include "demod/trials/trials.h"
#include "formats/series/coordinates.h"
#include "library/candidate_table.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

enum { LOGGED_WARNINGS = 3 };

/* Bright pulsars show through a telescope's side lobes, far outside its main beam. */
static const double default_beam_radius_deg = 2;

const char *oc_beam_verdict_name(oc_beam_verdict verdict) {
    static const char *const names[] = {"candidate", "known pulsar", "unclear DM", "noise",
                                        "interference"};
    return names[verdict];
}

void oc_tell_trial_warnings(const oc_beam *beam, uint32_t most_count,
                            void (*tell)(void *context, const char *line), void *context) {
    uint32_t count = 0;
    for (const oc_beam_trial *trial = beam->trials; trial < beam->trials + beam->trial_count;
         trial++)
        if (trial->found.warning && (trial->is_skipped || count++ < most_count))
            tell(context, trial->found.warning);
    if (count <= most_count)
        return;
    char line[64];
    snprintf(line, sizeof line, "%u more trial%s had a warning too", count - most_count,
             oc_plural(count - most_count));
    tell(context, line);
}

static void log_warning(void *context, const char *line) {
    (void)context;
    oc_log(OC_LOG_WARNING, "%s", line);
}

typedef struct {
    const oc_beam *beam;
    oc_known_pulsars pulsars;
    oc_beam_candidates *all;
    double *dms;
    uint32_t *first_detections; /* of each trial */
    oc_signals signals;
} ranker;

static oc_status list_detections(ranker *self) {
    const oc_beam *beam = self->beam;
    oc_beam_candidates *all = self->all;
    OC_NEW(self->dms, beam->trial_count);
    OC_NEW(self->first_detections, beam->trial_count);
    size_t count = 0;
    for (uint32_t index = 0; index < beam->trial_count; index++) {
        count += beam->trials[index].found.row_count;
        all->searched_count += beam->trials[index].is_searched;
    }
    OC_NEW(all->detections, count);
    for (uint32_t index = 0; index < beam->trial_count; index++) {
        const oc_beam_trial *trial = &beam->trials[index];
        self->dms[index] = trial->dm.dm;
        self->first_detections[index] = all->detection_count;
        for (uint32_t row = 0; row < trial->found.row_count; row++)
            all->detections[all->detection_count++] =
                oc_detection_of(&trial->found.rows[row].row, trial->span_s, index);
    }
    return OC_OK;
}

static oc_pulsar_match match_known_pulsar(const ranker *self, const oc_beam_candidate *candidate) {
    const oc_observation *header = &self->beam->header;
    const double radius_deg = self->beam->request.beam.beam_radius_deg;
    const oc_seen_signal seen = {
        .beam = oc_sky_position_of(header->right_ascension_hhmmss, header->declination_ddmmss),
        .beam_radius_deg = !oc_has_position(header) ? 180
                           : radius_deg > 0         ? radius_deg
                                                    : default_beam_radius_deg,
        .mjd = header->start_mjd_day + header->start_day_fraction,
        .frequency_hz = candidate->best.observed_hz,
        .tolerance_hz = oc_default_tolerance_bins / candidate->trial->span_s,
        .dm_pc_per_cm3 = candidate->trial->dm.dm,
    };
    return oc_match_known_pulsar(self->pulsars, seen);
}

static oc_beam_verdict verdict_on(const oc_beam_candidate *candidate) {
    if (candidate->best.significance_after_trials < oc_least_significant)
        return OC_VERDICT_NOISE;
    if (candidate->signal.dispersion == OC_UNDISPERSED)
        return OC_VERDICT_INTERFERENCE;
    if (candidate->known.pulsar)
        return OC_VERDICT_KNOWN;
    return candidate->signal.dispersion == OC_UNCLEAR_DM ? OC_VERDICT_UNCLEAR_DM
                                                         : OC_VERDICT_CANDIDATE;
}

/* Neighbouring trials share much of their noise, so counting each as independent errs on the safe
 * side. */
static oc_beam_candidate candidate_of(const ranker *self, uint32_t number) {
    const oc_signal *signal = &self->signals.items[number];
    const uint32_t index = self->all->detections[signal->best].trial;
    const oc_beam_trial *trial = &self->beam->trials[index];
    oc_beam_candidate candidate = {trial->found.rows[signal->best - self->first_detections[index]],
                                   trial, *signal, number};
    candidate.best.significance_after_trials =
        oc_best_of_many(self->all->searched_count, candidate.best.significance_after_trials);
    candidate.known = match_known_pulsar(self, &candidate);
    candidate.verdict = verdict_on(&candidate);
    return candidate;
}

static int best_first(const void *first, const void *second) {
    const oc_beam_candidate *a = first, *b = second;
    const int a_group = a->verdict == OC_VERDICT_KNOWN ? OC_VERDICT_CANDIDATE : (int)a->verdict;
    const int b_group = b->verdict == OC_VERDICT_KNOWN ? OC_VERDICT_CANDIDATE : (int)b->verdict;
    if (a_group != b_group)
        return a_group - b_group;
    return (a->signal_number > b->signal_number) - (a->signal_number < b->signal_number);
}

static oc_status rank(ranker *self) {
    const oc_beam *beam = self->beam;
    oc_beam_candidates *all = self->all;
    OC_TRY(list_detections(self));
    if (all->searched_count == 0)
        return OC_FAIL(OC_ERROR_VALUE, "none of the %u trials could be searched",
                       beam->trial_count);
    const oc_trial_layout layout = {
        self->dms, beam->trial_count, beam->trials->span_s,
        oc_sweep_s_per_dm(beam->header.centre_mhz, beam->header.bandwidth_mhz),
        oc_default_tolerance_bins};
    OC_TRY(oc_sift_across_trials(&layout, all->detections, all->detection_count, &self->signals));
    OC_NEW(all->items, self->signals.count);
    for (; all->count < self->signals.count; all->count++)
        all->items[all->count] = candidate_of(self, all->count);
    qsort(all->items, all->count, sizeof *all->items, best_first);
    return OC_OK;
}

oc_status oc_rank_beam(const oc_beam *beam, oc_known_pulsars pulsars,
                       oc_beam_candidates *candidates) {
    *candidates = (oc_beam_candidates){0};
    oc_tell_trial_warnings(beam, LOGGED_WARNINGS, log_warning, NULL);
    ranker self = {beam, pulsars, candidates};
    const oc_status status = rank(&self);
    free(self.dms);
    free(self.first_detections);
    free(self.signals.items);
    return status;
}

void oc_beam_candidates_free(oc_beam_candidates *candidates) {
    free(candidates->items);
    free(candidates->detections);
}

static oc_status add_row(oc_data_table *table, size_t index, const oc_beam_candidate *candidate) {
    OC_TRY(oc_set_candidate_cells(table, index, &candidate->best, candidate->trial->dm.dm));
    const oc_cell cells[] = {
        {"dm_low_pc_cm3", candidate->signal.least_dm},
        {"dm_high_pc_cm3", candidate->signal.most_dm},
        {"dm_count", candidate->signal.trial_count},
        {"verdict", .text = oc_beam_verdict_name(candidate->verdict)},
        {"known_pulsar", .text = candidate->known.label},
    };
    return oc_set_cells(table, index, cells, OC_COUNT_OF(cells));
}

oc_status oc_tabulate_beam(const oc_beam_candidates *candidates, oc_data_table **table) {
    OC_TRY(oc_data_table_new(candidates->count, table));
    if (candidates->count == 0) /* an empty table has its columns too */
        return add_row(*table, 0, &(oc_beam_candidate){.trial = &(oc_beam_trial){.path = NULL}});
    for (uint32_t index = 0; index < candidates->count; index++)
        OC_TRY(add_row(*table, index, &candidates->items[index]));
    return OC_OK;
}
