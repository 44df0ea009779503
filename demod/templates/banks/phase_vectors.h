/* Orbits as vectors whose squared distance is the mismatch, while that is small.
 *
 * A phase vector is the phase that an orbit adds to a signal, at Gauss-Legendre nodes from -1 to 1,
 * times the roots of their weights, and less the constant and linear parts that a search finds
 * anyway. A circular orbit's is `even * cos(sweep * node) + odd * sin(sweep * node)`. */
#ifndef OC_PHASE_VECTORS_H
#define OC_PHASE_VECTORS_H

#include "demod/templates/banks/request.h"
#include "demod/templates/template.h"

#include <math.h>

enum { OC_MAX_NODES = 656 };

typedef struct {
    oc_bank_request request;  /* complete */
    double covered_distance2; /* the variance of phase that loses about the requested mismatch */
    uint32_t node_count;
    double nodes[OC_MAX_NODES], root_weights[OC_MAX_NODES];
} oc_phase_space;

oc_status oc_phase_space_make(const oc_bank_request *request, oc_phase_space *space);

/* The orbit's angle in half of the observation. It also turns a sweep into a period. */
static inline double oc_sweep_rad(const oc_phase_space *space, double period_s) {
    return M_PI * space->request.observation_s / period_s;
}

/* The amplitude in phase of the widest orbit. */
double oc_most_amplitude_rad(const oc_phase_space *space, double sweep_rad);

double oc_vector_dot(const oc_phase_space *space, const double *first, const double *second);

/* Removes from `phase vector` its part along `direction`. */
void oc_vector_reject(const oc_phase_space *space, double *vector, const double *direction);

/* Makes a phase vector of phases at the nodes, in place. */
void oc_vector_from_phases(const oc_phase_space *space, double *values);

void oc_phase_vector_of(const oc_phase_space *space, const oc_template *motion, double *vector);
void oc_unit_vectors(const oc_phase_space *space, double sweep_rad, double *even, double *odd);

/* The share of power lost at the best frequency, with no approximation. */
double oc_exact_mismatch(const oc_phase_space *space, const double *signal,
                         const double *template_vector);

#endif
