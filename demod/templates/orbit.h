/* A Keplerian orbit. docs/design/precise.md has the convention. */
#ifndef OC_ORBIT_H
#define OC_ORBIT_H

#include "wrappers/status.h"

/* The mean longitude from the ascending node is 2 pi t / period + phase - pi, at emission time t.
 * A circular orbit has zeros for the last two. */
typedef struct {
    double period_s, radius_lt_s, phase_rad;
    double eccentricity, periastron_rad;
} oc_orbit;

static const double oc_solar_mass_s = 4.925490947e-6; /* G M / c^3 */

/* The light time from the centre of mass to the pulsar along the line of sight, at emission. */
double oc_roemer_delay_s(const oc_orbit *orbit, double emitted_s);

double oc_periastron_speed_over_c(const oc_orbit *orbit);

/* The projected radius of an orbit that is seen edge-on, times `sine_inclination`. */
double oc_projected_radius_lt_s(double period_s, double pulsar_suns, double companion_suns,
                                double sine_inclination);

/* Refuses an orbit that is faster than light, or past the limits of single precision. */
oc_status oc_check_orbit(const oc_orbit *orbit);

/* The orbit with the twelve decimals that banks and rows print. */
oc_orbit oc_orbit_as_printed(oc_orbit orbit);

/* A circle has no periastron, and equal orbits must hash alike. */
static inline oc_orbit oc_canonical_orbit(oc_orbit orbit) {
    return orbit.eccentricity == 0 ? (oc_orbit){orbit.period_s, orbit.radius_lt_s, orbit.phase_rad}
                                   : orbit;
}

#endif
