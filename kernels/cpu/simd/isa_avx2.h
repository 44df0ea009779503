/* AVX2 with FMA; vector.h lists what this defines. */
#include "kernels/cpu/simd/isa_avx2_bytes.h"

enum { OC_LANES_LOG = 3 };
typedef __m256 oc_real;

/* The loads exchange the halves, which leaves only shuffles within halves. */
OC_INLINE void oc_load_transposed(const oc_real *from, oc_real *to) {
    const __m128 *halves = (const __m128 *)from;
    OC_UNROLL
    for (size_t half = 0; half < 2; half++) {
        oc_real rows[4];
        OC_UNROLL
        for (size_t k = 0; k < 4; k++)
            rows[k] = _mm256_set_m128(halves[4 * (k + 4) + half], halves[4 * k + half]);
        OC_UNROLL
        for (size_t pair = 0; pair < 2; pair++) {
            const oc_real a = pair ? _mm256_shuffle_ps(rows[0], rows[1], 0xee)
                                   : _mm256_shuffle_ps(rows[0], rows[1], 0x44);
            const oc_real b = pair ? _mm256_shuffle_ps(rows[2], rows[3], 0xee)
                                   : _mm256_shuffle_ps(rows[2], rows[3], 0x44);
            to[4 * half + 2 * pair] = _mm256_shuffle_ps(a, b, 0x88);
            to[4 * half + 2 * pair + 1] = _mm256_shuffle_ps(a, b, 0xdd);
        }
    }
}

OC_INLINE void oc_stream(oc_real *to, oc_real value) {
    _mm256_stream_ps((float *)to, value);
}

OC_INLINE void oc_stream_fence(void) {
    _mm_sfence();
}

OC_INLINE void oc_pack_bytes(const oc_real *values, uint8_t *bytes) {
    __m256i whole[4];
    OC_UNROLL
    for (int k = 0; k < 4; k++)
        whole[k] = _mm256_cvttps_epi32(_mm256_min_ps(values[k], _mm256_set1_ps(OC_SCREEN_TOP)));
    const __m256i packed = _mm256_packus_epi16(_mm256_packs_epi32(whole[0], whole[1]),
                                               _mm256_packs_epi32(whole[2], whole[3]));
    const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    _mm256_storeu_si256((__m256i *)bytes, _mm256_permutevar8x32_epi32(packed, order));
}
