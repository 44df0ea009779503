/* Random orbits within a request's limits, and the size of the space that they fill. */
#ifndef OC_PRIORS_H
#define OC_PRIORS_H

#include "demod/templates/banks/phase_vectors.h"

#include <gsl/gsl_rng.h>

/* Even in the mismatch's metric; or even in angular frequency, radius and phase. */
typedef enum { OC_PRIOR_METRIC, OC_PRIOR_FLAT, OC_PRIOR_COUNT } oc_prior;

enum { OC_SWEEP_CELLS = 512 };

typedef struct {
    const oc_phase_space *space;
    /* The orbits' volume in the metric; and for a thin space, its area and length. */
    double volume, area, length;
    /* The sweeps of the cells' edges, and the weight of all cells below each edge. */
    double edges_rad[OC_SWEEP_CELLS + 1], weights_below[OC_PRIOR_COUNT][OC_SWEEP_CELLS + 1];
    /* How fast the sweep moves each unit phase vector out of their plane. */
    double even_turns[OC_SWEEP_CELLS], odd_turns[OC_SWEEP_CELLS];
} oc_priors;

void oc_priors_make(const oc_phase_space *space, oc_priors *priors);

/* The random numbers of an orbit. They must be drawn in turn, but any thread can make the orbit. */
typedef struct {
    oc_prior prior;
    double sweep_rad, amplitude_quantile, angle_rad;
} oc_orbit_draw;
oc_orbit_draw oc_draw_orbit_numbers(const oc_priors *priors, oc_prior prior, gsl_rng *generator);
oc_orbit oc_orbit_of_draw(const oc_phase_space *space, oc_orbit_draw draw);

oc_orbit oc_draw_orbit(const oc_priors *priors, oc_prior prior, gsl_rng *generator);

/* The circular orbit that has this phase vector. */
oc_orbit oc_orbit_from_parts(const oc_phase_space *space, double sweep_rad, double even_rad,
                             double odd_rad);

#endif
