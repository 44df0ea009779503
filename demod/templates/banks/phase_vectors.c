#include "demod/templates/banks/phase_vectors.h"

#include <gsl/gsl_integration.h>

oc_status oc_phase_space_make(const oc_bank_request *request, oc_phase_space *space) {
    space->request = *request;
    space->covered_distance2 = -log1p(-request->mismatch);
    /* Enough for the third harmonic of the quickest orbit, which the exact mismatch holds. */
    const double periastron_factor = pow(1 - request->most_eccentricity, -1.5);
    const double sweep_rad = periastron_factor * oc_sweep_rad(space, request->least_period_s);
    space->node_count = (uint32_t)fmin(OC_MAX_NODES, 12 + 2 * ceil(sweep_rad));
    gsl_integration_fixed_workspace *rule =
        gsl_integration_fixed_alloc(gsl_integration_fixed_legendre, space->node_count, -1, 1, 0, 0);
    if (!rule)
        return OC_FAIL(OC_ERROR_MEMORY, "out of memory");
    for (uint32_t node = 0; node < space->node_count; node++) {
        space->nodes[node] = gsl_integration_fixed_nodes(rule)[node];
        space->root_weights[node] = sqrt(gsl_integration_fixed_weights(rule)[node] / 2);
    }
    gsl_integration_fixed_free(rule);
    return OC_OK;
}

double oc_most_amplitude_rad(const oc_phase_space *space, double sweep_rad) {
    return 2 * M_PI * space->request.frequency_hz *
           oc_most_radius_lt_s(&space->request, oc_sweep_rad(space, sweep_rad));
}

double oc_vector_dot(const oc_phase_space *space, const double *first, const double *second) {
    double sum = 0;
    for (uint32_t node = 0; node < space->node_count; node++)
        sum += first[node] * second[node];
    return sum;
}

void oc_vector_reject(const oc_phase_space *space, double *vector, const double *direction) {
    const double norm = oc_vector_dot(space, direction, direction);
    const double share = norm > 0 ? oc_vector_dot(space, vector, direction) / norm : 0;
    for (uint32_t node = 0; node < space->node_count; node++)
        vector[node] -= share * direction[node];
}

void oc_vector_from_phases(const oc_phase_space *space, double *values) {
    double mean = 0, slope = 0;
    for (uint32_t node = 0; node < space->node_count; node++) {
        const double weighted =
            space->root_weights[node] * space->root_weights[node] * values[node];
        mean += weighted;
        slope += 3 * space->nodes[node] * weighted;
    }
    for (uint32_t node = 0; node < space->node_count; node++)
        values[node] =
            (values[node] - mean - slope * space->nodes[node]) * space->root_weights[node];
}

void oc_phase_vector_of(const oc_phase_space *space, const oc_template *motion, double *vector) {
    const oc_bank_request *request = &space->request;
    for (uint32_t node = 0; node < space->node_count; node++) {
        const double time_s = (space->nodes[node] + 1) / 2 * request->observation_s;
        vector[node] = -2 * M_PI * request->frequency_hz * oc_delay_s(motion, time_s);
    }
    oc_vector_from_phases(space, vector);
}

void oc_unit_vectors(const oc_phase_space *space, double sweep_rad, double *even, double *odd) {
    for (uint32_t node = 0, mirror = space->node_count - 1; node < mirror; node++, mirror--) {
        even[node] = even[mirror] = cos(sweep_rad * space->nodes[node]);
        odd[node] = sin(sweep_rad * space->nodes[node]);
        odd[mirror] = -odd[node];
    }
    oc_vector_from_phases(space, even);
    oc_vector_from_phases(space, odd);
}

/* Starts at the frequency of least squares, which the phase vectors already have, and climbs from
 * there. No power curves more sharply than a pure tone's, so these steps cannot overshoot. */
double oc_exact_mismatch(const oc_phase_space *space, const double *signal,
                         const double *template_vector) {
    double slope_rad = 0, power = 0, step_rad = 1;
    for (int climb = 0; climb < 20 && fabs(step_rad) > 5e-3; climb++) {
        double real = 0, imaginary = 0, real_moment = 0, imaginary_moment = 0;
        for (uint32_t node = 0; node < space->node_count; node++) {
            const double root = space->root_weights[node], time = space->nodes[node];
            const double phase_rad =
                (signal[node] - template_vector[node]) / root - slope_rad * time;
            const double cosine = root * root * cos(phase_rad), sine = root * root * sin(phase_rad);
            real += cosine;
            imaginary += sine;
            real_moment += time * cosine;
            imaginary_moment += time * sine;
        }
        power = real * real + imaginary * imaginary;
        step_rad = 3 * (real * imaginary_moment - imaginary * real_moment);
        slope_rad += step_rad;
    }
    return 1 - power;
}
