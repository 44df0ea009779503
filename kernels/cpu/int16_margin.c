#include "kernels/cpu/int16_margin.h"

#include "demod/integers.h"
#include "kernels/device/screen.h"
#include "wrappers/os/memory.h"

oc_margin oc_int16_margin_of(const oc_cpu_spectrum *spectrum, const oc_resampling *resampling) {
    /* In units of the integers, the roundings of a whole FFT add up to noise of 2.7 at most. */
    const float noise_units = 22;
    /* A bright line has faint images, from the twiddles' own errors and from products that are too
     * small for the noise to round them at random. */
    const oc_row_range range = spectrum->range;
    const float image_share = 3e-4f + 0.25f / sqrtf(range.mean_power + 1);
    /* Interpolation errs in proportion to the bins that it starts from. */
    const float interpolation_share = spectrum->plan->interpolates ? 1e-3f : 0;
    const float line_units = sqrtf(range.largest_power) * (image_share + interpolation_share);
    const oc_sizes *sizes = &spectrum->transform->sizes;
    return (oc_margin){
        (noise_units + line_units) * sqrtf(spectrum->normalisation) +
            oc_mean_leakage(resampling->mean, sizes->fft_length, sizes->band.first_bin),
        1.5e-3f};
}

/* An even bin is in two pools. */
static bool is_bounded_by_bytes(const oc_cpu_spectrum *spectrum, uint32_t bin, float power) {
    const uint32_t pool_log = oc_cpu_spectrum_pool_log(spectrum);
    const uint32_t byte = oc_min_u32(spectrum->bytes[(bin - (bin > 0) * pool_log) >> pool_log],
                                     spectrum->bytes[bin >> pool_log]);
    return byte == OC_SCREEN_TOP ||
           (float)byte + 1 > (power - spectrum->byte_shortfall) * spectrum->scale;
}

/* It goes row by row, since the bins of a row lie together in memory. */
static bool are_within_margin(oc_margin margin, const oc_cpu_spectrum *rough,
                              const oc_cpu_spectrum *exact) {
    const oc_two_pass_shape shape = exact->plan->shape;
    const oc_band band = exact->transform->sizes.band;
    bool are_within = true;
    for (uint32_t residue = 0; residue < shape.height; residue++) {
        for (uint32_t quotient = 0, bin = residue; bin < band.harmonic_end;
             quotient++, bin += shape.height) {
            const float power =
                oc_cpu_spectrum_power_at(exact, oc_position_of_residue(shape, quotient, residue));
            const float estimate = oc_cpu_spectrum_power(rough, bin);
            are_within &= bin < band.first_bin ||
                          (oc_is_within_margin(margin, estimate, power) &&
                           is_bounded_by_bytes(rough, bin, oc_least_estimate(margin, power)));
        }
    }
    return are_within;
}

oc_status oc_int16_try(oc_cpu_spectrum *spectrum, const oc_int16_series *series,
                       const oc_resampling *resampling, oc_int16_fit *fit) {
    const oc_cpu_plan *plan = &spectrum->transform->int16_plan;
    const size_t row_bytes = plan->row_count * plan->row_stride * sizeof(int16_t);
    uint8_t *room; /* for the rows, and then the screening bytes */
    OC_NEW_PAGES(room, row_bytes + oc_screening_byte_count(spectrum->transform));
    oc_cpu_spectrum rough = *spectrum;
    rough.scratch.rows = room;
    rough.bytes = room + row_bytes;
    oc_status status = OC_OK;
    *fit = OC_INT16_OVERFLOWS;
    if (oc_cpu_spectrum_estimate(&rough, series, resampling, 10, NULL, NULL)) {
        /* Other templates have other noise, for which the rest of the margin is left. */
        oc_margin margin = oc_int16_margin_of(&rough, resampling);
        margin.absolute *= 0.8f;
        status = oc_cpu_spectrum_compute(spectrum, resampling, 1, NULL, NULL);
        *fit = are_within_margin(margin, &rough, spectrum) ? OC_INT16_FITS : OC_INT16_TOO_COARSE;
    }
    oc_free_pages(room);
    return status;
}
