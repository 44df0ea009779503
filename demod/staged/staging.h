/* The layout and the thresholds of a search in stages. docs/design/staged.md has the method. */
#ifndef OC_STAGING_H
#define OC_STAGING_H

#include "demod/sizes.h"
#include "demod/templates/banks/request.h"

enum { OC_HALVES = 2, OC_MOST_SEGMENTS = 1024, OC_MOST_DECIMATION = 8 };

/* A part can confirm only as many templates as it searches. */
enum { OC_LEAST_STAGED_PART = 16 };

/* With fewer templates in both halves, the CPU is done before a GPU's screen would be loaded. */
enum { OC_LEAST_TEMPLATES_SHARING_CHILDREN = 256 };

static const double oc_default_staged_loss = 0.05;
/* An observed frequency may be this many times that of the spin. */
static const double oc_doppler_room = 1.1;

typedef struct {
    oc_bank_request binaries;         /* of the exhaustive search, whose bank is never made */
    double exhaustive_template_count; /* an estimate */
    double counted_template_count;    /* for the trials */
    /* The significance at which noise gives a row in about 1% of exhaustive searches. */
    double goal_significance;
    double loss; /* the share of the pulsars just above that goal that both halves may miss */

    oc_sizes sizes; /* of the whole series */
    /* The series is cut into equal segments, of which each half has the same number. */
    uint32_t segment_count, segment_samples;
    double top_hz; /* no harmonic above this is summed before the refinement */

    oc_bank_request half_binaries; /* for the bank that each half is searched with */
    oc_settings half_settings;
    oc_sizes half_sizes;
    uint32_t decimation; /* a half keeps one sample in this many */
    /* For signals that the bank just covers, and for slow ones, which it matches perfectly. */
    oc_thresholds half_thresholds, matched_half_thresholds;
    /* Survivors of nearly one frequency then have the same children, which a GPU's screen needs. It
     * follows from the size of the halves' bank alone, so that all back ends search alike. */
    bool shares_children;
} oc_staging;

/* `binaries` is complete, and `unpadded_count` leaves out the padding at the end of the series. */
oc_status oc_plan_staging(const oc_bank_request *binaries, double loss, const oc_settings *settings,
                          const oc_sizes *sizes, uint32_t unpadded_count, oc_staging *staging);

/* The complete request for the bank of a half that has this length. */
oc_status oc_request_for_half(const oc_bank_request *whole, double length_s, oc_bank_request *half);

static inline double oc_segment_s(const oc_staging *staging) {
    return staging->segment_samples * staging->sizes.sample_us * 1e-6;
}

/* The time of a segment's middle sample, after the first sample of the series. */
static inline double oc_segment_middle_s(const oc_staging *staging, uint32_t segment) {
    const uint32_t sample = segment * staging->segment_samples + staging->segment_samples / 2;
    return sample * staging->sizes.sample_us * 1e-6;
}

static inline double oc_half_start_s(const oc_staging *staging, uint32_t half) {
    return half * oc_segment_s(staging) * staging->segment_count / OC_HALVES;
}

/* A pulse that is best summed with so many harmonics has about this root mean square harmonic
 * number, when each harmonic is weighted by its power. An error of phase counts that many times. */
static inline double oc_effective_harmonic(uint32_t level) {
    return 0.5 * (1U << level) + 0.5;
}

/* The bank's mismatch grows as the square of the frequency, up to that which it is made for. */
static inline double oc_half_threshold_at(const oc_staging *staging, uint32_t level,
                                          double spin_hz) {
    const double ratio =
        fmin(1, spin_hz * oc_effective_harmonic(level) / staging->binaries.frequency_hz);
    const double matched = staging->matched_half_thresholds.sum[level];
    return matched - ratio * ratio * (matched - staging->half_thresholds.sum[level]);
}

/* For each level, that of the highest spin in the halves. */
oc_thresholds oc_least_half_thresholds(const oc_staging *staging);

/* A *radius* is the distance between two motions that loses --mismatch at this frequency. */
static inline double oc_radius_s_at(const oc_staging *staging, double frequency_hz) {
    return sqrt(-log1p(-staging->binaries.mismatch)) / (2 * M_PI * frequency_hz);
}

/* No sum of the whole series has a harmonic above this. */
static inline double oc_band_end_hz(const oc_staging *staging) {
    return oc_bin_frequency_hz(&staging->sizes, staging->sizes.band.harmonic_end);
}

/* What enters the Search hash beside the halves' bank. */
uint64_t oc_staging_hash(uint64_t seed, const oc_staging *staging);

/* Of the pulsars that the exhaustive search finds, the share that this one finds too. The line is
 * fitted to what scripts/staged_campaign.py measures. */
static inline double oc_expected_share(const oc_staging *staging) {
    return 0.955 - 0.053 * staging->loss;
}

/* Roughly how many times as fast as the exhaustive search of this complete request it would be. */
oc_status oc_estimate_staged_speed_up(const oc_bank_request *binaries, double loss,
                                      double *speed_up);

#endif
