/* An orbit template, and the constants of its sample map. */
#ifndef OC_ORBIT_H
#define OC_ORBIT_H

#include "demod/orbit_map.h"
#include "demod/sizes.h"

/* The mean longitude from the ascending node is 2 pi t / period + phase - pi, at emission time t.
 * A circular orbit has zeros for the last two. */
typedef struct {
    double period_s, radius_lt_s, phase_rad;
    double eccentricity, periastron_rad;
} oc_orbit;

/* The orbit as the brp4 method takes it. */
oc_orbit oc_orbit_in_single(oc_orbit orbit);

/* The most that the delay changes in a second. */
double oc_top_speed_over_c(oc_orbit orbit);

oc_sine_table oc_make_sine_table(void);
oc_orbit_map oc_make_orbit_map(const oc_sizes *sizes, oc_orbit orbit);

/* The number of resampled samples, which may be 0. */
uint32_t oc_resampled_length(oc_orbit_map map, const oc_sine_table *table);

#endif
