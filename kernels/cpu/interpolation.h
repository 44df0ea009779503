/* How the CPU's screen interpolates the odd bins. Neighbouring bins lie in neighbouring rows, so
 * whole vectors are interpolated at once.
 *
 * Neighbours are also so alike that their screening bytes are pooled: byte `i` stands for the
 * largest of the bins from `2 i` to `2 i + 2`. */
#ifndef OC_INTERPOLATION_H
#define OC_INTERPOLATION_H

#include "kernels/device/interpolation_taps.h"

enum {
    OC_POOLED_ROWS_AT_ONCE = 16,
    OC_POOLED_POWER_UNIT = 1 << 13, /* to which a square is rounded on its way to a byte */
};

#endif
