/* Integers of 16 bits on AVX2; vector.h and number_int16.h list what this defines. */
#include <immintrin.h>

enum { OC_LANES_LOG = 4 };
typedef uint16_t oc_real __attribute__((vector_size(32), may_alias));
#define OC_IN_VECTOR_REGISTER(value) "+x"(value)

/* The loads exchange the halves, which leaves a square of 8 by 8 within each half. */
OC_INLINE void oc_load_transposed(const oc_real *from, oc_real *to) {
    const __m128i *halves = (const __m128i *)from;
    OC_UNROLL
    for (size_t half = 0; half < 2; half++) {
        __m256i rows[8], zipped[8];
        OC_UNROLL
        for (size_t k = 0; k < 8; k++)
            rows[k] = _mm256_set_m128i(halves[4 * (k + 8) + half], halves[4 * k + half]);
        OC_UNROLL
        for (int round = 0; round < 3; round++) {
            OC_UNROLL
            for (size_t k = 0; k < 8; k++)
                zipped[k] = k % 2 ? _mm256_unpackhi_epi16(rows[k / 2], rows[k / 2 + 4])
                                  : _mm256_unpacklo_epi16(rows[k / 2], rows[k / 2 + 4]);
            OC_UNROLL
            for (size_t k = 0; k < 8; k++)
                rows[k] = zipped[k];
        }
        OC_UNROLL
        for (size_t k = 0; k < 8; k++)
            to[8 * half + k] = (oc_real)rows[k];
    }
}

OC_INLINE void oc_stream(oc_real *to, oc_real value) {
    _mm256_stream_si256((__m256i *)to, (__m256i)value);
}

OC_INLINE void oc_stream_fence(void) {
    _mm_sfence();
}

OC_INLINE oc_real oc_multiply_rounded(oc_real a, oc_real b) {
    return (oc_real)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b);
}

OC_INLINE oc_real oc_add_clamped(oc_real a, oc_real b) {
    return (oc_real)_mm256_adds_epi16((__m256i)a, (__m256i)b);
}

OC_INLINE oc_real oc_subtract_clamped(oc_real a, oc_real b) {
    return (oc_real)_mm256_subs_epi16((__m256i)a, (__m256i)b);
}

OC_INLINE oc_real oc_add_unsigned(oc_real a, oc_real b) {
    return (oc_real)_mm256_adds_epu16((__m256i)a, (__m256i)b);
}

OC_INLINE oc_real oc_larger_unsigned(oc_real a, oc_real b) {
    return (oc_real)_mm256_max_epu16((__m256i)a, (__m256i)b);
}

OC_INLINE void oc_pack_two(oc_real a, oc_real b, uint8_t *bytes) {
    const __m256i packed = _mm256_packus_epi16((__m256i)a, (__m256i)b);
    _mm256_storeu_si256((__m256i *)bytes, _mm256_permute4x64_epi64(packed, 0xd8));
}
