/* Which bins a harmonic sum adds. Every back end compiles this file.
 *
 * A sum of level `level` has 2^level harmonics, and is named by the bin of its highest one. */
#ifndef OC_HARMONICS_H
#define OC_HARMONICS_H

#include "demod/portable.h"

#define OC_LEVELS 5
#define OC_MOST_HARMONICS 16

typedef struct {
    uint32_t first_bin;       /* `half`: the lowest bin of any harmonic */
    uint32_t fundamental_end; /* `top`: fundamentals lie below it */
    uint32_t harmonic_end;    /* `end`: highest harmonics lie below it */
} oc_band;

/* A sum counts only if it is strictly above the value for its level. */
typedef struct {
    float sum[OC_LEVELS];
} oc_thresholds;

OC_INLINE uint32_t oc_harmonic_bin(uint32_t highest_bin, uint32_t sixteenths) {
    return (highest_bin * sixteenths + 8) >> 4;
}

OC_INLINE uint32_t oc_fundamental_bin(uint32_t highest_bin, uint32_t level) {
    return oc_harmonic_bin(highest_bin, OC_MOST_HARMONICS >> level);
}

OC_INLINE bool oc_sum_counts(oc_band band, uint32_t highest_bin, uint32_t level) {
    const uint32_t bin = oc_fundamental_bin(highest_bin, level);
    return highest_bin < band.harmonic_end && band.first_bin <= bin && bin < band.fundamental_end;
}

/* `powers[s - 1]` is the power at `s` sixteenths of the highest bin. */
OC_INLINE float oc_harmonic_sum(const float *powers, uint32_t level) {
    float sum = 0;
    OC_UNROLL
    for (uint32_t sixteenths = 1; sixteenths <= OC_MOST_HARMONICS; sixteenths++)
        if (sixteenths % (OC_MOST_HARMONICS >> level) == 0)
            sum += powers[sixteenths - 1];
    return sum;
}

#endif
