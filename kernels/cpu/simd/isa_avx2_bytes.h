/* Byte vectors on AVX2, which AVX-512 uses too: these stages wait for the cache, not for sums. */
#include <immintrin.h>

enum { OC_BYTE_LANES = 32 };
typedef uint8_t oc_byte_vector __attribute__((vector_size(32)));

OC_INLINE oc_byte_vector oc_load_halves(const uint8_t *low, const uint8_t *high) {
    const __m128i first = _mm_loadu_si128((const __m128i *)low);
    if (__builtin_constant_p(high - low) && high == low)
        return (oc_byte_vector)_mm256_broadcastsi128_si256(first);
    return (oc_byte_vector)_mm256_set_m128i(_mm_loadu_si128((const __m128i *)high), first);
}

OC_INLINE oc_byte_vector oc_shuffle_halves(oc_byte_vector bytes, oc_byte_vector indices) {
    return (oc_byte_vector)_mm256_shuffle_epi8((__m256i)bytes, (__m256i)indices);
}

OC_INLINE oc_byte_vector oc_zip_halves(oc_byte_vector a, oc_byte_vector b, bool high) {
    return (oc_byte_vector)(high ? _mm256_unpackhi_epi8((__m256i)a, (__m256i)b)
                                 : _mm256_unpacklo_epi8((__m256i)a, (__m256i)b));
}

OC_INLINE oc_byte_vector oc_add_saturating(oc_byte_vector a, oc_byte_vector b) {
    return (oc_byte_vector)_mm256_adds_epu8((__m256i)a, (__m256i)b);
}

OC_INLINE oc_byte_vector oc_subtract_saturating(oc_byte_vector a, oc_byte_vector b) {
    return (oc_byte_vector)_mm256_subs_epu8((__m256i)a, (__m256i)b);
}

OC_INLINE uint32_t oc_nonzero_lanes(oc_byte_vector bytes) {
    return ~(uint32_t)_mm256_movemask_epi8((__m256i)(bytes == 0));
}
