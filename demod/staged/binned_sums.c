#include "demod/staged/binned_sums.h"

enum { SIDE_BINS = 2 };

/* The power at a frequency that gains `turns` on the harmonic's own from one block to the next. */
static double power_at(const oc_block_sums *blocks, uint32_t harmonic, double turns) {
    const double cosine = cos(2 * M_PI * turns), sine = -sin(2 * M_PI * turns);
    double re = 0, im = 0;
    for (int block = OC_BLOCKS - 1; block >= 0; block--) {
        const double turned_re = re * cosine - im * sine;
        im = re * sine + im * cosine + blocks->harmonics[harmonic - 1].im[block];
        re = turned_re + blocks->harmonics[harmonic - 1].re[block];
    }
    return re * re + im * im;
}

oc_binned_sum oc_best_binned_sum(const oc_staging *staging, const oc_block_sums *blocks,
                                 double spin_hz, uint32_t level) {
    const oc_sizes *sizes = &staging->sizes;
    const uint32_t harmonics = 1U << level;
    const double block_s = oc_segment_s(staging) * staging->segment_count / OC_BLOCKS;
    const uint32_t first =
        (uint32_t)fmax(0, spin_hz * harmonics * sizes->padded_s + 0.5 - SIDE_BINS);
    double powers[2 * SIDE_BINS + 1] = {0};
    for (uint32_t harmonic = 1; harmonic <= harmonics; harmonic++) {
        uint32_t last_bin = UINT32_MAX;
        double power = 0;
        for (uint32_t step = 0; step < OC_COUNT_OF(powers); step++) {
            const uint32_t bin = oc_bin_of_harmonic(first + step, harmonic, level);
            if (bin != last_bin)
                power = power_at(blocks, harmonic,
                                 (oc_bin_frequency_hz(sizes, bin) - harmonic * spin_hz) * block_s);
            last_bin = bin;
            powers[step] += power;
        }
    }
    oc_binned_sum best = {0};
    for (uint32_t step = 0; step < OC_COUNT_OF(powers); step++)
        if (powers[step] > best.power && oc_sum_counts(sizes->band, first + step, level))
            best =
                (oc_binned_sum){powers[step], oc_bin_frequency_hz(sizes, first + step) / harmonics};
    return best;
}
