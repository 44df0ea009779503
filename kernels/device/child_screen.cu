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

/* Each thread sums one child. Neighbouring threads mostly have the same parent, so they loop alike
 * and read nearly the same bins. An amplitude is two signed halves of a word. */
OC_KERNEL(OC_CHILD_SCREEN_THREADS, 1)
oc_screen_children(oc_screened_step step, uint32_t child_count,
                   OC_GLOBAL const uint32_t *OC_RESTRICT amplitudes,
                   OC_GLOBAL const oc_segment_shapes *OC_RESTRICT all_shapes,
                   OC_GLOBAL const oc_block_rotations *OC_RESTRICT all_rotations,
                   OC_GLOBAL const oc_screened_parent *OC_RESTRICT parents,
                   OC_GLOBAL const oc_screened_child *OC_RESTRICT children,
                   OC_GLOBAL float *OC_RESTRICT best_powers) {
    const uint32_t child_index = oc_group() * OC_CHILD_SCREEN_THREADS + oc_thread();
    if (child_index >= child_count)
        return;
    const oc_screened_child child = children[child_index];
    const oc_screened_parent parent = parents[child.parent];
    OC_GLOBAL const oc_segment_shapes *shapes = all_shapes + child.plane * step.segment_count;
    const float excess = spin_excess(step, shapes, &child);
    const float spin_hz = parent.observed_hz * (1 + excess);
    const float most_bin = (float)(step.bin_count - 1) / (float)parent.harmonics;
    const uint32_t block_length = step.child_count / OC_BLOCKS;

    float powers[OC_FREQUENCY_OFFSETS] = {0};
    for (uint32_t harmonic = 1; harmonic <= parent.harmonics; harmonic++) {
        OC_GLOBAL const oc_block_rotations *rotations =
            all_rotations + parent.harmonics + harmonic - 1;
        float sums_re[OC_FREQUENCY_OFFSETS] = {0}, sums_im[OC_FREQUENCY_OFFSETS] = {0};
        for (uint32_t block = 0; block < OC_BLOCKS; block++) {
            float block_re = 0, block_im = 0;
            for (uint32_t index = block * block_length; index < (block + 1) * block_length;
                 index++) {
                const uint32_t segment = step.child_first + index;
                const float2 track = lag_and_doppler(shapes + segment, &child);
                const float time_s = step.first_time_s + (float)index * step.segment_s;
                const float turns =
                    (float)(parent.first_phase + index * parent.phase_step) * 0x1p-32f +
                    (parent.observed_hz * excess * time_s - spin_hz * track.x);
                const float half_turns = 2 * (float)harmonic * (turns - floorf(turns));
                const float cosine = cospif(half_turns), sine = sinpif(half_turns);
                const float bin = min(spin_hz * step.bins_per_hz / track.y, most_bin);
                const uint32_t pair =
                    amplitudes[segment * step.bin_count + (uint32_t)((float)harmonic * bin + 0.5f)];
                const float re = (float)((int32_t)(pair << 16) >> 16),
                            im = (float)((int32_t)pair >> 16);
                block_re += re * cosine + im * sine;
                block_im += im * cosine - re * sine;
            }
            OC_UNROLL
            for (int offset = 0; offset < OC_FREQUENCY_OFFSETS; offset++) {
                const float cosine = rotations->re[block][offset],
                            sine = rotations->im[block][offset];
                sums_re[offset] += block_re * cosine - block_im * sine;
                sums_im[offset] += block_re * sine + block_im * cosine;
            }
        }
        OC_UNROLL
        for (int offset = 0; offset < OC_FREQUENCY_OFFSETS; offset++)
            powers[offset] += sums_re[offset] * sums_re[offset] + sums_im[offset] * sums_im[offset];
    }
    float best = 0;
    OC_UNROLL
    for (int offset = 0; offset < OC_FREQUENCY_OFFSETS; offset++)
        best = max(best, powers[offset]);
    best_powers[child_index] = best;
}
