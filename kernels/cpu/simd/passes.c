#include "kernels/cpu/simd/vector.h"

static uint32_t encode_twiddle(float value) {
    return oc_encode_twiddle(value);
}

static float gain_of_levels(uint32_t level_count) {
    return oc_gain_of_levels(level_count);
}

const oc_cpu_passes OC_FOR_SIMD(oc_passes) = {
    .lanes = OC_LANES,
    .sample_bytes = sizeof(oc_sample),
    .encode_twiddle = encode_twiddle,
    .gain_of_levels = gain_of_levels,
    .series_gain = oc_series_gain,
    .wrap_gain = oc_wrap_gain,
    .transform_columns = oc_transform_columns,
    .transform_row = oc_transform_row,
    .quantise_row = oc_quantise_row,
#ifndef OC_IS_FLOATING
    .fill_outer_rows = oc_fill_outer_rows,
    .interpolate_rows = oc_interpolate_rows,
#endif
};
