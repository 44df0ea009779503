#include "demod/templates/banks/ellipse_bank.h"

#include "demod/templates/banks/phase_vectors.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>
#include <string.h>

enum { DRAWS_IN_ROUND = 1000, BUCKETS = 1 << 14, ENOUGH_FOR_ESTIMATE = 300, DIMENSIONS = 5 };

static const double circle_share = 0.1;

oc_orbit oc_draw_ellipse(const oc_bank_request *request, gsl_rng *generator) {
    /* The density of periods falls as their inverse cube. */
    const double period_s = 1 / sqrt(gsl_ran_flat(generator, pow(request->most_period_s, -2),
                                                  pow(request->least_period_s, -2)));
    const double radius_lt_s =
        oc_most_radius_lt_s(request, period_s) * sqrt(gsl_rng_uniform(generator));
    const double share = (gsl_rng_uniform(generator) - circle_share) / (1 - circle_share);
    const double e = request->most_eccentricity * cbrt(fmax(0, share));
    const double periastron_rad = gsl_ran_flat(generator, 0, 2 * M_PI);
    const double half_true_rad = gsl_ran_flat(generator, 0, M_PI);
    const double eccentric_rad =
        2 * atan2(sqrt(1 - e) * sin(half_true_rad), sqrt(1 + e) * cos(half_true_rad));
    const double phase_rad = eccentric_rad - e * sin(eccentric_rad) + M_PI + periastron_rad -
                             M_PI * request->observation_s / period_s;
    return oc_orbit_as_printed(
        oc_canonical_orbit((oc_orbit){period_s, radius_lt_s, phase_rad, e, periastron_rad}));
}

/* The templates are filed in buckets by the curvature of their phase, each one radius wide. */
typedef struct {
    oc_phase_space space;
    double parabola[OC_MAX_NODES]; /* a phase vector of unit length */
    double radius_rad;
    gsl_rng *generator;
    oc_bank bank;
    uint32_t capacity;
    double *vectors;
    uint32_t *earlier, latest[BUCKETS]; /* in the same bucket: a template's number plus 1, or 0 */
} placer;

static size_t bucket_of(const placer *self, const double *vector, int shift) {
    const double curvature_rad = oc_vector_dot(&self->space, vector, self->parabola);
    return (size_t)((int64_t)floor(curvature_rad / self->radius_rad) + shift) % BUCKETS;
}

static bool is_covered(const placer *self, const double *vector) {
    const uint32_t node_count = self->space.node_count;
    const double radius2 = self->radius_rad * self->radius_rad;
    static const int shifts[] = {0, -1, 1};
    for (size_t side = 0; side < OC_COUNT_OF(shifts); side++) {
        for (uint32_t next = self->latest[bucket_of(self, vector, shifts[side])]; next > 0;
             next = self->earlier[next - 1]) {
            const double *other = self->vectors + (size_t)(next - 1) * node_count;
            double distance2 = 0;
            for (uint32_t node = 0; node < node_count && distance2 < radius2; node++)
                distance2 += (vector[node] - other[node]) * (vector[node] - other[node]);
            if (distance2 < radius2)
                return true;
        }
    }
    return false;
}

static oc_status make_room(placer *self) {
    if (self->bank.count + DRAWS_IN_ROUND <= self->capacity)
        return OC_OK;
    self->capacity = 2 * self->capacity + DRAWS_IN_ROUND + 1;
    oc_template *templates = realloc(self->bank.templates, self->capacity * sizeof *templates);
    self->bank.templates = templates ? templates : self->bank.templates;
    double *vectors =
        realloc(self->vectors, (size_t)self->capacity * self->space.node_count * sizeof *vectors);
    self->vectors = vectors ? vectors : self->vectors;
    uint32_t *earlier = realloc(self->earlier, self->capacity * sizeof *earlier);
    self->earlier = earlier ? earlier : self->earlier;
    return templates && vectors && earlier ? OC_OK : OC_FAIL(OC_ERROR_MEMORY, "out of memory");
}

static void offer(placer *self, oc_template motion) {
    const uint32_t id = self->bank.count;
    double *vector = self->vectors + (size_t)id * self->space.node_count;
    oc_phase_vector_of(&self->space, &motion, vector);
    if (is_covered(self, vector))
        return;
    uint32_t *latest = &self->latest[bucket_of(self, vector, 0)];
    self->bank.templates[id] = motion;
    self->earlier[id] = *latest;
    *latest = ++self->bank.count;
}

/* The rare orbits at the corners of the limits are the last to be covered, so it goes on until only
 * half as many are missed as the coverage allows. */
static oc_status place(placer *self, double radius_rad, oc_poller poller) {
    const oc_bank_request *request = &self->space.request;
    self->radius_rad = radius_rad;
    self->bank.count = 0;
    memset(self->latest, 0, sizeof self->latest);
    OC_TRY(make_room(self));
    offer(self, oc_isolated_template);
    for (;;) {
        const uint32_t old_count = self->bank.count;
        OC_TRY(make_room(self));
        for (int draw = 0; draw < DRAWS_IN_ROUND; draw++)
            offer(self, oc_orbit_template(oc_draw_ellipse(request, self->generator)));
        if (self->bank.count - old_count <= (1 - request->coverage) / 2 * DRAWS_IN_ROUND)
            return OC_OK;
        OC_TRY(oc_check_orbit_count(self->bank.count));
        OC_TRY(oc_poll(poller));
    }
}

static oc_status open_placer(const oc_bank_request *request, placer **opened) {
    OC_NEW(*opened, 1);
    placer *self = *opened;
    OC_TRY(oc_phase_space_make(request, &self->space));
    for (uint32_t node = 0; node < self->space.node_count; node++)
        self->parabola[node] = sqrt(45.0 / 4) * self->space.nodes[node] * self->space.nodes[node];
    oc_vector_from_phases(&self->space, self->parabola);
    return oc_new_generator(request->seed, &self->generator);
}

static void close_placer(placer *self) {
    if (!self)
        return;
    gsl_rng_free(self->generator);
    free(self->bank.templates);
    free(self->vectors);
    free(self->earlier);
    free(self);
}

/* Halves the radius until the bank is large enough to show how its size grows. Finer banks resolve
 * more of the orbit's five dimensions, so each halving that is left adds a little to the slope. */
static oc_status extrapolate(placer *self, double *template_count) {
    const oc_bank_request *request = &self->space.request;
    const double radius_rad = sqrt(self->space.covered_distance2);
    const double widest_rad =
        2 * M_PI * request->frequency_hz * oc_most_radius_lt_s(request, request->most_period_s);
    int halvings = (int)fmax(0, log2(widest_rad / radius_rad)) + 1;
    double coarser_count = 1;
    *template_count = 1;
    while (halvings > 0 && *template_count < ENOUGH_FOR_ESTIMATE) {
        OC_TRY(place(self, ldexp(radius_rad, --halvings), (oc_poller){0}));
        coarser_count = *template_count;
        *template_count = self->bank.count;
    }
    for (double slope = log2(*template_count / coarser_count); halvings > 0; halvings--) {
        slope = fmin(DIMENSIONS, slope + 0.3);
        *template_count = ceil(*template_count * exp2(slope));
    }
    return OC_OK;
}

oc_status oc_estimate_ellipse_bank(const oc_bank_request *request, double *template_count) {
    placer *self = NULL;
    oc_status status = open_placer(request, &self);
    if (status == OC_OK)
        status = extrapolate(self, template_count);
    close_placer(self);
    return status;
}

oc_status oc_design_ellipse_bank(const oc_bank_request *request, oc_poller poller, oc_bank *bank) {
    *bank = (oc_bank){0};
    placer *self = NULL;
    oc_status status = open_placer(request, &self);
    if (status == OC_OK)
        status = place(self, sqrt(self->space.covered_distance2), poller);
    if (status == OC_OK)
        status = oc_bank_append(bank, self->bank.templates, self->bank.count);
    close_placer(self);
    return status;
}
