#include "demod/methods/precise/precise.h"

#include "demod/candidates/sifting.h"
#include "demod/candidates/significance.h"
#include "demod/integers.h"
#include "demod/method.h"
#include "demod/methods/precise/whitening.h"
#include "demod/methods/precise/whitening_factor.h"
#include "demod/resampling/fixed_map_setup.h"

enum {
    LEAST_SAMPLES = 16,
    MOST_FFT_LENGTH = 1 << 29,
    MOST_BINS = (1 << 28) - 4096, /* sixteen times a bin must fit in 32 bits */
    LEAST_CYCLES = 6,
    LEAST_ASKED_CYCLES = 3,
    MOST_LONG_SUM_BINS = (1 << 26) - 4096, /* the same for sixty-four times a bin */
};

static const double least_frequency_hz = 0.1, most_long_sum_hz = 400;

static oc_status compute_sizes(const oc_settings *settings, uint32_t sample_count, double sample_us,
                               oc_sizes *sizes) {
    const double fft_length = oc_quick_fft_length((double)settings->padding * sample_count);
    if (sample_count < LEAST_SAMPLES)
        return OC_FAIL(OC_ERROR_VALUE, "it has %u samples, and a search needs at least %d",
                       sample_count, LEAST_SAMPLES);
    if (fft_length > MOST_FFT_LENGTH)
        return OC_FAIL(OC_ERROR_VALUE,
                       "its FFT would have %.0f points, past the limit of %d; lower --padding",
                       fft_length, MOST_FFT_LENGTH);
    *sizes = oc_sizes_without_band(settings, sample_count, sample_us, (uint32_t)fft_length);
    const double cycles = fmax(LEAST_CYCLES, least_frequency_hz * sample_count * sample_us * 1e-6);
    const double top_bin = settings->max_frequency_hz * sizes->padded_s;
    const uint32_t limit = oc_min_u32(sizes->fft_length / 2, MOST_BINS);
    sizes->band = (oc_band){
        .first_bin = (uint32_t)fmin(limit, ceil(fft_length / sample_count * cycles)),
        .fundamental_end = oc_nearest_bin_up_to(top_bin, limit),
        .harmonic_end = oc_nearest_bin_up_to(16 * top_bin, limit),
    };
    return OC_OK;
}

static oc_status compute_second_sizes(const oc_settings *settings, uint32_t sample_count,
                                      double sample_us, oc_sizes *sizes) {
    OC_TRY(compute_sizes(settings, sample_count, sample_us, sizes));
    oc_band *band = &sizes->band;
    const uint32_t limit = oc_min_u32(sizes->fft_length / 2, MOST_BINS);
    if (settings->min_frequency_hz > 0)
        band->first_bin = (uint32_t)fmin(
            limit, fmax(ceil((double)LEAST_ASKED_CYCLES * sizes->fft_length / sample_count),
                        floor(settings->min_frequency_hz * sizes->padded_s)));
    const double long_sum_hz =
        fmin(most_long_sum_hz, (double)OC_MOST_HARMONICS * settings->max_frequency_hz);
    band->long_sum_end =
        oc_nearest_bin_up_to(long_sum_hz * sizes->padded_s, oc_min_u32(limit, MOST_LONG_SUM_BINS));
    band->harmonic_end = oc_max_u32(band->harmonic_end, band->long_sum_end);
    band->lists_all_lines = true;
    return OC_OK;
}

static oc_status adopt_template(const oc_sizes *sizes, oc_template *motion) {
    return oc_check_fixed_map(sizes, motion);
}

/* The highest harmonic gives the frequency more finely than the fundamental's own bin does. */
static double peak_frequency_hz(const oc_sizes *sizes, uint32_t level, const oc_peak *peak) {
    return oc_bin_frequency_hz(sizes, peak->highest_bin) / (1U << level);
}

/* What the revisions have in common. */
#define SHARED_FIELDS(itself)                                                                      \
    .name = "precise",                                                                             \
    .defaults = {.max_frequency_hz = 1000,                                                         \
                 .false_alarm = 0.04f,                                                             \
                 .padding = 2,                                                                     \
                 .box_bins = 1000,                                                                 \
                 .whiten = true,                                                                   \
                 .method = &(itself)},                                                             \
    .most_samples = OC_MAX_SAMPLES, .whiten = oc_whiten_precisely, .keeps_low_frequencies = true,  \
    .false_alarm_factor = oc_whitening_factor, .map_kind = OC_MAP_FIXED_POINT,                     \
    .adopt_template = adopt_template, .toplist_length = OC_LONG_TOPLIST_LENGTH,                    \
    .peak_frequency_hz = peak_frequency_hz, .significance = oc_uncapped_significance,              \
    .is_sifted = true

const oc_method oc_precise_method = {
    SHARED_FIELDS(oc_precise_method),
    .revision = 1,
    .full_name = "precise",
    .number = 1,
    .compute_sizes = compute_sizes,
    .empty_band_advice = "raise --f-max, or give a lower --f-min, which takes revision 2",
    .level_count = OC_SHORT_LEVELS,
    .ranking = OC_RANKING_SIFTED,
    .select_rows = oc_sift_harmonics,
    .most_result_bytes = 16 << 20,
};

const oc_method oc_precise_2_method = {
    SHARED_FIELDS(oc_precise_2_method),
    .revision = 2,
    .full_name = "precise 2",
    .number = 2,
    .compute_sizes = compute_second_sizes,
    .empty_band_advice = "lower --f-min or raise --f-max",
    .level_count = OC_LEVELS,
    .cleans = true,
    .ranking = OC_RANKING_SIFTED_BY_LINES,
    .select_rows = oc_sift_lines,
    .most_result_bytes = 20 << 20,
};
