#include "demod/templates/banks/placement.h"

#include "demod/generator.h"
#include "demod/integers.h"
#include "demod/templates/banks/orbit_fit.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_PROBES = 4000, LEAST_MISSES = 40, PROBES_PER_TEMPLATE = 16 };

/* A template's own index counts as this many orbits, so that one stray orbit moves it little. */
static const double inertia = 2;

oc_status oc_placement_open(oc_coverage_sampler *sampler, oc_placement *placement) {
    *placement = (oc_placement){.sampler = sampler, .bank.count = 1, .flat_share = 0.5};
    OC_NEW(placement->bank.templates, 1);
    placement->bank.templates[0].orbit.period_s = sampler->space.request.most_period_s;
    /* The test orbits have the seed itself. */
    return oc_new_generator(~sampler->space.request.seed, &placement->generator);
}

static void forget_try(oc_placement *self) {
    free(self->sole_counts);
    free(self->pull_weights);
    free(self->pulls);
    self->sole_counts = NULL;
    self->pull_weights = self->pulls = NULL;
    self->hole_count = 0;
}

void oc_placement_close(oc_placement *placement) {
    forget_try(placement);
    gsl_rng_free(placement->generator);
    free(placement->bank.templates);
}

static oc_status prepare_try(oc_placement *self) {
    const size_t count = self->bank.count;
    forget_try(self);
    OC_NEW(self->sole_counts, count);
    OC_NEW(self->pull_weights, count);
    OC_NEW(self->pulls, count * self->sampler->space.node_count);
    self->most_holes = self->bank.count / 2 + 1;
    oc_template *templates;
    OC_NEW(templates, count + self->most_holes);
    memcpy(templates, self->bank.templates, count * sizeof *templates);
    free(self->bank.templates);
    self->bank.templates = templates;
    return OC_OK;
}

/* By what share the nearest template is too far, in squared distance. */
static double excess_of(const oc_placement *self, const oc_nearest *nearest) {
    return nearest->count > 0 ? nearest->distances2[0] / self->sampler->space.covered_distance2 - 1
                              : 1;
}

/* A new template gains most in a deep hole. */
static void record_hole(void *context, const oc_probe *probe) {
    oc_placement *self = context;
    if (!probe->is_covered && self->hole_count < self->most_holes &&
        gsl_rng_uniform(self->generator) < fmax(excess_of(self, &probe->nearest), 0.02))
        self->bank.templates[self->bank.count + self->hole_count++] =
            oc_orbit_template(probe->orbit);
}

static void record_pull(void *context, const oc_probe *probe) {
    oc_placement *self = context;
    const oc_phase_space *space = &self->sampler->space;
    const oc_nearest *nearest = &probe->nearest;
    if (nearest->count == 0)
        return;
    const double covered2 = space->covered_distance2, excess = excess_of(self, nearest);
    const size_t id = nearest->ids[0];
    const bool is_shared = nearest->count > 1 && nearest->distances2[1] <= covered2;
    self->sole_counts[id] += probe->is_covered && !is_shared;

    /* Orbits pull hardest at the edge of what a template covers, where a move wins or loses them.
     */
    const double weight = (1 - excess * excess) * (1 - excess * excess) * (is_shared ? 0.5 : 1);
    self->pull_weights[id] += weight;
    for (uint32_t node = 0; node < space->node_count; node++)
        self->pulls[id * space->node_count + node] += weight * probe->vector[node];
}

oc_status oc_placement_try(oc_placement *placement, double *coverage) {
    OC_TRY(prepare_try(placement));
    const double probe_count =
        fmax(fmax(LEAST_PROBES, LEAST_MISSES / (1 - placement->sampler->space.request.coverage)),
             PROBES_PER_TEMPLATE * placement->bank.count);
    const oc_sampling_plan plan = {
        .bank = &placement->bank,
        .generator = placement->generator,
        .counts = {(uint32_t)(probe_count * (1 - placement->flat_share)),
                   (uint32_t)(probe_count * placement->flat_share)},
        .visit = record_hole,
        .visit_later = record_pull,
        .context = placement,
    };
    double shares[OC_PRIOR_COUNT];
    OC_TRY(oc_sample_coverage(placement->sampler, &plan, shares));
    const double metric = shares[OC_PRIOR_METRIC], flat = shares[OC_PRIOR_FLAT];
    const double flat_lag = (metric - flat) / fmax(2 - metric - flat, 1 / probe_count);
    placement->flat_share = fmax(0.1, fmin(0.9, placement->flat_share + flat_lag / 2));
    *coverage = fmin(metric, flat);
    return OC_OK;
}

typedef struct {
    oc_placement *placement;
    double share;
} move;

static void move_template(void *context, unsigned thread, uint32_t id) {
    (void)thread;
    const move *self = context;
    const oc_phase_space *space = &self->placement->sampler->space;
    const double weight = self->placement->pull_weights[id];
    if (id == 0 || weight == 0)
        return;
    const double *pull = self->placement->pulls + (size_t)id * space->node_count;
    oc_template *motion = &self->placement->bank.templates[id];
    double vector[OC_MAX_NODES];
    oc_phase_vector_of(space, motion, vector);
    for (uint32_t node = 0; node < space->node_count; node++)
        vector[node] += self->share * (pull[node] - weight * vector[node]) / (weight + inertia);
    motion->orbit = oc_fit_orbit(space, vector, &motion->orbit);
}

void oc_placement_move(oc_placement *placement, double share) {
    oc_parallel_for(placement->sampler->thread_count, placement->bank.count, move_template,
                    &(move){placement, share});
}

void oc_placement_add(oc_placement *placement, uint32_t count) {
    placement->bank.count += oc_min_u32(count, placement->hole_count);
}

void oc_placement_drop(oc_placement *placement, uint32_t count) {
    oc_bank *bank = &placement->bank;
    for (uint32_t worth = 0; count > 0 && bank->count > 1; worth++)
        for (uint32_t id = bank->count - 1; id > 0 && count > 0; id--)
            if (placement->sole_counts[id] == worth) {
                bank->templates[id] = bank->templates[--bank->count];
                placement->sole_counts[id] = placement->sole_counts[bank->count];
                count--;
            }
}
