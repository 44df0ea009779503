/* How far a spectrum in 16 bits can be from the same in single precision, and the trial that shows
 * whether a series keeps to that. docs/design/16-bit.md has the reasoning. */
#ifndef OC_INT16_MARGIN_H
#define OC_INT16_MARGIN_H

#include "kernels/cpu/spectrum.h"
#include "kernels/device/margin.h"

/* `spectrum` is in 16 bits. */
oc_margin oc_int16_margin_of(const oc_cpu_spectrum *spectrum, const oc_resampling *resampling);

typedef enum { OC_INT16_FITS, OC_INT16_OVERFLOWS, OC_INT16_TOO_COARSE } oc_int16_fit;

/* Computes one template both ways, using `spectrum`, and compares every bin and its byte. */
oc_status oc_int16_try(oc_cpu_spectrum *spectrum, const oc_int16_series *series,
                       const oc_resampling *resampling, oc_int16_fit *fit);

#endif
