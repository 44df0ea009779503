/* The halves of a whitened series, as series that an engine can search. */
#ifndef OC_HALVES_H
#define OC_HALVES_H

#include "demod/staged/short_spectra.h"

/* Writes the `half_sizes.sample_count` samples of a half, in which noise has a mean power of 1. */
void oc_cut_half(const oc_staging *staging, const float *whitened, const oc_short_spectra *spectra,
                 uint32_t half, float *samples);

#endif
