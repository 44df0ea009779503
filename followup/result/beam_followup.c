#include "followup/result/beam_followup.h"

#include "demod/integers.h"
#include "followup/whitened_series.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

/* A refined DM that promises less than this is not worth dedispersing again. */
static const double least_dm_gain = 1.01;

typedef struct {
    oc_beam *beam;
    oc_folded_signal *const *signals;
    struct {
        oc_status status;
        char message[512];
    } outcomes[OC_MAX_CANDIDATES];
} refining;

static oc_status refine_series(const oc_beam *beam, const oc_observation *raw,
                               oc_folded_signal *signal) {
    oc_observation series;
    oc_status status = oc_check_foldable(raw, &signal->refined.row);
    if (status != OC_OK)
        return status;
    status = oc_whiten_for_folding(raw, &beam->first_plan.members->settings, &beam->zaplist, 1,
                                   (oc_poller){0}, &series);
    if (status == OC_OK)
        status = oc_refine(&series, (oc_poller){0}, &signal->refined);
    if (status == OC_OK)
        status = oc_fold_candidate(&series, &signal->refined, &signal->folded);
    if (status == OC_OK)
        status = oc_scan_drift(&series, oc_adopted(&signal->refined), &signal->plane);
    oc_observation_free(&series);
    signal->header = series;
    return status;
}

static oc_status refine_signal(const oc_beam *beam, uint32_t place, oc_folded_signal *signal) {
    oc_observation raw;
    if (beam->has_filterbank) {
        oc_stretch whole;
        raw = oc_trial_series(&beam->filterbank, (oc_dm_trial){signal->header.dm_pc_per_cm3, 1},
                              *beam->batches + (size_t)place * beam->header.sample_count, &whole);
        return refine_series(beam, &raw, signal);
    }
    OC_TRY(oc_read_trial(beam, signal->candidate->trial, &raw));
    const oc_status status = refine_series(beam, &raw, signal);
    oc_observation_free(&raw);
    return status;
}

static void refine_one(void *context, unsigned thread, uint32_t item) {
    (void)thread;
    refining *work = context;
    work->outcomes[item].status = refine_signal(work->beam, item, work->signals[item]);
    snprintf(work->outcomes[item].message, sizeof work->outcomes[item].message, "%s",
             oc_error_message());
}

/* Each is refined at the DM in its header. One that fails loses its candidate. */
static oc_status refine_signals(oc_beam *beam, oc_folded_signal *const *signals, uint32_t count) {
    const uint32_t room = beam->has_filterbank ? oc_batch_capacity(beam, beam->header.sample_count)
                                               : beam->memory.searcher_count;
    for (uint32_t first = 0; first < count; first += room) {
        const uint32_t length = oc_min_u32(room, count - first);
        oc_dm_trial trials[OC_MAX_CANDIDATES];
        for (uint32_t index = 0; index < length; index++)
            trials[index] = (oc_dm_trial){signals[first + index]->header.dm_pc_per_cm3, 1};
        if (beam->has_filterbank)
            OC_TRY(oc_dedisperse(&beam->stream, trials, length, (oc_sample_room){*beam->batches}));
        refining work = {beam, signals + first};
        oc_parallel_for(beam->memory.searcher_count, length, refine_one, &work);
        for (uint32_t index = 0; index < length; index++) {
            if (work.outcomes[index].status == OC_ERROR_MEMORY)
                return OC_FAIL(OC_ERROR_MEMORY, "%s", work.outcomes[index].message);
            if (work.outcomes[index].status == OC_OK)
                continue;
            oc_log(OC_LOG_WARNING, "row %u is not folded: %s",
                   work.signals[index]->refined.row_number, work.outcomes[index].message);
            work.signals[index]->candidate = NULL;
        }
        OC_TRY(oc_poll(beam->poller));
    }
    return OC_OK;
}

static void drop_failures(oc_beam_followup *followup) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < followup->count; index++)
        if (followup->signals[index].candidate)
            followup->signals[count++] = followup->signals[index];
    followup->count = count;
}

static oc_status refine_dms(oc_beam *beam, oc_beam_followup *followup) {
    oc_subband_fold *folds[OC_MAX_CANDIDATES];
    for (uint32_t index = 0; index < followup->count; index++) {
        oc_folded_signal *signal = &followup->signals[index];
        folds[index] = &signal->subbands;
        folds[index]->dm = signal->header.dm_pc_per_cm3;
        folds[index]->spin = oc_adopted(&signal->refined)->spin;
    }
    OC_TRY(oc_fold_subbands(&beam->stream, folds, followup->count));
    oc_folded_signal *moved[OC_MAX_CANDIDATES];
    uint32_t moved_count = 0;
    for (oc_folded_signal *signal = followup->signals; signal < followup->signals + followup->count;
         signal++) {
        oc_scan_dm(&beam->stream, &signal->subbands, oc_adopted(&signal->refined)->harmonics,
                   &signal->dm_curve);
        signal->header.dm_pc_per_cm3 = signal->dm_curve.best_dm;
        if (signal->dm_curve.gain >= least_dm_gain)
            moved[moved_count++] = signal;
    }
    return refine_signals(beam, moved, moved_count);
}

oc_status oc_follow_up_beam(oc_beam *beam, const oc_beam_candidates *candidates,
                            uint32_t most_count, oc_beam_followup *followup) {
    *followup =
        (oc_beam_followup){beam, candidates, .count = oc_min_u32(most_count, candidates->count)};
    OC_NEW(followup->signals, followup->count);
    oc_folded_signal *all[OC_MAX_CANDIDATES];
    for (uint32_t index = 0; index < followup->count; index++) {
        const oc_beam_candidate *candidate = &candidates->items[index];
        all[index] = &followup->signals[index];
        all[index]->candidate = candidate;
        all[index]->header.dm_pc_per_cm3 = candidate->trial->dm.dm;
        all[index]->refined = (oc_refined){index + 1, candidate->best.row};
    }
    OC_TRY(refine_signals(beam, all, followup->count));
    drop_failures(followup);
    if (beam->has_filterbank)
        OC_TRY(refine_dms(beam, followup));
    drop_failures(followup);
    return OC_OK;
}
