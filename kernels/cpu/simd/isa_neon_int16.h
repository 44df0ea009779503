/* Integers of 16 bits on NEON; vector.h and number_int16.h list what this defines. */
#include <arm_neon.h>

enum { OC_LANES_LOG = 3 };
typedef uint16_t oc_real __attribute__((vector_size(16), may_alias));
#define OC_IN_VECTOR_REGISTER(value) "+w"(value)

/* Zipping the first half of the vectors with the second, once for each bit of a lane's number. */
OC_INLINE void oc_load_transposed(const oc_real *from, oc_real *to) {
    OC_UNROLL
    for (size_t k = 0; k < 8; k++)
        to[k] = from[2 * k];
    OC_UNROLL
    for (int round = 0; round < OC_LANES_LOG; round++) {
        oc_real zipped[8];
        OC_UNROLL
        for (int k = 0; k < 8; k++)
            zipped[k] =
                k % 2 ? vzip2q_u16(to[k / 2], to[k / 2 + 4]) : vzip1q_u16(to[k / 2], to[k / 2 + 4]);
        OC_UNROLL
        for (int k = 0; k < 8; k++)
            to[k] = zipped[k];
    }
}

OC_INLINE void oc_stream(oc_real *to, oc_real value) {
    *to = value;
}

OC_INLINE void oc_stream_fence(void) {
}

OC_INLINE oc_real oc_multiply_rounded(oc_real a, oc_real b) {
    return (oc_real)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
}

OC_INLINE oc_real oc_add_clamped(oc_real a, oc_real b) {
    return (oc_real)vqaddq_s16((int16x8_t)a, (int16x8_t)b);
}

OC_INLINE oc_real oc_subtract_clamped(oc_real a, oc_real b) {
    return (oc_real)vqsubq_s16((int16x8_t)a, (int16x8_t)b);
}

OC_INLINE oc_real oc_add_unsigned(oc_real a, oc_real b) {
    return (oc_real)vqaddq_u16(a, b);
}

OC_INLINE oc_real oc_larger_unsigned(oc_real a, oc_real b) {
    return (oc_real)vmaxq_u16(a, b);
}

OC_INLINE void oc_pack_two(oc_real a, oc_real b, uint8_t *bytes) {
    vst1q_u8(bytes, vcombine_u8(vqmovn_u16(a), vqmovn_u16(b)));
}
