#include "demod/staged/staging.h"

#include "demod/integers.h"
#include "demod/method.h"
#include "demod/staged/half_thresholds.h"
#include "demod/templates/banks/design.h"
#include "demod/trials/trials.h"
#include "wrappers/hash.h"

enum { LEAST_SEGMENTS = 64, SEGMENTS_STEP = 32, LEAST_SEGMENT_SAMPLES = 16 };

/* A bank is too coarse for harmonics far above the frequency that it is made for. */
static const double top_over_bank_frequency = 8;
/* The share of a search's tests that are independent, roughly; see docs/design/significance.md. */
static const double independent_share = 0.6;
/* The planes of ellipses overlap and reach past the limits, so the follow-up makes more trials than
 * their bank would. scripts/false_alarms.py measures by how much. */
static const double ellipse_trials_factor = 30;
/* The standard deviation of the phase that the strongest acceleration leaves within a segment, at
 * the highest harmonic. */
static const double most_segment_error_rad = 0.35;
/* Resampling takes the nearest sample, which costs a harmonic a sixth of its power at this many
 * cycles a sample. */
static const double most_cycles_per_sample = 0.23;
/* Even a perfect template loses up to about this share of the power between the FFT's bins. */
static const double binning_loss = 0.1;

static double most_curvature_per_s(const oc_bank_request *binaries) {
    const double span_s = binaries->observation_s, period_s = binaries->least_period_s;
    const double accelerated =
        (binaries->most_acceleration_m_s2 + binaries->most_jerk_m_s3 * span_s / 2) /
        oc_light_speed_m_s;
    if (!oc_wants_orbits(binaries))
        return accelerated;
    return fmax(accelerated, oc_most_radius_lt_s(binaries, period_s) *
                                 pow(2 * M_PI / period_s / (1 - binaries->most_eccentricity), 2));
}

static oc_status cut_segments(oc_staging *staging, uint32_t unpadded_count) {
    const double sample_s = staging->sizes.sample_us * 1e-6, span_s = unpadded_count * sample_s;
    const double rad_per_s2 =
        M_PI * staging->top_hz * most_curvature_per_s(&staging->binaries) / sqrt(180);
    const double needed = span_s * sqrt(rad_per_s2 / most_segment_error_rad);
    if (needed > OC_MOST_SEGMENTS)
        return OC_FAIL(OC_ERROR_VALUE,
                       "--staged would have to cut the series into %.0f segments, and the limit is "
                       "%d; raise --pb-min, or lower --f-max, --mc-max or --acc-max",
                       needed, OC_MOST_SEGMENTS);
    staging->segment_count =
        oc_max_u32(LEAST_SEGMENTS, SEGMENTS_STEP * (uint32_t)ceil(needed / SEGMENTS_STEP));
    if (unpadded_count < staging->segment_count * LEAST_SEGMENT_SAMPLES)
        return OC_FAIL(OC_ERROR_VALUE, "it has %u samples, and --staged needs at least %u",
                       unpadded_count, staging->segment_count * LEAST_SEGMENT_SAMPLES);
    /* Rounding down loses a few samples, but never pushes a half past a quick length of the FFT. */
    staging->segment_samples = unpadded_count / staging->segment_count;
    return OC_OK;
}

oc_status oc_request_for_half(const oc_bank_request *whole, double length_s,
                              oc_bank_request *half) {
    *half = *whole;
    half->observation_s = length_s;
    /* The limit of acceleration holds in the middle of the whole series. */
    half->most_acceleration_m_s2 += whole->most_jerk_m_s3 * length_s / 2;
    return oc_complete_bank_request(half);
}

static oc_status size_halves(oc_staging *staging, const oc_settings *settings) {
    const oc_sizes *whole = &staging->sizes;
    const uint32_t sample_count = staging->segment_count / OC_HALVES * staging->segment_samples;
    staging->decimation = 1;
    while (staging->decimation < OC_MOST_DECIMATION &&
           2 * staging->decimation * whole->sample_us * 1e-6 * staging->top_hz <=
               most_cycles_per_sample)
        staging->decimation *= 2;
    staging->half_settings = *settings;
    staging->half_settings.whiten = false; /* the whole series is whitened before it is cut */
    oc_sizes *half = &staging->half_sizes;
    OC_TRY(oc_compute_sizes(settings, sample_count / staging->decimation,
                            whole->sample_us * staging->decimation, half));
    oc_band *band = &half->band;
    band->first_bin = oc_max_u32(
        1, (uint32_t)(oc_bin_frequency_hz(whole, whole->band.first_bin) * half->padded_s));
    band->harmonic_end = oc_nearest_bin_up_to(staging->top_hz * half->padded_s, band->harmonic_end);
    band->long_sum_end = oc_min_u32(band->long_sum_end, band->harmonic_end);
    band->lists_all_lines = false;
    return oc_request_for_half(&staging->binaries, oc_duration_s(half), &staging->half_binaries);
}

oc_status oc_plan_staging(const oc_bank_request *binaries, double loss, const oc_settings *settings,
                          const oc_sizes *sizes, uint32_t unpadded_count, oc_staging *staging) {
    *staging = (oc_staging){.binaries = *binaries, .loss = loss, .sizes = *sizes};
    if (settings->method->map_kind != OC_MAP_FIXED_POINT)
        return OC_FAIL(OC_ERROR_VALUE, "--staged does not work with the method %s; drop --method",
                       settings->method->name);
    if (oc_band_is_empty(sizes->band))
        return OC_FAIL(OC_ERROR_VALUE, "--staged needs a frequency to search");
    OC_TRY(oc_estimate_unlimited_bank(binaries, &staging->exhaustive_template_count));
    staging->counted_template_count = staging->exhaustive_template_count *
                                      (oc_wants_ellipses(binaries) ? ellipse_trials_factor : 1);
    staging->goal_significance =
        oc_least_significant +
        log10(1 + independent_share * oc_count_sums(sizes->band) * staging->counted_template_count);
    staging->top_hz =
        fmin(oc_band_end_hz(staging), fmax(oc_bin_frequency_hz(sizes, sizes->band.long_sum_end),
                                           top_over_bank_frequency * binaries->frequency_hz));
    OC_TRY(cut_segments(staging, unpadded_count));
    OC_TRY(size_halves(staging, settings));
    OC_TRY(oc_half_thresholds(staging->goal_significance, fmin(binaries->mismatch, binning_loss),
                              loss, &staging->matched_half_thresholds));
    return oc_half_thresholds(staging->goal_significance, binaries->mismatch, loss,
                              &staging->half_thresholds);
}

oc_thresholds oc_least_half_thresholds(const oc_staging *staging) {
    const oc_sizes *half = &staging->half_sizes;
    oc_thresholds least;
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        const uint32_t bin = oc_fundamental_bin(oc_highest_end(half->band, level), level);
        least.sum[level] =
            (float)oc_half_threshold_at(staging, level, oc_bin_frequency_hz(half, bin));
    }
    return least;
}

oc_status oc_estimate_staged_speed_up(const oc_bank_request *binaries, double loss,
                                      double *speed_up) {
    /* In templates of the exhaustive search, as measured on a CPU: searching both halves with one
     * template, following its survivors, and the rest of the work. */
    const double search_cost = 1.5, follow_cost = pow(oc_default_staged_loss / loss, 0.7),
                 fixed_cost = 50;
    oc_bank_request half;
    double whole_count, half_count;
    OC_TRY(oc_request_for_half(binaries, binaries->observation_s / OC_HALVES, &half));
    OC_TRY(oc_estimate_unlimited_bank(binaries, &whole_count));
    OC_TRY(oc_estimate_unlimited_bank(&half, &half_count));
    *speed_up = whole_count / ((search_cost + follow_cost) * half_count + fixed_cost);
    return OC_OK;
}

uint64_t oc_staging_hash(uint64_t seed, const oc_staging *staging) {
    const oc_bank_request *binaries = &staging->binaries;
    const double numbers[] = {staging->loss,
                              binaries->observation_s,
                              binaries->least_period_s,
                              binaries->most_period_s,
                              binaries->most_companion_mass,
                              binaries->least_pulsar_mass,
                              binaries->most_sine_inclination,
                              binaries->most_acceleration_m_s2,
                              binaries->most_jerk_m_s3,
                              binaries->mismatch,
                              binaries->coverage,
                              binaries->most_eccentricity};
    return oc_hash(seed, numbers, sizeof numbers);
}
