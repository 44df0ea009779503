/* Orbits as vectors whose squared distance is the mismatch, while that is small.
 *
 * A track is the phase that an orbit adds to a signal, at Gauss-Legendre nodes from -1 to 1, times
 * the roots of their weights, and less the constant and linear parts that a search finds anyway.
 * A circular orbit's is `even * cos(sweep * node) + odd * sin(sweep * node)`. */
#ifndef OC_TRACKS_H
#define OC_TRACKS_H

#include "demod/banks/request.h"
#include "demod/orbit.h"

enum { OC_MAX_NODES = 656 };

typedef struct {
    oc_bank_request request; /* complete */
    uint32_t node_count;
    double nodes[OC_MAX_NODES], root_weights[OC_MAX_NODES];
} oc_track_space;

oc_status oc_track_space_make(const oc_bank_request *request, oc_track_space *space);

/* The orbit's angle in half of the observation. It also turns a sweep into a period. */
static inline double oc_sweep_rad(const oc_track_space *space, double period_s) {
    return M_PI * space->request.observation_s / period_s;
}

/* The amplitude in phase of the widest orbit. */
double oc_most_amplitude_rad(const oc_track_space *space, double sweep_rad);

/* The variance of phase that loses about the requested mismatch. */
static inline double oc_covered_distance2(const oc_track_space *space) {
    return -log1p(-space->request.mismatch);
}

double oc_track_dot(const oc_track_space *space, const double *first, const double *second);

/* Removes from `track` its part along `direction`. */
void oc_track_reject(const oc_track_space *space, double *track, const double *direction);

/* Makes a track of phases at the nodes, in place. */
void oc_track_from_phases(const oc_track_space *space, double *values);

void oc_orbit_track(const oc_track_space *space, const oc_orbit *orbit, double *track);
void oc_unit_tracks(const oc_track_space *space, double sweep_rad, double *even, double *odd);

/* The share of power lost at the best frequency, with no approximation. */
double oc_exact_mismatch(const oc_track_space *space, const double *signal, const double *template);

#endif
