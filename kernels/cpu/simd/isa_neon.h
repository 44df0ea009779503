/* NEON on 64-bit ARM; vector.h lists what this defines. */
#include <arm_neon.h>

enum { OC_LANES_LOG = 2, OC_BYTE_LANES = 16 };
typedef float oc_real __attribute__((vector_size(16), may_alias));
typedef uint8_t oc_byte_vector __attribute__((vector_size(16)));

OC_INLINE void oc_load_transposed(const oc_real *from, oc_real *to) {
    const float32x4x2_t even = vzipq_f32(from[0], from[4]);
    const float32x4x2_t odd = vzipq_f32(from[2], from[6]);
    to[0] = vzip1q_f32(even.val[0], odd.val[0]);
    to[1] = vzip2q_f32(even.val[0], odd.val[0]);
    to[2] = vzip1q_f32(even.val[1], odd.val[1]);
    to[3] = vzip2q_f32(even.val[1], odd.val[1]);
}

OC_INLINE void oc_stream(oc_real *to, oc_real value) {
    *to = value;
}

OC_INLINE void oc_stream_fence(void) {
}

OC_INLINE void oc_pack_bytes(const oc_real *values, uint8_t *bytes) {
    uint16x4_t narrow[4];
    OC_UNROLL
    for (int k = 0; k < 4; k++)
        narrow[k] = vqmovn_u32(vcvtq_u32_f32(values[k]));
    vst1q_u8(bytes, vcombine_u8(vqmovn_u16(vcombine_u16(narrow[0], narrow[1])),
                                vqmovn_u16(vcombine_u16(narrow[2], narrow[3]))));
}

OC_INLINE oc_byte_vector oc_load_halves(const uint8_t *low, const uint8_t *high) {
    (void)high;
    return vld1q_u8(low);
}

OC_INLINE oc_byte_vector oc_shuffle_halves(oc_byte_vector bytes, oc_byte_vector indices) {
    return vqtbl1q_u8(bytes, indices);
}

OC_INLINE oc_byte_vector oc_zip_halves(oc_byte_vector a, oc_byte_vector b, bool high) {
    return high ? vzip2q_u8(a, b) : vzip1q_u8(a, b);
}

OC_INLINE oc_byte_vector oc_add_saturating(oc_byte_vector a, oc_byte_vector b) {
    return vqaddq_u8(a, b);
}

OC_INLINE oc_byte_vector oc_subtract_saturating(oc_byte_vector a, oc_byte_vector b) {
    return vqsubq_u8(a, b);
}

OC_INLINE uint32_t oc_nonzero_lanes(oc_byte_vector bytes) {
    if (vmaxvq_u8(bytes) == 0)
        return 0;
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const uint8x16_t bits = vandq_u8(vtstq_u8(bytes, bytes), weights);
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}
