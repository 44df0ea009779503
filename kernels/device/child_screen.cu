/* The first step of the follow-up in a search in stages, as a GPU program of its own, for both CUDA
 * and OpenCL. demod/staged/track_sums.c has the plain form of the same sums. */
#ifdef __CUDACC__
#include "kernels/device/prelude_cuda.h"
#else
#include "kernels/device/prelude_opencl.h"
#endif

#include "demod/staged/screen_layout.h"

/* How much later than at the start of the clock a pulse arrives in this segment, and the ratio of
 * the spin to the frequency that is observed there. */
OC_INLINE float2 lag_and_doppler(OC_GLOBAL const oc_segment_shapes *shapes,
                                 const oc_screened_child *child) {
    const float x = child->weights[0], y = child->weights[1];
    const float doppler = 1 + x * shapes->speed_over_c[0] + y * shapes->speed_over_c[1];
    const float lag_s =
        (x * shapes->delay_s[0] + y * shapes->delay_s[1] - child->start_delay_s) / doppler;
    return make_float2(
        lag_s, doppler - lag_s * (x * shapes->curvature_per_s[0] + y * shapes->curvature_per_s[1]));
}

/* The child's spin over the parent's mean observed frequency, less 1. */
OC_INLINE float spin_excess(oc_screened_step step, OC_GLOBAL const oc_segment_shapes *shapes,
                            const oc_screened_child *child) {
    const float count = (float)step.parent_count;
    float moment_s = 0;
    for (uint32_t index = 0; index < step.parent_count; index++)
        moment_s += ((float)index - (count - 1) / 2) *
                    lag_and_doppler(shapes + step.parent_first + index, child).x;
    const float slope = 12 * moment_s / (count * (count * count - 1) * step.segment_s);
    return slope / (1 - slope);
}

/* This is 2^-32. CUDA 11 does not read hexadecimal floats. */
#define OC_PHASE_UNIT_TURNS (1 / 4294967296.0f)

/* Finding the track costs more than adding a harmonic along it, so several are added at once. */
#define OC_HARMONICS_AT_ONCE 4

OC_INLINE float2 phasor_of(float turns) {
    const float half_turns = 2 * (turns - floorf(turns));
    return make_float2(cospif(half_turns), sinpif(half_turns));
}

/* Adds `value` times the conjugate of `phasor`. An amplitude is two signed halves of a word. */
OC_INLINE void add_turned_back(float2 *sum, uint32_t value, float2 phasor) {
    const float re = (float)((int32_t)(value << 16) >> 16), im = (float)((int32_t)value >> 16);
    sum->x += re * phasor.x + im * phasor.y;
    sum->y += im * phasor.x - re * phasor.y;
}

OC_INLINE float2 product_of(float2 a, float2 b) {
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

/* Adds up one block of segments, for the harmonics from `lowest` on. */
OC_INLINE void sum_block(oc_screened_step step, OC_GLOBAL const uint32_t *amplitudes,
                         OC_GLOBAL const oc_segment_shapes *shapes,
                         const oc_screened_parent *parent, const oc_screened_child *child,
                         float excess, uint32_t block, uint32_t lowest, float2 *sums) {
    const float spin_hz = parent->observed_hz * (1 + excess);
    const float most_bin = (float)(step.bin_count - 1) / (float)parent->harmonics;
    const uint32_t block_length = step.child_count / OC_BLOCKS;
    OC_UNROLL
    for (int k = 0; k < OC_HARMONICS_AT_ONCE; k++)
        sums[k] = make_float2(0, 0);
    for (uint32_t index = block * block_length; index < (block + 1) * block_length; index++) {
        const uint32_t segment = step.child_first + index;
        const float2 track = lag_and_doppler(shapes + segment, child);
        const float time_s = step.first_time_s + (float)index * step.segment_s;
        const float turns =
            (float)(parent->first_phase + index * parent->phase_step) * OC_PHASE_UNIT_TURNS +
            (parent->observed_hz * excess * time_s - spin_hz * track.x);
        const float bin = min(spin_hz * step.bins_per_hz / track.y, most_bin);
        const float2 fundamental = phasor_of(turns);
        float2 phasor = phasor_of((float)lowest * (turns - floorf(turns)));
        OC_UNROLL
        for (uint32_t k = 0; k < OC_HARMONICS_AT_ONCE; k++) {
            const float harmonic = (float)min(lowest + k, parent->harmonics);
            add_turned_back(
                &sums[k], amplitudes[segment * step.bin_count + (uint32_t)(harmonic * bin + 0.5f)],
                phasor);
            phasor = product_of(phasor, fundamental);
        }
    }
}

OC_INLINE uint32_t parent_of(OC_GLOBAL const oc_screened_parent *parents, uint32_t count,
                             uint32_t power_index) {
    uint32_t low = 0;
    while (low + 1 < count) {
        const uint32_t middle = (low + count) / 2;
        if (parents[middle].first_power <= power_index)
            low = middle;
        else
            count = middle;
    }
    return low;
}

/* Each thread sums one child of one parent. Neighbouring threads mostly have the same parent, so
 * they loop alike and read nearly the same bins. */
OC_KERNEL(OC_CHILD_SCREEN_THREADS, 1)
oc_screen_children(oc_screened_step step, uint32_t parent_count, uint32_t power_count,
                   OC_GLOBAL const uint32_t *OC_RESTRICT amplitudes,
                   OC_GLOBAL const oc_segment_shapes *OC_RESTRICT all_shapes,
                   OC_GLOBAL const oc_block_rotations *OC_RESTRICT all_rotations,
                   OC_GLOBAL const oc_screened_parent *OC_RESTRICT parents,
                   OC_GLOBAL const oc_screened_child *OC_RESTRICT children,
                   OC_GLOBAL float *OC_RESTRICT best_powers) {
    const uint32_t power_index = oc_group() * OC_CHILD_SCREEN_THREADS + oc_thread();
    if (power_index >= power_count)
        return;
    const oc_screened_parent parent = parents[parent_of(parents, parent_count, power_index)];
    const oc_screened_child child = children[parent.first_child + power_index - parent.first_power];
    OC_GLOBAL const oc_segment_shapes *shapes = all_shapes + child.plane * step.segment_count;
    const float excess = spin_excess(step, shapes, &child);

    float powers[OC_FREQUENCY_OFFSETS] = {0};
    for (uint32_t lowest = 1; lowest <= parent.harmonics; lowest += OC_HARMONICS_AT_ONCE) {
        float sums_re[OC_HARMONICS_AT_ONCE][OC_FREQUENCY_OFFSETS] = {{0}},
              sums_im[OC_HARMONICS_AT_ONCE][OC_FREQUENCY_OFFSETS] = {{0}};
        for (uint32_t block = 0; block < OC_BLOCKS; block++) {
            float2 sums[OC_HARMONICS_AT_ONCE];
            sum_block(step, amplitudes, shapes, &parent, &child, excess, block, lowest, sums);
            OC_UNROLL
            for (uint32_t k = 0; k < OC_HARMONICS_AT_ONCE; k++) {
                if (lowest + k > parent.harmonics)
                    continue;
                OC_GLOBAL const oc_block_rotations *rotations =
                    all_rotations + parent.harmonics + lowest + k - 1;
                OC_UNROLL
                for (int offset = 0; offset < OC_FREQUENCY_OFFSETS; offset++) {
                    const float2 turned =
                        product_of(sums[k], make_float2(rotations->re[block][offset],
                                                        rotations->im[block][offset]));
                    sums_re[k][offset] += turned.x;
                    sums_im[k][offset] += turned.y;
                }
            }
        }
        OC_UNROLL
        for (int k = 0; k < OC_HARMONICS_AT_ONCE; k++) {
            OC_UNROLL
            for (int offset = 0; offset < OC_FREQUENCY_OFFSETS; offset++)
                powers[offset] += sums_re[k][offset] * sums_re[k][offset] +
                                  sums_im[k][offset] * sums_im[k][offset];
        }
    }
    float best = 0;
    OC_UNROLL
    for (int offset = 0; offset < OC_FREQUENCY_OFFSETS; offset++)
        best = max(best, powers[offset]);
    best_powers[power_index] = best;
}
