/* The constants of an orbit's precise map. */
#ifndef OC_PRECISE_ORBIT_H
#define OC_PRECISE_ORBIT_H

#include "demod/orbit.h"
#include "demod/precise/precise_map.h"

/* Refuses an orbit that is past the map's limits at this sample time. */
oc_status oc_check_precise_orbit(const oc_sizes *sizes, oc_orbit orbit);

oc_precise_map oc_make_precise_map(const oc_sizes *sizes, oc_orbit orbit);

/* The number of resampled samples, at least 1. */
uint32_t oc_precise_length(oc_precise_map map);

#endif
