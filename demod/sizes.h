/* The lengths and bin ranges that follow from a workunit and the settings. */
#ifndef OC_SIZES_H
#define OC_SIZES_H

#include "demod/harmonics.h"
#include "demod/settings.h"
#include "wrappers/status.h"

typedef struct {
    uint32_t sample_count; /* N */
    uint32_t fft_length;   /* M */
    uint32_t bin_count;    /* for odd M, one more than the FFT gives */
    oc_band band;
    double sample_us;
    double padded_s; /* T */
    oc_method method;
    uint32_t box_bins; /* of the precise method's whitening */
} oc_sizes;

oc_status oc_compute_sizes(const oc_settings *settings, uint32_t sample_count, double sample_us,
                           oc_sizes *sizes);

static inline bool oc_band_is_empty(oc_band band) {
    return band.fundamental_end <= band.first_bin;
}

static inline double oc_bin_frequency_hz(const oc_sizes *sizes, uint32_t bin) {
    return bin * (1 / sizes->padded_s);
}

static inline uint32_t oc_min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t oc_max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline uint32_t oc_divide_up(uint32_t count, uint32_t unit) {
    return (count + unit - 1) / unit;
}

static inline uint32_t oc_round_up(uint32_t count, uint32_t unit) {
    return oc_divide_up(count, unit) * unit;
}

#endif
