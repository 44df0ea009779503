#ifndef OC_FUZZ_ORBITS_H
#define OC_FUZZ_ORBITS_H

#include "demod/orbit.h"

/* Maps some samples by the sizes' method, if that takes the orbit; all must fall in the series. */
void map_orbit(const oc_sizes *sizes, oc_orbit orbit);

#endif
