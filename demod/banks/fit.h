/* The orbit within a request's limits that is nearest to a track. */
#ifndef OC_FIT_H
#define OC_FIT_H

#include "demod/banks/tracks.h"

/* Looks at periods near that of `start`. */
oc_orbit oc_fit_orbit(const oc_track_space *space, const double *track, const oc_orbit *start);

#endif
