/* An orbit's true delays, in double precision. docs/precise.md has the convention. */
#ifndef OC_KEPLER_H
#define OC_KEPLER_H

#include "demod/orbit.h"

/* The light time from the centre of mass to the pulsar along the line of sight, at emission. */
double oc_roemer_delay_s(const oc_orbit *orbit, double emitted_s);

/* Both clocks start together: the pulse that is emitted at 0 arrives at 0. */
double oc_arrival_time_s(const oc_orbit *orbit, double emitted_s);
double oc_emission_time_s(const oc_orbit *orbit, double arrived_s);

#endif
