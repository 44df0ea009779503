/* Integers of 16 bits on AVX-512; vector.h and number_int16.h list what this defines. */
#include <immintrin.h>

enum { OC_LANES_LOG = 5 };
typedef uint16_t oc_real __attribute__((vector_size(64), may_alias));
#define OC_IN_VECTOR_REGISTER(value) "+v"(value)

/* The loads exchange the quarters, which leaves a square of 8 by 8 within each quarter. */
OC_INLINE void oc_load_transposed(const oc_real *from, oc_real *to) {
    OC_UNROLL
    for (size_t quarter = 0; quarter < 4; quarter++) {
        __m512i rows[8], zipped[8];
        OC_UNROLL
        for (size_t k = 0; k < 8; k++) {
            const __m128i *first = (const __m128i *)(from + 2 * k) + quarter;
            rows[k] = _mm512_inserti32x4(_mm512_castsi128_si512(first[0]), first[64], 1);
            rows[k] = _mm512_inserti32x4(_mm512_inserti32x4(rows[k], first[128], 2), first[192], 3);
        }
        OC_UNROLL
        for (int round = 0; round < 3; round++) {
            OC_UNROLL
            for (size_t k = 0; k < 8; k++)
                zipped[k] = k % 2 ? _mm512_unpackhi_epi16(rows[k / 2], rows[k / 2 + 4])
                                  : _mm512_unpacklo_epi16(rows[k / 2], rows[k / 2 + 4]);
            OC_UNROLL
            for (size_t k = 0; k < 8; k++)
                rows[k] = zipped[k];
        }
        OC_UNROLL
        for (size_t k = 0; k < 8; k++)
            to[8 * quarter + k] = (oc_real)rows[k];
    }
}

OC_INLINE void oc_stream(oc_real *to, oc_real value) {
    _mm512_stream_si512((__m512i *)to, (__m512i)value);
}

OC_INLINE void oc_stream_fence(void) {
    _mm_sfence();
}

OC_INLINE oc_real oc_multiply_rounded(oc_real a, oc_real b) {
    return (oc_real)_mm512_mulhrs_epi16((__m512i)a, (__m512i)b);
}

OC_INLINE oc_real oc_add_clamped(oc_real a, oc_real b) {
    return (oc_real)_mm512_adds_epi16((__m512i)a, (__m512i)b);
}

OC_INLINE oc_real oc_subtract_clamped(oc_real a, oc_real b) {
    return (oc_real)_mm512_subs_epi16((__m512i)a, (__m512i)b);
}

OC_INLINE oc_real oc_add_unsigned(oc_real a, oc_real b) {
    return (oc_real)_mm512_adds_epu16((__m512i)a, (__m512i)b);
}

OC_INLINE oc_real oc_larger_unsigned(oc_real a, oc_real b) {
    return (oc_real)_mm512_max_epu16((__m512i)a, (__m512i)b);
}

OC_INLINE void oc_pack_two(oc_real a, oc_real b, uint8_t *bytes) {
    const __m512i order = _mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0);
    _mm512_storeu_si512(
        bytes, _mm512_permutexvar_epi64(order, _mm512_packus_epi16((__m512i)a, (__m512i)b)));
}
