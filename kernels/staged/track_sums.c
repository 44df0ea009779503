/* The follow-up's inner loops with vectors, in which each lane adds up one block of segments. The
 * build compiles this file for each instruction set, and defines OC_TRACK_KERNELS and
 * OC_TRACK_KERNELS_NAME. Nothing is fused, so all of them give the same bits. */
#include "kernels/staged/track_kernels.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { LANES = 8, MOST_ROWS = OC_MOST_SEGMENTS / LANES };
_Static_assert(LANES == OC_BLOCKS, "each block has a lane");
_Static_assert(LANES == OC_FREQUENCY_OFFSETS, "each offset has a lane");

typedef float reals __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t integers __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint32_t words __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

/* These are macros, because a function's vector arguments depend on the instruction set. */
#define ROW(array, row) (((const reals *)(array))[row])
#define WEIGHTED(shapes, row)                                                                      \
    (weights[0] * ROW((shapes)[0], row) + weights[1] * ROW((shapes)[1], row))
#define TO_REALS(values) __builtin_convertvector((integers)(values), reals)

/* The track of the fundamental, for one segment of each block. */
typedef struct {
    reals bins, cosines, sines;
} track_row;

/* Taylor's series for half of the angle, which is then doubled. */
OC_INLINE void set_phases(const reals *turns, track_row *row) {
    const float rounder = 0x1.8p23f; /* a sum with this has no fraction */
    const reals x = (*turns - ((*turns + rounder) - rounder)) * (float)M_PI, y = x * x;
    const reals sine =
        x * (1 + y * (-1.0f / 6 + y * (1.0f / 120 + y * (-1.0f / 5040 + y * (1.0f / 362880)))));
    const reals cosine =
        1 + y * (-0.5f + y * (1.0f / 24 + y * (-1.0f / 720 + y * (1.0f / 40320 - y / 3628800))));
    row->cosines = cosine * cosine - sine * sine;
    row->sines = 2 * sine * cosine;
}

/* Returns the spin's excess over the observed frequency. */
static float find_track(const oc_track_frame *frame, const float weights[2], float most_bin,
                        track_row *track) {
    const uint32_t row_count = frame->segment_count / LANES;
    reals lags_s[MOST_ROWS], slopes = {0};
    for (uint32_t row = 0; row < row_count; row++) {
        const reals doppler = 1 + WEIGHTED(frame->speed_over_c, row);
        lags_s[row] = WEIGHTED(frame->delay_s, row) / doppler;
        track[row].bins = doppler - lags_s[row] * WEIGHTED(frame->curvature_per_s, row);
        slopes += lags_s[row] * ROW(frame->slope_weights_per_s, row);
    }
    const float slope = ((slopes[0] + slopes[4]) + (slopes[1] + slopes[5])) +
                        ((slopes[2] + slopes[6]) + (slopes[3] + slopes[7]));
    const float excess = slope / (1 - slope), spin_hz = frame->observed_hz * (1 + excess);
    const float spin_bin = spin_hz * (float)frame->spectra->bins_per_hz;
    const reals most_bins = most_bin + (reals){0};
    for (uint32_t row = 0; row < row_count; row++) {
        const reals turns =
            ROW(frame->steady_turns, row) +
            (frame->observed_hz * excess * ROW(frame->time_s, row) - spin_hz * lags_s[row]);
        set_phases(&turns, &track[row]);
        const reals bins = spin_bin / track[row].bins;
        const integers is_within = bins < most_bins;
        track[row].bins =
            (reals)((is_within & (integers)bins) | (~is_within & (integers)most_bins));
    }
    return excess;
}

OC_INLINE void gather(const oc_short_amplitude *amplitudes, const words *indices, words *pairs) {
#ifdef __AVX2__
    *pairs = (words)_mm256_i32gather_epi32((const int *)amplitudes, (__m256i)*indices, 4);
#else
    uint32_t values[LANES];
    for (int lane = 0; lane < LANES; lane++)
        memcpy(&values[lane], &amplitudes[(*indices)[lane]], sizeof *values);
    memcpy(pairs, values, sizeof values);
#endif
}

static void sum_blocks(const oc_track_frame *frame, const float weights[2], uint32_t harmonics,
                       oc_block_sums *sums) {
    const oc_short_spectra *spectra = frame->spectra;
    const uint32_t row_count = frame->segment_count / LANES;
    track_row track[MOST_ROWS];
    sums->spin_excess =
        find_track(frame, weights, (float)(spectra->bin_count - 1) / (float)harmonics, track);
    reals cosines[MOST_ROWS], sines[MOST_ROWS]; /* of the harmonic in hand */
    for (uint32_t row = 0; row < row_count; row++) {
        cosines[row] = track[row].cosines;
        sines[row] = track[row].sines;
    }
    for (uint32_t harmonic = 1; harmonic <= harmonics; harmonic++) {
        reals sum_re = {0}, sum_im = {0};
        for (uint32_t row = 0; row < row_count; row++) {
            const words indices =
                ((const words *)frame->first_bins)[row] +
                (words) __builtin_convertvector((float)harmonic * track[row].bins + 0.5f, integers);
            words pairs;
            gather(spectra->amplitudes, &indices, &pairs);
            const reals re = TO_REALS((integers)(pairs << 16) >> 16),
                        im = TO_REALS((integers)pairs >> 16);
            const reals cosine = cosines[row], sine = sines[row];
            sum_re += re * cosine + im * sine;
            sum_im += im * cosine - re * sine;
            cosines[row] = cosine * track[row].cosines - sine * track[row].sines;
            sines[row] = sine * track[row].cosines + cosine * track[row].sines;
        }
        *(reals *)sums->harmonics[harmonic - 1].re = sum_re;
        *(reals *)sums->harmonics[harmonic - 1].im = sum_im;
    }
}

/* Here each lane is one offset. */
static void sum_powers(const oc_block_sums *sums, const oc_block_rotations *rotations,
                       uint32_t harmonics, float powers[OC_FREQUENCY_OFFSETS]) {
    reals total = {0};
    for (uint32_t harmonic = 0; harmonic < harmonics; harmonic++) {
        reals re = {0}, im = {0};
        OC_UNROLL
        for (int block = 0; block < OC_BLOCKS; block++) {
            const float x = sums->harmonics[harmonic].re[block],
                        y = sums->harmonics[harmonic].im[block];
            const reals cosine = ROW(rotations[harmonic].re, block),
                        sine = ROW(rotations[harmonic].im, block);
            re += x * cosine - y * sine;
            im += x * sine + y * cosine;
        }
        total += re * re + im * im;
    }
    *(reals *)powers = total;
}

const oc_track_kernels OC_TRACK_KERNELS = {OC_TRACK_KERNELS_NAME, sum_blocks, sum_powers};
