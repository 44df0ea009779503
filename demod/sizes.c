#include "demod/sizes.h"

enum {
    LEAST_PRECISE_SAMPLES = 16,
    MOST_PRECISE_FFT_LENGTH = 1 << 29,
    MOST_PRECISE_BINS = (1 << 28) - 4096, /* sixteen times a bin must fit in 32 bits */
    LEAST_CYCLES = 6,
};

static const double least_precise_hz = 0.1;

static uint32_t nearest_bin_up_to(double bin, uint32_t limit) {
    return (uint32_t)fmin(limit, trunc(bin + 0.5));
}

static oc_sizes sizes_without_band(oc_method method, uint32_t sample_count, double sample_us,
                                   uint32_t fft_length) {
    return (oc_sizes){
        .sample_count = sample_count,
        .fft_length = fft_length,
        .bin_count = (fft_length + 1) / 2 + 1,
        .sample_us = sample_us,
        .padded_s = fft_length * sample_us * 1e-6,
        .method = method,
    };
}

static oc_status compute_brp4_sizes(const oc_settings *settings, uint32_t sample_count,
                                    double sample_us, oc_sizes *sizes) {
    const uint32_t fft_length = (uint32_t)trunc(settings->padding * (float)sample_count + 0.5);
    *sizes = sizes_without_band(OC_METHOD_BRP4, sample_count, sample_us, fft_length);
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

/* Lengths that the two-pass FFT takes, at most a third apart. */
static double quick_length(double least) {
    for (double unit = 1;; unit *= 2)
        if (least <= 12 * unit)
            return unit * (least <= 8 * unit ? 8 : least <= 9 * unit ? 9 : 12);
}

static oc_status compute_precise_sizes(const oc_settings *settings, uint32_t sample_count,
                                       double sample_us, oc_sizes *sizes) {
    const double fft_length = quick_length((double)settings->padding * sample_count);
    if (sample_count < LEAST_PRECISE_SAMPLES)
        return OC_FAIL(OC_ERROR_VALUE, "it has %u samples, and a search needs at least %d",
                       sample_count, LEAST_PRECISE_SAMPLES);
    if (fft_length > MOST_PRECISE_FFT_LENGTH)
        return OC_FAIL(OC_ERROR_VALUE,
                       "its FFT would have %.0f points, past the limit of %d; lower --padding",
                       fft_length, MOST_PRECISE_FFT_LENGTH);
    *sizes = sizes_without_band(OC_METHOD_PRECISE, sample_count, sample_us, (uint32_t)fft_length);
    sizes->box_bins = settings->box_bins;
    const double cycles = fmax(LEAST_CYCLES, least_precise_hz * sample_count * sample_us * 1e-6);
    const double top_bin = settings->max_frequency_hz * sizes->padded_s;
    const uint32_t limit = oc_min_u32(sizes->fft_length / 2, MOST_PRECISE_BINS);
    sizes->band = (oc_band){
        .first_bin = (uint32_t)fmin(limit, ceil(fft_length / sample_count * cycles)),
        .fundamental_end = nearest_bin_up_to(top_bin, limit),
        .harmonic_end = nearest_bin_up_to(16 * top_bin, limit),
    };
    return OC_OK;
}

oc_status oc_compute_sizes(const oc_settings *settings, uint32_t sample_count, double sample_us,
                           oc_sizes *sizes) {
    return (settings->method == OC_METHOD_PRECISE ? compute_precise_sizes : compute_brp4_sizes)(
        settings, sample_count, sample_us, sizes);
}
