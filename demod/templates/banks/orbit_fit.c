#include "demod/templates/banks/orbit_fit.h"

#include "demod/templates/banks/priors.h"

#include <float.h>

typedef struct {
    double sweep_rad, even_rad, odd_rad;
    double distance2;
} fit;

/* At one sweep this is least squares within a circle, whose Lagrange multiplier Newton's method
 * finds from below. */
static fit fit_at(const oc_phase_space *space, const double *vector, double sweep_rad) {
    double even[OC_MAX_NODES], odd[OC_MAX_NODES];
    oc_unit_vectors(space, sweep_rad, even, odd);
    const double even_dot = oc_vector_dot(space, vector, even);
    const double odd_dot = oc_vector_dot(space, vector, odd);
    double even_norm = oc_vector_dot(space, even, even) + DBL_MIN;
    double odd_norm = oc_vector_dot(space, odd, odd) + DBL_MIN;
    const double most_rad = oc_most_amplitude_rad(space, sweep_rad);
    fit best = {.sweep_rad = sweep_rad};
    for (int step = 0; step < 30; step++) {
        best.even_rad = even_dot / even_norm;
        best.odd_rad = odd_dot / odd_norm;
        const double even2 = best.even_rad * best.even_rad, odd2 = best.odd_rad * best.odd_rad;
        const double excess = sqrt(even2 + odd2) / most_rad - 1;
        if (excess < 1e-12)
            break;
        const double multiplier = excess * (even2 + odd2) / (even2 / even_norm + odd2 / odd_norm);
        even_norm += multiplier;
        odd_norm += multiplier;
    }
    for (uint32_t node = 0; node < space->node_count; node++) {
        const double gap = vector[node] - best.even_rad * even[node] - best.odd_rad * odd[node];
        best.distance2 += gap * gap;
    }
    return best;
}

/* A step that fails is turned round and shortened, so the fit is never worse than at the start. */
oc_orbit oc_fit_orbit(const oc_phase_space *space, const double *vector, const oc_orbit *start) {
    const double least_rad = oc_sweep_rad(space, space->request.most_period_s);
    const double most_rad = oc_sweep_rad(space, space->request.least_period_s);
    fit best = fit_at(space, vector, oc_sweep_rad(space, start->period_s));
    /* A phase vector moves by less than its own length for each radian of sweep. */
    const double length = sqrt(oc_vector_dot(space, vector, vector));
    double step_rad = fmin(best.sweep_rad / 4, sqrt(space->covered_distance2) / (1 + length));
    for (int trial = 0; trial < 8; trial++) {
        const fit next =
            fit_at(space, vector, fmax(least_rad, fmin(most_rad, best.sweep_rad + step_rad)));
        step_rad *= next.distance2 < best.distance2 ? 1.3 : -0.6;
        if (next.distance2 < best.distance2)
            best = next;
    }
    return oc_orbit_from_parts(space, best.sweep_rad, best.even_rad, best.odd_rad);
}
