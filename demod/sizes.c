#include "demod/sizes.h"

static uint32_t nearest_bin_up_to(double bin, uint32_t limit) {
    return (uint32_t)fmin(limit, trunc(bin + 0.5));
}

oc_status oc_compute_sizes(const oc_settings *settings, uint32_t sample_count, double sample_us,
                           oc_sizes *sizes) {
    const uint32_t fft_length = (uint32_t)trunc(settings->padding * (float)sample_count + 0.5);
    *sizes = (oc_sizes){
        .sample_count = sample_count,
        .fft_length = fft_length,
        .bin_count = (fft_length + 1) / 2 + 1,
        .sample_us = sample_us,
        .padded_s = fft_length * sample_us * 1e-6,
    };
    if (sizes->bin_count < settings->box_bins)
        return OC_FAIL(OC_ERROR_VALUE,
                       "its spectrum has %u bins, fewer than the median's box of %u; lower --box",
                       sizes->bin_count, settings->box_bins);

    const uint32_t half_box = (settings->box_bins + 1) / 2;
    const uint32_t limit = sizes->bin_count - half_box;
    const float padded_s = (float)sizes->padded_s;
    sizes->band = (oc_band){
        .first_bin = half_box,
        .fundamental_end = nearest_bin_up_to(settings->max_frequency_hz * padded_s, limit),
        .harmonic_end = nearest_bin_up_to(16.0 * settings->max_frequency_hz * padded_s, limit),
    };
    return OC_OK;
}
