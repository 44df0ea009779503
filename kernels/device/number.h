/* The number types over which the passes are written.
 *
 * - Samples, rows and powers lie in memory as an oc_stored_real or an oc_stored_point, in single or
 *   in half precision.
 * - A point of an FFT lies in registers as an oc_value. That is two floats, unless the program
 *   stores halves and the device can compute with them.
 * - Twiddles are always worked out as an oc_point, which is two floats. */
typedef float oc_real;
#if OC_COMPUTES_IN_HALF
#define OC_OWN_VALUE uint32_t
#endif
#include "kernels/device/twisted_dft.h"

OC_INLINE oc_point oc_point_of(float2 value) {
    return oc_make_point(value.x, value.y);
}

OC_INLINE float2 oc_float2_of(oc_point point) {
    return make_float2(point.re, point.im);
}

OC_INLINE oc_point oc_conjugate(oc_point point) {
    return oc_make_point(point.re, -point.im);
}

#if OC_STORED_BITS == 32
typedef float oc_stored_real, oc_sample;
typedef float2 oc_stored_point;
typedef float4 oc_stored_quad;
#define OC_STORED_POWER_SCALE 1.0f
#define oc_to_stored_real(value) (value)
#define oc_from_stored_real(stored) (stored)
#define oc_to_stored_point oc_float2_of
#define oc_from_stored_point oc_point_of
#define oc_interpolates(sizes) 0U

OC_INLINE float oc_from_stored_quad(oc_stored_quad quad, int index) {
    return index == 0 ? quad.x : index == 1 ? quad.y : index == 2 ? quad.z : quad.w;
}
#else
typedef uint16_t oc_stored_real;
typedef uint32_t oc_sample; /* in a register */
typedef uint32_t oc_stored_point;
typedef uint2 oc_stored_quad;
#define OC_STORED_POWER_SCALE OC_HALF_POWER_SCALE
#define oc_to_stored_real(value) ((uint16_t)oc_halves(value, 0))
#define oc_from_stored_real(stored) oc_floats_of_halves((uint32_t)(stored)).x
#define oc_from_stored_point(stored) oc_point_of(oc_floats_of_halves(stored))
#define oc_conjugate_if(is_wanted, stored) ((stored) ^ (uint32_t)(is_wanted) << 31)
#define oc_interpolates(sizes) (sizes).interpolates

OC_INLINE oc_stored_point oc_to_stored_point(oc_point point) {
    return oc_halves(point.re, point.im);
}

OC_INLINE float oc_from_stored_quad(oc_stored_quad quad, int index) {
    const float2 pair = oc_floats_of_halves(index < 2 ? quad.x : quad.y);
    return index % 2 ? pair.y : pair.x;
}
#endif

/* The product must not be fused into a sum, since a confirmation adds rounded powers on the host.
 */
OC_INLINE float oc_normalised_power(oc_gpu_sizes sizes, oc_stored_real stored) {
    OC_NO_CONTRACTION
    return OC_MUL(oc_from_stored_real(stored), sizes.normalisation / OC_STORED_POWER_SCALE);
}

#if OC_COMPUTES_IN_HALF
/* A value takes half the registers, so more groups fit on a compute unit. */
#define OC_FFT_GROUPS_PER_UNIT 3
#define OC_VALUE_WORDS 1
#define oc_point_of_value oc_from_stored_point
#define oc_value_of_point oc_to_stored_point
#define oc_to_stored_value(value) (value)
#define oc_from_stored_value(stored) (stored)
#define oc_value_of_sample(sample) (sample)
#define oc_conjugate_value(value) oc_conjugate_if(true, value)
#define oc_word_of(value, word) oc_float_of_bits(value)
#define oc_set_word(value, word, bits) (*(value) = oc_float_bits(bits))

#define OC_HALF_ONES 0x3c003c00U
#define OC_HALF_TWOS 0x40004000U
#define OC_HALF_POWER_ROOTS 0x1c001c00U /* the square root of OC_HALF_POWER_SCALE, twice */

/* w b is w times the real part of b, plus i w times its imaginary part, so a butterfly takes three
 * instructions. An odd block's twiddle is -i times that of the block before it. */
OC_INLINE void oc_block_butterfly(oc_value *a, oc_value *b, oc_point first, int level, int block) {
    const oc_point even = oc_block_twiddle(first, block & ~1);
    const uint32_t w = oc_halves(even.re, even.im), i_w = oc_halves(-even.im, even.re);
    const oc_value sum = oc_fma_halves(
        block & 1 ? w : i_w, oc_high_half_twice(*b),
        oc_fma_halves(block & 1 ? oc_negated_halves(i_w) : w, oc_low_half_twice(*b), *a));
    *b = oc_fma_halves(*a, OC_HALF_TWOS, oc_negated_halves(sum));
    *a = sum;
}

OC_INLINE oc_value oc_add_sample(oc_value value, oc_point turn, oc_sample sample) {
    return oc_fma_halves(oc_value_of_point(turn), oc_low_half_twice(oc_value_of_sample(sample)),
                         value);
}

/* As oc_first_of_pair() and oc_second_of_pair() do. */
OC_INLINE void oc_separate_pair(oc_value own, oc_value mirror, oc_value *first, oc_value *second) {
    const uint32_t halves = 0x38003800U, conjugating_halves = oc_conjugate_value(halves);
    *first = oc_fma_halves(mirror, conjugating_halves, oc_fma_halves(own, halves, 0));
    const uint32_t swapped =
        oc_fma_halves(own, oc_negated_halves(conjugating_halves), oc_fma_halves(mirror, halves, 0));
    *second = oc_join_halves(swapped, 1, swapped, 0);
}

/* `value` plus `weight` times the sum of the pair. */
OC_INLINE oc_value oc_add_pair(oc_value value, float weight, oc_value one, oc_value other) {
    return oc_fma_halves(oc_fma_halves(one, OC_HALF_ONES, other), oc_halves(weight, weight), value);
}

/* Also adds the power to `energy`, whose two parts together are in the same units. */
OC_INLINE oc_stored_real oc_take_power(oc_value value, oc_value *energy) {
    const uint32_t scaled = oc_fma_halves(value, OC_HALF_POWER_ROOTS, 0);
    const uint32_t squares = oc_fma_halves(scaled, scaled, 0);
    *energy = oc_fma_halves(scaled, scaled, *energy);
    return (oc_stored_real)oc_fma_halves(oc_high_half_twice(squares), OC_HALF_ONES, squares);
}
#else
#define OC_FFT_GROUPS_PER_UNIT 2
#define OC_VALUE_WORDS 2
#define oc_point_of_value(value) (value)
#define oc_value_of_point(point) (point)
#define oc_to_stored_value oc_to_stored_point
#define oc_from_stored_value oc_from_stored_point
#define oc_value_of_sample(sample) oc_make_point(oc_from_stored_real(sample), 0)
#define oc_conjugate_value oc_conjugate
#define oc_word_of(value, word) ((word) ? (value).im : (value).re)
#define oc_set_word(value, word, bits) ((word) ? ((value)->im = (bits)) : ((value)->re = (bits)))

OC_INLINE oc_value oc_add_sample(oc_value value, oc_point turn, oc_sample sample) {
    const float real = oc_from_stored_real(sample);
    return oc_make_point(value.re + turn.re * real, value.im + turn.im * real);
}

OC_INLINE void oc_separate_pair(oc_value own, oc_value mirror, oc_value *first, oc_value *second) {
    *first = oc_first_of_pair(own, mirror);
    *second = oc_second_of_pair(own, mirror);
}

OC_INLINE oc_value oc_add_pair(oc_value value, float weight, oc_value one, oc_value other) {
    return oc_make_point(value.re + weight * (one.re + other.re),
                         value.im + weight * (one.im + other.im));
}

OC_INLINE oc_stored_real oc_take_power(oc_value value, oc_value *energy) {
    const float power = oc_power(value) * OC_STORED_POWER_SCALE;
    energy->re += power;
    return oc_to_stored_real(power);
}
#endif
