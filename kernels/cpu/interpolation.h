/* A series that is padded threefold has a spectrum so smooth that the screen needs to transform
 * only its even bins. They are those of an FFT of half the length, and each odd bin is a weighted
 * sum of the even ones about it. Neighbouring bins lie in neighbouring rows, so whole vectors are
 * interpolated at once.
 *
 * Neighbours are also so alike that their screening bytes are pooled: byte `i` stands for the
 * largest of the bins from `2 i` to `2 i + 2`. docs/design/16-bit.md has the weights' error. */
#ifndef OC_INTERPOLATION_H
#define OC_INTERPOLATION_H

#include <stdint.h>

enum {
    OC_SIDE_TAPS = 6,
    /* The first and the last odd row need so many even rows beyond the ends of the spectrum's. */
    OC_OUTER_ROWS = OC_SIDE_TAPS - 1,
    OC_POOLED_ROWS_AT_ONCE = 16,
    OC_POOLED_POWER_UNIT = 1 << 13, /* to which a square is rounded on its way to a byte */
};

/* Fractions of 32768, for the nearest bin on each side first. They are odd, as twiddles are. */
static const int16_t oc_interpolation_taps[OC_SIDE_TAPS] = {20469, -5849, 2549, -1089, 391, -97};

#endif
