/* A pulsar's spin and orbit, and what follows from them. */
#ifndef OC_SPIN_H
#define OC_SPIN_H

#include "demod/kepler.h"

static const double oc_pulsar_mass_suns = 1.4;

/* An isolated pulsar has an orbit of radius 0. */
typedef struct {
    double frequency_hz; /* in the pulsar's frame */
    oc_orbit orbit;
} oc_spin;

/* Turns since the first sample. */
double oc_spin_turns(const oc_spin *spin, double arrived_s);

/* At periastron, as a share of the speed of light. */
double oc_top_speed(const oc_orbit *orbit);

/* The samples over which the delay stays within a hundredth of a sample of a straight line. */
uint32_t oc_straight_run(const oc_orbit *orbit, double sample_s);

/* Away from us, from the drift of the observed frequency between the halves of `span_s`. */
double oc_mean_acceleration_m_per_s2(const oc_orbit *orbit, double span_s);

/* For an orbit seen edge-on, and a pulsar of oc_pulsar_mass_suns. */
double oc_least_companion_suns(const oc_orbit *orbit);
double oc_edge_on_radius_lt_s(double period_s, double companion_suns);

/* T0 of a timing model, from the first sample: the periastron nearest to it, or for a circular
 * orbit the ascending node. */
double oc_periastron_time_s(const oc_orbit *orbit);

#endif
