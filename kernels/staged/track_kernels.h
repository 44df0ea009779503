/* The choice among the forms of the follow-up's inner loops, for a search in stages. */
#ifndef OC_TRACK_KERNELS_H
#define OC_TRACK_KERNELS_H

#include "demod/search/backend.h"
#include "demod/staged/track_sums.h"

/* The reference back end gets the plain form. Any other gets the form for the CPU's instruction
 * set of this name, or for its best if the name is NULL. */
oc_status oc_find_track_kernels(const oc_backend *backend, const char *instruction_set,
                                const oc_track_kernels **kernels);

#endif
