#include "demod/templates/banks/priors.h"

#include <gsl/gsl_interp.h>
#include <gsl/gsl_randist.h>

static double norm_of(const oc_phase_space *space, const double *vector) {
    return sqrt(oc_vector_dot(space, vector, vector));
}

/* By Ramanujan's formula. */
static double ellipse_perimeter(double a, double b) {
    return M_PI * (3 * (a + b) - sqrt((3 * a + b) * (a + 3 * b)));
}

/* Returns the volume for each radian of sweep. Even and odd phase vectors are orthogonal, so
 * sqrt(det g) is the product of their norms and of hypot(even * even_turn, odd * odd_turn). */
static double measure_cell(oc_priors *priors, int cell, double sweep_rad) {
    const oc_phase_space *space = priors->space;
    double even[OC_MAX_NODES], odd[OC_MAX_NODES], even_rate[OC_MAX_NODES], odd_rate[OC_MAX_NODES];
    oc_unit_vectors(space, sweep_rad, even, odd);
    for (uint32_t node = 0; node < space->node_count; node++) {
        even_rate[node] = -space->nodes[node] * sin(sweep_rad * space->nodes[node]);
        odd_rate[node] = space->nodes[node] * cos(sweep_rad * space->nodes[node]);
    }
    oc_vector_from_phases(space, even_rate);
    oc_vector_from_phases(space, odd_rate);
    oc_vector_reject(space, even_rate, even);
    oc_vector_reject(space, odd_rate, odd);
    priors->even_turns[cell] = norm_of(space, even_rate);
    priors->odd_turns[cell] = norm_of(space, odd_rate);

    const double amplitude_rad = oc_most_amplitude_rad(space, sweep_rad);
    const double even_axis = amplitude_rad * norm_of(space, even);
    const double odd_axis = amplitude_rad * norm_of(space, odd);
    priors->length = fmax(priors->length, 2 * fmax(even_axis, odd_axis));
    priors->area = fmax(priors->area, M_PI * even_axis * odd_axis);
    return even_axis * odd_axis * amplitude_rad / 3 *
           ellipse_perimeter(priors->even_turns[cell], priors->odd_turns[cell]);
}

void oc_priors_make(const oc_phase_space *space, oc_priors *priors) {
    *priors = (oc_priors){.space = space};
    const double least_rad = oc_sweep_rad(space, space->request.most_period_s);
    const double ratio = space->request.most_period_s / space->request.least_period_s;
    for (int edge = 0; edge <= OC_SWEEP_CELLS; edge++)
        priors->edges_rad[edge] = least_rad * pow(ratio, (double)edge / OC_SWEEP_CELLS);
    for (int cell = 0; cell < OC_SWEEP_CELLS; cell++) {
        const double width_rad = priors->edges_rad[cell + 1] - priors->edges_rad[cell];
        const double sweep_rad = priors->edges_rad[cell] + width_rad / 2;
        const double densities[] = {measure_cell(priors, cell, sweep_rad),
                                    oc_most_amplitude_rad(space, sweep_rad)};
        for (int prior = 0; prior < OC_PRIOR_COUNT; prior++)
            priors->weights_below[prior][cell + 1] =
                priors->weights_below[prior][cell] + densities[prior] * width_rad;
    }
    priors->volume = priors->weights_below[OC_PRIOR_METRIC][OC_SWEEP_CELLS];
}

oc_orbit oc_orbit_from_parts(const oc_phase_space *space, double sweep_rad, double even_rad,
                             double odd_rad) {
    const double turns = (atan2(even_rad, odd_rad) - sweep_rad) / (2 * M_PI);
    return (oc_orbit){
        .period_s = oc_sweep_rad(space, sweep_rad),
        .radius_lt_s = hypot(even_rad, odd_rad) / (2 * M_PI * space->request.frequency_hz),
        .phase_rad = 2 * M_PI * (turns - floor(turns)),
    };
}

/* Under the metric, the phase at mid-observation has a density that rejection follows. */
static double draw_metric_angle(const oc_priors *priors, size_t cell, gsl_rng *generator) {
    const double even_turn = priors->even_turns[cell], odd_turn = priors->odd_turns[cell];
    for (;;) {
        const double angle_rad = gsl_ran_flat(generator, 0, 2 * M_PI);
        const double height = gsl_rng_uniform(generator) * fmax(even_turn, odd_turn);
        /* No thread can share this work, so single precision decides all but the close cases. */
        const double sine = sinf((float)angle_rad), even2 = even_turn * even_turn,
                     odd2 = odd_turn * odd_turn;
        const double excess = height * height - odd2 - (even2 - odd2) * sine * sine;
        if (fabs(excess) > 1e-5 * (even2 + odd2)
                ? excess < 0
                : height <= hypot(even_turn * sin(angle_rad), odd_turn * cos(angle_rad)))
            return angle_rad;
    }
}

oc_orbit_draw oc_draw_orbit_numbers(const oc_priors *priors, oc_prior prior, gsl_rng *generator) {
    const double *below = priors->weights_below[prior];
    const size_t cell = gsl_interp_bsearch(
        below, gsl_rng_uniform(generator) * below[OC_SWEEP_CELLS], 0, OC_SWEEP_CELLS);
    const double sweep_rad =
        gsl_ran_flat(generator, priors->edges_rad[cell], priors->edges_rad[cell + 1]);
    const double amplitude_quantile = gsl_rng_uniform(generator);
    return (oc_orbit_draw){prior, sweep_rad, amplitude_quantile,
                           prior == OC_PRIOR_FLAT ? gsl_ran_flat(generator, 0, 2 * M_PI)
                                                  : draw_metric_angle(priors, cell, generator)};
}

oc_orbit oc_orbit_of_draw(const oc_phase_space *space, oc_orbit_draw draw) {
    const double share =
        draw.prior == OC_PRIOR_FLAT ? draw.amplitude_quantile : cbrt(draw.amplitude_quantile);
    const double amplitude_rad = oc_most_amplitude_rad(space, draw.sweep_rad) * share;
    return oc_orbit_from_parts(space, draw.sweep_rad, amplitude_rad * sin(draw.angle_rad),
                               amplitude_rad * cos(draw.angle_rad));
}

oc_orbit oc_draw_orbit(const oc_priors *priors, oc_prior prior, gsl_rng *generator) {
    return oc_orbit_of_draw(priors->space, oc_draw_orbit_numbers(priors, prior, generator));
}
