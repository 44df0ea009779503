/* A twisted DFT of up to 32 points in registers. The includer defines oc_real: a float on a GPU,
 * a vector of floats or of 16-bit integers on the CPU. Every size is a constant at the call, so the
 * loops unroll. */
#ifndef OC_TWISTED_DFT_H
#define OC_TWISTED_DFT_H

#include "demod/portable.h"

/* A number type whose products are not C's defines these three, and OC_OWN_VALUE. */
#ifndef OC_TIMES
#define OC_TIMES(a, b) ((a) * (b))
#define OC_TIMES_CONSTANT(a, constant) ((a) * (constant))
#define OC_HALF_OF(a, sign, b) (0.5f * ((a)sign(b)))
#define OC_IS_FLOATING
#endif

typedef struct {
    oc_real re, im;
} oc_point;

OC_INLINE oc_point oc_make_point(oc_real re, oc_real im) {
    oc_point point;
    point.re = re;
    point.im = im;
    return point;
}

OC_INLINE oc_point oc_multiply(oc_point a, oc_point b) {
    return oc_make_point(OC_TIMES(a.re, b.re) - OC_TIMES(a.im, b.im),
                         OC_TIMES(a.re, b.im) + OC_TIMES(a.im, b.re));
}

/* The spectra of two real series, from that of `first + i second` at a bin and its mirror image. */
OC_INLINE oc_point oc_first_of_pair(oc_point own, oc_point mirror) {
    return oc_make_point(OC_HALF_OF(own.re, +, mirror.re), OC_HALF_OF(own.im, -, mirror.im));
}

OC_INLINE oc_point oc_second_of_pair(oc_point own, oc_point mirror) {
    return oc_make_point(OC_HALF_OF(own.im, +, mirror.im), OC_HALF_OF(mirror.re, -, own.re));
}

/* Reverses the low `bits` of a number below 32. */
OC_INLINE int oc_reverse_small(int value, int bits) {
    return ((value & 1) << 4 | (value & 2) << 2 | (value & 4) | (value & 8) >> 2 | value >> 4) >>
           (5 - bits);
}

#ifdef OC_IS_FLOATING
OC_INLINE oc_real oc_power(oc_point point) {
    return point.re * point.re + point.im * point.im;
}

#ifndef OC_TWICE_MINUS
#define OC_TWICE_MINUS(a, b) (2.0f * (a) - (b))
#endif

/* a, b = a + w b, a - w b, in six fused multiply-adds. */
OC_INLINE void oc_butterfly(oc_point *a, oc_point *b, oc_point w) {
    const oc_point sum =
        oc_make_point(a->re + w.re * b->re - w.im * b->im, a->im + w.re * b->im + w.im * b->re);
    *b = oc_make_point(OC_TWICE_MINUS(a->re, sum.re), OC_TWICE_MINUS(a->im, sum.im));
    *a = sum;
}
#endif

/* The twiddle of a level's block, from that of its block 0. */
OC_INLINE oc_point oc_block_twiddle(oc_point first, int block) {
    const float cosines[] = {1.0f,         0.980785280f, 0.923879533f, 0.831469612f, 0.707106781f,
                             0.555570233f, 0.382683432f, 0.195090322f, 0.0f};
    const int sixteenths_of_pi = oc_reverse_small(block >> 1, 3);
    const float cosine = cosines[sixteenths_of_pi], sine = cosines[8 - sixteenths_of_pi];
    const oc_point even =
        block < 2 ? first
                  : oc_make_point(
                        OC_TIMES_CONSTANT(first.re, cosine) + OC_TIMES_CONSTANT(first.im, sine),
                        OC_TIMES_CONSTANT(first.im, cosine) - OC_TIMES_CONSTANT(first.re, sine));
    return block & 1 ? oc_make_point(even.im, -even.re) : even;
}

/* The points that are transformed may have another type or other sums than their twiddles. The
 * includer then names that type, and defines this function. */
#ifdef OC_OWN_VALUE
typedef OC_OWN_VALUE oc_value;
OC_INLINE void oc_block_butterfly(oc_value *a, oc_value *b, oc_point first, int level, int block);
#else
typedef oc_point oc_value;
#define oc_block_butterfly(a, b, first, level, block)                                              \
    oc_butterfly(a, b, oc_block_twiddle(first, block))
#endif

/* Transforms 2^`size_log` points in place; output k lands at the bit reversal of k.
 * `twiddles[level]` is exp(-2 pi i shift / 2^(level + 1)) for a shift of `shift` bins. */
OC_INLINE void oc_twisted_dft(oc_value *points, int size_log, const oc_point *twiddles) {
    OC_UNROLL
    for (int level = 0; level < size_log; level++) {
        const int span_log = size_log - level - 1;
        OC_UNROLL
        for (int pair = 0; pair < 1 << (size_log - 1); pair++) {
            const int block = pair >> span_log, low = pair + (block << span_log);
            oc_block_butterfly(&points[low], &points[low + (1 << span_log)], twiddles[level], level,
                               block);
        }
    }
}

#endif
