#include "demod/staged/track_sums.h"

static double weighted(const float shapes[2][OC_MOST_SEGMENTS], const float weights[2],
                       uint32_t index) {
    return (double)weights[0] * shapes[0][index] + (double)weights[1] * shapes[1][index];
}

/* The shapes are functions of the time of emission, which is earlier than that of arrival by the
 * delay itself. Both functions allow for that to the first order. */
static double lag_s(const oc_track_frame *frame, const float weights[2], uint32_t index) {
    return weighted(frame->delay_s, weights, index) /
           (1 + weighted(frame->speed_over_c, weights, index));
}

static double speed_over_c(const oc_track_frame *frame, const float weights[2], uint32_t index) {
    return weighted(frame->speed_over_c, weights, index) -
           lag_s(frame, weights, index) * weighted(frame->curvature_per_s, weights, index);
}

static void sum_blocks(const oc_track_frame *frame, const float weights[2], uint32_t harmonics,
                       oc_block_sums *sums) {
    const oc_short_spectra *spectra = frame->spectra;
    double slope = 0;
    for (uint32_t index = 0; index < frame->segment_count; index++)
        slope += frame->slope_weights_per_s[index] * lag_s(frame, weights, index);
    const double excess = slope / (1 - slope), spin_hz = frame->observed_hz * (1 + excess);
    sums->spin_excess = (float)excess;
    memset(sums->harmonics, 0, harmonics * sizeof *sums->harmonics);
    for (uint32_t index = 0; index < frame->segment_count; index++) {
        const double turns = frame->steady_turns[index] +
                             frame->observed_hz * excess * frame->time_s[index] -
                             spin_hz * lag_s(frame, weights, index);
        const double bin =
            fmin(spin_hz / (1 + speed_over_c(frame, weights, index)) * spectra->bins_per_hz,
                 (spectra->bin_count - 1.0) / harmonics);
        for (uint32_t harmonic = 1; harmonic <= harmonics; harmonic++) {
            const oc_short_amplitude value =
                spectra->amplitudes[frame->first_bins[index] + (uint32_t)(harmonic * bin + 0.5)];
            const double cosine = cos(2 * M_PI * harmonic * turns),
                         sine = sin(2 * M_PI * harmonic * turns);
            sums->harmonics[harmonic - 1].re[index % OC_BLOCKS] +=
                (float)(value.re * cosine + value.im * sine);
            sums->harmonics[harmonic - 1].im[index % OC_BLOCKS] +=
                (float)(value.im * cosine - value.re * sine);
        }
    }
}

static void sum_powers(const oc_block_sums *sums, const oc_block_rotations *rotations,
                       uint32_t harmonics, float powers[OC_FREQUENCY_OFFSETS]) {
    for (int offset = 0; offset < OC_FREQUENCY_OFFSETS; offset++) {
        double power = 0;
        for (uint32_t harmonic = 0; harmonic < harmonics; harmonic++) {
            double re = 0, im = 0;
            for (int block = 0; block < OC_BLOCKS; block++) {
                const double x = sums->harmonics[harmonic].re[block],
                             y = sums->harmonics[harmonic].im[block];
                const double cosine = rotations[harmonic].re[block][offset],
                             sine = rotations[harmonic].im[block][offset];
                re += x * cosine - y * sine;
                im += x * sine + y * cosine;
            }
            power += re * re + im * im;
        }
        powers[offset] = (float)power;
    }
}

const oc_track_kernels oc_plain_track_kernels = {"plain", sum_blocks, sum_powers};
