#include "demod/templates/banks/coverage_sampler.h"

#include "demod/integers.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>

enum { BLOCK_PROBES = 8192, KEPT_PROBES = 2 * BLOCK_PROBES, CHUNK_PROBES = 128 };

/* No template further off than this, in covered squared distances, can cover an orbit. */
static const double most_reach2 = 2;

typedef struct {
    oc_coverage_sampler *sampler;
    const oc_sampling_plan *plan;
    oc_probe *probes, *earlier_probes; /* the sampler has room for two blocks */
    uint32_t probe_count, earlier_count;
} block;

oc_status oc_coverage_sampler_open(const oc_bank_request *request, unsigned thread_count,
                                   oc_poller poller, oc_coverage_sampler *sampler) {
    *sampler = (oc_coverage_sampler){.thread_count = thread_count, .poller = poller};
    OC_TRY(oc_phase_space_make(request, &sampler->space));
    oc_priors_make(&sampler->space, &sampler->priors);
    OC_NEW(sampler->probes, KEPT_PROBES);
    OC_NEW(sampler->vectors, (size_t)KEPT_PROBES * sampler->space.node_count);
    for (size_t index = 0; index < KEPT_PROBES; index++)
        sampler->probes[index].vector = sampler->vectors + index * sampler->space.node_count;
    return oc_template_index_open(&sampler->space, &sampler->template_index);
}

void oc_coverage_sampler_close(oc_coverage_sampler *sampler) {
    oc_template_index_close(&sampler->template_index);
    free(sampler->probes);
    free(sampler->vectors);
}

static bool is_covered(const oc_phase_space *space, const oc_sampling_plan *plan,
                       const oc_probe *probe) {
    for (uint32_t index = 0; index < probe->nearest.count; index++) {
        const double excess = probe->nearest.distances2[index] / space->covered_distance2 - 1;
        if (!plan->is_exact && fabs(excess) > space->request.mismatch / 2)
            return excess < 0;
        double template_vector[OC_MAX_NODES];
        oc_phase_vector_of(space, &plan->bank->templates[probe->nearest.ids[index]],
                           template_vector);
        if (oc_exact_mismatch(space, probe->vector, template_vector) <= space->request.mismatch)
            return true;
    }
    return false;
}

static void try_chunk(const block *self, uint32_t chunk) {
    const oc_phase_space *space = &self->sampler->space;
    const double covered2 = space->covered_distance2;
    const uint32_t end = oc_min_u32((chunk + 1) * CHUNK_PROBES, self->probe_count);
    for (uint32_t index = chunk * CHUNK_PROBES; index < end; index++) {
        oc_probe *probe = &self->probes[index];
        probe->orbit = oc_orbit_of_draw(space, probe->draw);
        const oc_template motion = oc_orbit_template(probe->orbit);
        oc_phase_vector_of(space, &motion, probe->vector);
        probe->nearest = (oc_nearest){.wanted = self->plan->is_exact ? OC_MAX_NEAREST : 2,
                                      .reach2 = most_reach2 * covered2};
        oc_template_index_find(&self->sampler->template_index, &probe->orbit, probe->vector,
                               &probe->nearest);
        probe->is_covered = is_covered(space, self->plan, probe);
    }
}

static void visit_earlier(const block *self) {
    for (uint32_t index = 0; self->plan->visit_later && index < self->earlier_count; index++)
        self->plan->visit_later(self->plan->context, &self->earlier_probes[index]);
}

/* The longest piece of work comes first. */
static void do_piece(void *context, unsigned thread, uint32_t piece) {
    (void)thread;
    if (piece == 0)
        visit_earlier(context);
    else
        try_chunk(context, piece - 1);
}

oc_status oc_sample_coverage(oc_coverage_sampler *sampler, const oc_sampling_plan *plan,
                             double *shares) {
    OC_TRY(oc_template_index_fill(&sampler->template_index, plan->bank));
    const uint64_t flat_count = plan->counts[OC_PRIOR_FLAT];
    const uint32_t total = plan->counts[OC_PRIOR_METRIC] + plan->counts[OC_PRIOR_FLAT];
    uint32_t covered[OC_PRIOR_COUNT] = {0};
    block current = {sampler, plan, sampler->probes, sampler->probes + BLOCK_PROBES};
    for (uint32_t done = 0; done < total;) {
        OC_TRY(oc_poll(sampler->poller));
        current.probe_count = oc_min_u32(BLOCK_PROBES, total - done);
        const oc_probe *end = current.probes + current.probe_count;
        for (oc_probe *probe = current.probes; probe < end; probe++, done++) {
            const oc_prior prior =
                done * flat_count % total < flat_count ? OC_PRIOR_FLAT : OC_PRIOR_METRIC;
            probe->draw = oc_draw_orbit_numbers(&sampler->priors, prior, plan->generator);
        }
        oc_parallel_for(sampler->thread_count, 1 + oc_divide_up(current.probe_count, CHUNK_PROBES),
                        do_piece, &current);
        for (const oc_probe *probe = current.probes; probe < end; probe++) {
            covered[probe->draw.prior] += probe->is_covered;
            if (plan->visit)
                plan->visit(plan->context, probe);
        }
        current = (block){sampler, plan, current.earlier_probes, current.probes,
                          .earlier_count = current.probe_count};
    }
    visit_earlier(&current);
    for (int prior = 0; prior < OC_PRIOR_COUNT; prior++)
        shares[prior] = (double)covered[prior] / plan->counts[prior];
    return OC_OK;
}
