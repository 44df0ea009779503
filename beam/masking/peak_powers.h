/* The highest Fourier power of each channel in a block. The channels are transformed side by side,
 * one in each lane of a vector, so the spectra never have to be transposed. */
#ifndef OC_PEAK_POWERS_H
#define OC_PEAK_POWERS_H

#include "wrappers/fft/real_fft.h"

enum { OC_TILE_CHANNELS = 16 };

/* For a `length` that is a power of two. Release them with free(). */
oc_status oc_make_tile_roots(uint32_t length, oc_complex **roots);

/* A tile has OC_TILE_CHANNELS values of each of `length` spectra, and is spoilt. The channels must
 * have no mean and about one scale. The powers are not normalised. */
void oc_find_peak_powers(const oc_complex *roots, uint32_t length, float *tile,
                         float powers[OC_TILE_CHANNELS]);

#endif
