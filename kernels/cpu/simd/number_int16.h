/* Integers of 16 bits, as the number type of the FFT's passes. vector.h lists what this defines,
 * and docs/design/16-bit.md explains why no overflow goes unseen.
 *
 * A twiddle is a fraction of 32768. The vectors are unsigned only so that C lets their sums wrap.
 * The instruction set's header also defines these operations on them:
 *   oc_multiply_rounded(a, b)                    a * b / 32768, with halves rounded up
 *   oc_add_clamped(a, b), oc_subtract_clamped()  as signed numbers, stopping at their limits
 *   oc_add_unsigned(a, b), oc_larger_unsigned()  as unsigned numbers, and the sum stops too
 *   OC_IN_VECTOR_REGISTER(a)                     names a vector to an `asm` statement
 *   oc_pack_two(a, b, bytes)                     clamps values of 0 to 32767 to bytes */
typedef int16_t oc_sample;

OC_INLINE oc_real oc_splat(oc_sample value) {
    return (uint16_t)value + (oc_real){0};
}

/* The nearest odd number. A product with that is never halfway between two results, so rounding it
 * has no bias, which later levels would add up into false lines. */
OC_INLINE oc_sample oc_fraction(float value) {
    const int32_t whole = (int32_t)(value * 32768 + 65536) - 65536;
    return (oc_sample)((whole < -32767 ? -32767 : whole > 32767 ? 32767 : whole) | 1);
}

OC_INLINE uint32_t oc_encode_twiddle(float value) {
    return (uint16_t)oc_fraction(value) * 0x10001U;
}

/* Each level makes noise larger by the square root of two, and this undoes a little more than that.
 * With exactly a half, every odd number would be rounded the same way, and such errors add up. */
OC_INLINE float oc_gain_of_levels(uint32_t level_count) {
    float gain = 1;
    for (uint32_t level = 0; level < level_count; level++)
        gain *= 0.7f;
    return gain;
}

/* Nearly a half would round small odd samples towards zero, and so weaken what a quiet stretch
 * holds. This is the square root of two less one, which is far from every simple fraction. */
static const float oc_series_gain = 0.4142f;

/* Adding up the wraps turns samples by a third of a circle, whose cosine is a half too. */
static const float oc_wrap_gain = 2 * 0.4142f;

/* A twiddle that is a rounded product of others must stay below 1. */
static const float oc_twist_gain = 1 - 3e-4f;

#define OC_TIMES oc_multiply_rounded
#define OC_TIMES_CONSTANT(a, constant) oc_multiply_rounded(a, oc_splat(oc_fraction(constant)))
/* Both products round halves up, so their difference has no bias. */
// NOLINTBEGIN(bugprone-macro-parentheses): `sign` is an operator
#define OC_HALF_OF(a, sign, b)                                                                     \
    (OC_TIMES(a, oc_splat(16384)) - OC_TIMES(b, oc_splat(0 - (sign 16384))))
// NOLINTEND(bugprone-macro-parentheses)
#define OC_OWN_VALUE oc_point
#include "kernels/device/twisted_dft.h"

/* The compiler would rewrite a - (b - c) as a + (c - b), and so subtract twice in a butterfly. */
OC_INLINE oc_point oc_as_computed(oc_point point) {
    __asm__("" : OC_IN_VECTOR_REGISTER(point.re), OC_IN_VECTOR_REGISTER(point.im));
    return point;
}

OC_INLINE void oc_butterfly_in_range(oc_point *a, oc_point *b, oc_point w) {
    const oc_point turned = oc_as_computed(oc_multiply(w, *b));
    *b = oc_make_point(a->re - turned.re, a->im - turned.im);
    *a = oc_make_point(a->re + turned.re, a->im + turned.im);
}

/* Whether values stay in range after so many of the levels within a vector. Those take all their
 * gain at once, and each of them can double a value. */
OC_INLINE bool oc_stays_in_range(int level_count) {
    return oc_gain_of_levels(OC_LANES_LOG) * (float)(1 << level_count) < 1;
}

/* For the levels within a vector, of which `level` 0 is the second. A value that is clamped here
 * leaves one of its outputs at full scale, where it is noticed. */
OC_INLINE void oc_block_butterfly(oc_point *a, oc_point *b, oc_point first, int level, int block) {
    const oc_point w = oc_block_twiddle(first, block);
    if (oc_stays_in_range(level + 2)) {
        oc_butterfly_in_range(a, b, w);
        return;
    }
    const oc_point turned =
        oc_stays_in_range(level + 1)
            ? oc_multiply(w, *b)
            : oc_make_point(oc_subtract_clamped(OC_TIMES(w.re, b->re), OC_TIMES(w.im, b->im)),
                            oc_add_clamped(OC_TIMES(w.re, b->im), OC_TIMES(w.im, b->re)));
    *b =
        oc_make_point(oc_subtract_clamped(a->re, turned.re), oc_subtract_clamped(a->im, turned.im));
    *a = oc_make_point(oc_add_clamped(a->re, turned.re), oc_add_clamped(a->im, turned.im));
}

OC_INLINE void oc_add_energy(oc_real *energy, oc_real value) {
    *energy = oc_add_unsigned(*energy, OC_TIMES(value, value));
}

/* Values may be `room` times as large if the next step has that much less than the usual gain. */
OC_INLINE float oc_largest_energy(oc_real energy, size_t term_count, float room) {
    uint16_t largest = 0;
    for (int lane = 0; lane < 1 << OC_LANES_LOG; lane++)
        largest = energy[lane] > largest ? energy[lane] : largest;
    /* Full scale is 32768, and each term may have been rounded down by a half. */
    return largest + term_count / 2 > (size_t)(32000 * room * room) ? INFINITY
                                                                    : 32768 * (float)largest;
}

typedef oc_point oc_output; /* since a power would need 32 bits */

OC_INLINE oc_output oc_output_of(oc_point point) {
    return point;
}

/* `scale` is a power of two, of at most 1 / 32768. */
OC_INLINE void oc_quantise_four(const oc_output *amplitudes, float scale, uint8_t *bytes,
                                oc_real *largest) {
    const uint16_t shift = (uint16_t)(127 - 15 - (oc_float_bits(scale) >> 23));
    oc_real powers[4];
    OC_UNROLL
    for (size_t k = 0; k < 4; k++) {
        powers[k] = OC_TIMES(amplitudes[k].re, amplitudes[k].re);
        oc_add_energy(&powers[k], amplitudes[k].im);
        *largest = oc_larger_unsigned(*largest, powers[k]);
    }
    oc_pack_two(powers[0] >> shift, powers[1] >> shift, bytes);
    oc_pack_two(powers[2] >> shift, powers[3] >> shift, bytes + sizeof(oc_real));
}
