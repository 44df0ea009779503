/* Any processor: 16-byte vectors as the compiler sees fit. vector.h lists what this defines. */
enum { OC_LANES_LOG = 2, OC_BYTE_LANES = 16 };
typedef float oc_real __attribute__((vector_size(16), may_alias));
typedef uint8_t oc_byte_vector __attribute__((vector_size(16)));

OC_INLINE void oc_load_transposed(const oc_real *from, oc_real *to) {
    const oc_real a = from[0], b = from[2], c = from[4], d = from[6];
    const oc_real low_ab = {a[0], b[0], a[1], b[1]}, high_ab = {a[2], b[2], a[3], b[3]};
    const oc_real low_cd = {c[0], d[0], c[1], d[1]}, high_cd = {c[2], d[2], c[3], d[3]};
    to[0] = (oc_real){low_ab[0], low_ab[1], low_cd[0], low_cd[1]};
    to[1] = (oc_real){low_ab[2], low_ab[3], low_cd[2], low_cd[3]};
    to[2] = (oc_real){high_ab[0], high_ab[1], high_cd[0], high_cd[1]};
    to[3] = (oc_real){high_ab[2], high_ab[3], high_cd[2], high_cd[3]};
}

OC_INLINE void oc_stream(oc_real *to, oc_real value) {
    *to = value;
}

OC_INLINE void oc_stream_fence(void) {
}

OC_INLINE void oc_pack_bytes(const oc_real *values, uint8_t *bytes) {
    float plain[16];
    memcpy(plain, values, sizeof plain);
    for (int lane = 0; lane < 16; lane++)
        bytes[lane] = (uint8_t)oc_screen_byte(plain[lane], 1);
}

OC_INLINE oc_byte_vector oc_load_halves(const uint8_t *low, const uint8_t *high) {
    (void)high;
    oc_byte_vector bytes;
    memcpy(&bytes, low, sizeof bytes);
    return bytes;
}

/* Each lane's source is a constant, and the compiler picks the instructions. */
#ifdef __clang__
#define OC_PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define OC_PICK(a, b, ...) __builtin_shuffle(a, b, (oc_byte_vector){__VA_ARGS__})
#endif
#define OC_FOUR_FROM(k) (k), (k) + 1, (k) + 2, (k) + 3
#define OC_MOVE_UP(bytes, lanes)                                                                   \
    OC_PICK((oc_byte_vector){0}, bytes, OC_FOUR_FROM(16 - (lanes)), OC_FOUR_FROM(20 - (lanes)),    \
            OC_FOUR_FROM(24 - (lanes)), OC_FOUR_FROM(28 - (lanes)))

OC_INLINE oc_byte_vector oc_choose(oc_byte_vector bit, oc_byte_vector set, oc_byte_vector clear) {
    return clear ^ ((set ^ clear) & (oc_byte_vector)(bit != 0));
}

/* SSE2 has no byte shuffle. The screen's indices start at 0 and rise by 0 or 1, which four masked
 * shifts can follow. */
OC_INLINE oc_byte_vector oc_shuffle_halves(oc_byte_vector bytes, oc_byte_vector indices) {
    const oc_byte_vector lanes = {OC_FOUR_FROM(0), OC_FOUR_FROM(4), OC_FOUR_FROM(8),
                                  OC_FOUR_FROM(12)};
    const oc_byte_vector distances = lanes - indices;
    bytes = oc_choose(distances & 8, OC_MOVE_UP(bytes, 8), bytes);
    bytes = oc_choose(distances & 4, OC_MOVE_UP(bytes, 4), bytes);
    bytes = oc_choose(distances & 2, OC_MOVE_UP(bytes, 2), bytes);
    return oc_choose(distances & 1, OC_MOVE_UP(bytes, 1), bytes);
}

OC_INLINE oc_byte_vector oc_zip_halves(oc_byte_vector a, oc_byte_vector b, bool high) {
    return high ? OC_PICK(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
                : OC_PICK(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

OC_INLINE oc_byte_vector oc_add_saturating(oc_byte_vector a, oc_byte_vector b) {
    const oc_byte_vector sum = a + b;
    return sum | (oc_byte_vector)(sum < a);
}

OC_INLINE oc_byte_vector oc_subtract_saturating(oc_byte_vector a, oc_byte_vector b) {
    return (a - b) & (oc_byte_vector)(a > b);
}

OC_INLINE uint32_t oc_nonzero_lanes(oc_byte_vector bytes) {
    uint64_t words[2];
    memcpy(words, &bytes, sizeof words);
    uint32_t lanes = 0;
    for (int lane = 0; (words[0] | words[1]) && lane < 16; lane++)
        lanes |= (uint32_t)(bytes[lane] != 0) << lane;
    return lanes;
}
