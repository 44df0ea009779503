#include "demod/banks/survey.h"

#include "wrappers/memory.h"
#include "wrappers/threads.h"

#include <stdlib.h>

enum { BLOCK_PROBES = 8192, CHUNK_PROBES = 128 };

/* No template further off than this, in covered squared distances, can cover an orbit. */
static const double most_reach2 = 2;

typedef struct {
    oc_survey *survey;
    const oc_survey_plan *plan;
    uint32_t probe_count;
} block;

oc_status oc_survey_open(const oc_bank_request *request, unsigned thread_count, oc_survey *survey) {
    *survey = (oc_survey){.thread_count = thread_count};
    OC_TRY(oc_track_space_make(request, &survey->space));
    oc_priors_make(&survey->space, &survey->priors);
    OC_NEW(survey->probes, BLOCK_PROBES);
    OC_NEW(survey->tracks, (size_t)BLOCK_PROBES * survey->space.node_count);
    for (size_t place = 0; place < BLOCK_PROBES; place++)
        survey->probes[place].track = survey->tracks + place * survey->space.node_count;
    return oc_atlas_open(&survey->space, &survey->atlas);
}

void oc_survey_close(oc_survey *survey) {
    oc_atlas_close(&survey->atlas);
    free(survey->probes);
    free(survey->tracks);
}

static bool is_covered(const oc_track_space *space, const oc_survey_plan *plan,
                       const oc_probe *probe) {
    for (uint32_t place = 0; place < probe->nearest.count; place++) {
        const double excess = probe->nearest.distances2[place] / oc_covered_distance2(space) - 1;
        if (!plan->is_exact && fabs(excess) > space->request.mismatch / 2)
            return excess < 0;
        double template[OC_MAX_NODES];
        oc_orbit_track(space, &plan->bank->orbits[probe->nearest.ids[place]], template);
        if (oc_exact_mismatch(space, probe->track, template) <= space->request.mismatch)
            return true;
    }
    return false;
}

static void try_chunk(void *context, unsigned thread, uint32_t chunk) {
    (void)thread;
    const block *self = context;
    const oc_track_space *space = &self->survey->space;
    const double covered2 = oc_covered_distance2(space);
    const uint32_t end = oc_min_u32((chunk + 1) * CHUNK_PROBES, self->probe_count);
    for (uint32_t place = chunk * CHUNK_PROBES; place < end; place++) {
        oc_probe *probe = &self->survey->probes[place];
        oc_orbit_track(space, &probe->orbit, probe->track);
        probe->nearest = (oc_nearest){.wanted = self->plan->is_exact ? OC_MAX_NEAREST : 2,
                                      .reach2 = most_reach2 * covered2};
        oc_atlas_find(&self->survey->atlas, &probe->orbit, probe->track, &probe->nearest);
        probe->is_covered = is_covered(space, self->plan, probe);
    }
}

oc_status oc_survey_run(oc_survey *survey, const oc_survey_plan *plan, double *shares) {
    OC_TRY(oc_atlas_fill(&survey->atlas, plan->bank));
    const uint64_t flat_count = plan->counts[OC_PRIOR_FLAT];
    const uint32_t total = plan->counts[OC_PRIOR_METRIC] + plan->counts[OC_PRIOR_FLAT];
    uint32_t covered[OC_PRIOR_COUNT] = {0};
    for (uint32_t done = 0; done < total;) {
        block current = {survey, plan, oc_min_u32(BLOCK_PROBES, total - done)};
        const oc_probe *end = survey->probes + current.probe_count;
        for (oc_probe *probe = survey->probes; probe < end; probe++, done++) {
            probe->prior = done * flat_count % total < flat_count ? OC_PRIOR_FLAT : OC_PRIOR_METRIC;
            probe->orbit = oc_draw_orbit(&survey->priors, probe->prior, plan->generator);
        }
        oc_parallel_for(survey->thread_count, oc_divide_up(current.probe_count, CHUNK_PROBES),
                        try_chunk, &current);
        for (const oc_probe *probe = survey->probes; probe < end; probe++) {
            covered[probe->prior] += probe->is_covered;
            if (plan->visit)
                plan->visit(plan->context, probe);
        }
    }
    for (int prior = 0; prior < OC_PRIOR_COUNT; prior++)
        shares[prior] = (double)covered[prior] / plan->counts[prior];
    return OC_OK;
}
