/* How far a sum from a screen in 16 bits can be from the same in single precision. For the CPU and
 * the GPUs alike; docs/design/16-bit.md has the reasoning. */
#ifndef OC_MARGIN_H
#define OC_MARGIN_H

#include "demod/portable.h"

/* It bounds the error of an amplitude, which is the square root of a power or of a sum of them.
 * Powers are then rounded to a number type, which can move their sum by `rounding_power`. */
typedef struct {
    float absolute, relative, rounding_power;
} oc_margin;

OC_INLINE bool oc_is_within_margin(oc_margin margin, float estimate, float power) {
    const float amplitude = sqrtf(power), allowed = margin.absolute + margin.relative * amplitude;
    return sqrtf(estimate + margin.rounding_power) >= amplitude - allowed &&
           sqrtf(fmaxf(estimate - margin.rounding_power, 0)) <= amplitude + allowed;
}

/* The least estimate that a power above `power` can have, or a negative number for no such limit.
 */
OC_INLINE float oc_least_estimate(oc_margin margin, float power) {
    const float amplitude = sqrtf(power) * (1 - margin.relative) - margin.absolute;
    return amplitude > 0 ? amplitude * amplitude - margin.rounding_power : -1;
}

/* The least power that can have this estimate. */
OC_INLINE float oc_least_power(oc_margin margin, float estimate) {
    const float amplitude = (sqrtf(fmaxf(estimate - margin.rounding_power, 0)) - margin.absolute) /
                            (1 + margin.relative);
    return amplitude > 0 ? amplitude * amplitude : 0;
}

/* A template's mean is too small to subtract in 16 bits, and this is the most that it can add to a
 * sum's amplitude. Its spectrum falls as 1 / bin, and a sum's harmonics together have at most 1.3
 * times the fundamental's amplitude. */
OC_INLINE float oc_mean_leakage(float mean, uint32_t fft_length, uint32_t first_bin) {
    return 1.3f * fabsf(mean) * sqrtf((float)fft_length) / fmaxf(1, 2 * (float)first_bin - 1);
}

#endif
