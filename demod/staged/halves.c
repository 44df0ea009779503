#include "demod/staged/halves.h"

enum { SIDE_OUTPUTS = 3, MOST_TAPS = 2 * SIDE_OUTPUTS * OC_MOST_DECIMATION + 1 };

/* A sinc function in a Hann window. It is flat to 1% in amplitude up to a quarter of the new sample
 * rate, and lets under 1% of what would be aliased there through. Returns the taps on each side. */
static int design_filter(uint32_t decimation, double gain, float taps[MOST_TAPS]) {
    const int side = decimation > 1 ? SIDE_OUTPUTS * (int)decimation - 1 : 0;
    for (int tap = -side; tap <= side; tap++) {
        const double angle_rad = M_PI * tap / decimation;
        const double window = 0.5 + 0.5 * cos(angle_rad / (SIDE_OUTPUTS + 0.5));
        taps[side + tap] = (float)(tap ? gain * window * sin(angle_rad) / angle_rad : gain);
    }
    return side;
}

void oc_cut_half(const oc_staging *staging, const float *whitened, const oc_short_spectra *spectra,
                 uint32_t half, float *samples) {
    const uint32_t segment_count = staging->segment_count / OC_HALVES;
    const double share =
        oc_energy_share(spectra, (oc_segment_range){half * segment_count, segment_count});
    /* An engine divides powers by the length of its FFT. */
    const double gain =
        share > 0 ? sqrt(staging->half_sizes.fft_length / (staging->sizes.fft_length * share)) : 0;
    float taps[MOST_TAPS];
    const int side = design_filter(staging->decimation, gain, taps);
    const int64_t start = (int64_t)half * segment_count * staging->segment_samples;
    for (uint32_t index = 0; index < staging->half_sizes.sample_count; index++) {
        const int64_t middle = start + (int64_t)index * staging->decimation,
                      after = staging->sizes.sample_count - 1 - middle;
        const int last = after < side ? (int)after : side;
        float sum = 0;
        for (int tap = middle < side ? (int)-middle : -side; tap <= last; tap++)
            sum += taps[side + tap] * whitened[middle + tap];
        samples[index] = sum;
    }
}
