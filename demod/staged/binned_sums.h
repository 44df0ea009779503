/* Predicts a harmonic sum of the search of the whole series, which takes each harmonic from the
 * nearest bin and not from its exact frequency. */
#ifndef OC_BINNED_SUMS_H
#define OC_BINNED_SUMS_H

#include "demod/staged/track_sums.h"

typedef struct {
    double power; /* in the units of the short spectra, and 0 if the search has no such sum */
    double spin_hz;
} oc_binned_sum;

/* The largest sum of this level near `spin_hz`, for which the blocks span the whole series. */
oc_binned_sum oc_best_binned_sum(const oc_staging *staging, const oc_block_sums *blocks,
                                 double spin_hz, uint32_t level);

#endif
