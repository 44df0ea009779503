/* An orbit template, and the constants of its sample map. */
#ifndef OC_ORBIT_H
#define OC_ORBIT_H

#include "demod/orbit_map.h"
#include "demod/sizes.h"

typedef struct {
    float period_s, radius_lt_s, phase_rad;
} oc_orbit;

oc_sine_table oc_make_sine_table(void);
oc_orbit_map oc_make_orbit_map(const oc_sizes *sizes, oc_orbit orbit);

/* The number of resampled samples, which may be 0. */
uint32_t oc_resampled_length(oc_orbit_map map, const oc_sine_table *table);

#endif
