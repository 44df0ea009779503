/* AVX-512; vector.h lists what this defines. */
#include "kernels/cpu/simd/isa_avx2_bytes.h"

enum { OC_LANES_LOG = 4 };
typedef __m512 oc_real;

/* Zipping the first half of the vectors with the second, once for each bit of a lane's number. */
OC_INLINE void oc_load_transposed(const oc_real *from, oc_real *to) {
    const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const __m512i high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
    OC_UNROLL
    for (size_t k = 0; k < 16; k++)
        to[k] = from[2 * k];
    OC_UNROLL
    for (int round = 0; round < OC_LANES_LOG; round++) {
        oc_real zipped[16];
        OC_UNROLL
        for (int k = 0; k < 16; k++)
            zipped[k] = _mm512_permutex2var_ps(to[k / 2], k % 2 ? high : low, to[k / 2 + 8]);
        OC_UNROLL
        for (int k = 0; k < 16; k++)
            to[k] = zipped[k];
    }
}

OC_INLINE void oc_stream(oc_real *to, oc_real value) {
    _mm512_stream_ps((float *)to, value);
}

OC_INLINE void oc_stream_fence(void) {
    _mm_sfence();
}

OC_INLINE void oc_pack_bytes(const oc_real *values, uint8_t *bytes) {
    OC_UNROLL
    for (int k = 0; k < 4; k++) /* a value too large to convert becomes all ones, and saturates */
        _mm_storeu_si128((__m128i *)bytes + k,
                         _mm512_cvtusepi32_epi8(_mm512_cvttps_epu32(values[k])));
}
