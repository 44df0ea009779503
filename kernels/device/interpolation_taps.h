/* A series that is padded threefold has a spectrum so smooth that a screen needs to transform only
 * its even bins. They are those of an FFT of half the length, and each odd bin is a weighted sum of
 * the even ones about it. For the CPU and the GPUs alike; docs/design/16-bit.md has the weights'
 * error. */
#ifndef OC_INTERPOLATION_TAPS_H
#define OC_INTERPOLATION_TAPS_H

#include "demod/portable.h"

#define OC_SIDE_TAPS 6
/* Below an odd bin, the taps reach its nearest even bin and this many further ones. */
#define OC_TAPS_BELOW (OC_SIDE_TAPS - 1)

/* A fraction of 32768, which is odd as the CPU's twiddles are. Tap 0 is for the nearest bin on each
 * side. */
OC_INLINE int oc_interpolation_tap(int tap) {
    const int taps[OC_SIDE_TAPS] = {20469, -5849, 2549, -1089, 391, -97};
    return taps[tap];
}

#endif
