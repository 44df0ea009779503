/* Single precision, as the number type of the FFT's passes. vector.h lists what this defines. */
#include "kernels/device/twisted_dft.h"

typedef float oc_sample;
typedef oc_real oc_output; /* a power */

OC_INLINE oc_real oc_splat(float value) {
    return value - (oc_real){0};
}

OC_INLINE uint32_t oc_encode_twiddle(float value) {
    return oc_float_bits(value);
}

OC_INLINE float oc_gain_of_levels(uint32_t level_count) {
    (void)level_count;
    return 1;
}

static const float oc_twist_gain = 1, oc_series_gain = 1, oc_wrap_gain = 1;

#define oc_butterfly_in_range oc_butterfly
#define oc_as_computed(point) (point)

OC_INLINE void oc_add_energy(oc_real *energy, oc_real value) {
    (void)energy, (void)value;
}

OC_INLINE float oc_largest_energy(oc_real energy, size_t term_count, float room) {
    (void)energy, (void)term_count, (void)room;
    return 0;
}

OC_INLINE oc_output oc_output_of(oc_point point) {
    return oc_power(point);
}

OC_INLINE void oc_quantise_four(const oc_output *powers, float scale, uint8_t *bytes,
                                oc_real *largest) {
    (void)largest;
    oc_real scaled[4];
    OC_UNROLL
    for (size_t k = 0; k < 4; k++)
        scaled[k] = powers[k] * scale;
    oc_pack_bytes(scaled, bytes);
}
