/* Dedispersion, as a GPU program of its own, for both CUDA and OpenCL. */
#ifdef __CUDACC__
#include "kernels/device/prelude_cuda.h"
#else
#include "kernels/device/prelude_opencl.h"
#endif

#include "kernels/device/dedispersion_layout.h"

#define WORDS (OC_SAMPLES_PER_THREAD / 4)
/* Half a word holds the sum of 257 codes. */
#define CHANNELS_PER_ROUND 256

/* Each thread sums a run of samples of one trial, with four codes to a word. The groups of a launch
 * start trial by trial, so those that run together read the same codes, and find them in the cache.
 * `sums` gets `sample_count` values for each trial, from `first_sum` on and `sum_stride` apart. */
OC_KERNEL(OC_DEDISPERSION_THREADS, 1)
oc_dedisperse(OC_GLOBAL const uint32_t *OC_RESTRICT codes, uint64_t stride_words,
              uint32_t channel_count, OC_GLOBAL const uint32_t *OC_RESTRICT delays,
              uint32_t first_sample, uint32_t sample_count, uint32_t level_sum,
              OC_GLOBAL float *OC_RESTRICT sums, uint64_t first_sum, uint64_t sum_stride) {
    const uint32_t sample =
        (oc_grid_y() * OC_DEDISPERSION_THREADS + oc_thread()) * OC_SAMPLES_PER_THREAD;
    if (sample >= sample_count)
        return;
    delays += (uint64_t)oc_group() * channel_count;
    uint32_t totals[OC_SAMPLES_PER_THREAD] = {0};
    for (uint32_t first = 0; first < channel_count; first += CHANNELS_PER_ROUND) {
        const uint32_t end = min(first + CHANNELS_PER_ROUND, channel_count);
        uint32_t even[WORDS] = {0}, odd[WORDS] = {0};
        for (uint32_t channel = first; channel < end; channel++) {
            const uint32_t start = first_sample + sample + delays[channel];
            OC_GLOBAL const uint32_t *row = codes + channel * stride_words + start / 4;
            uint32_t low = row[0];
            OC_UNROLL
            for (int word = 0; word < WORDS; word++) {
                const uint32_t high = row[word + 1];
                const uint32_t four = (uint32_t)(((uint64_t)high << 32 | low) >> (start % 4 * 8));
                even[word] += oc_alternate_bytes(four, 0);
                odd[word] += oc_alternate_bytes(four, 1);
                low = high;
            }
        }
        OC_UNROLL
        for (int word = 0; word < WORDS; word++) {
            totals[4 * word] += even[word] & 0xffff;
            totals[4 * word + 1] += odd[word] & 0xffff;
            totals[4 * word + 2] += even[word] >> 16;
            totals[4 * word + 3] += odd[word] >> 16;
        }
    }
    OC_UNROLL
    for (uint32_t index = 0; index < OC_SAMPLES_PER_THREAD; index++)
        if (sample + index < sample_count)
            sums[first_sum + oc_group() * sum_stride + sample + index] =
                (float)(int32_t)(totals[index] - level_sum);
}

/* One group a trial. It picks sums from the first to the last, for the host to check. */
OC_KERNEL(OC_DEDISPERSION_THREADS, 1)
oc_pick_sums(uint32_t sample_count, OC_GLOBAL const float *OC_RESTRICT sums, uint64_t first_sum,
             uint64_t sum_stride, OC_GLOBAL float *OC_RESTRICT picked) {
    if (oc_thread() < OC_CHECKED_SUMS)
        picked[oc_group() * OC_CHECKED_SUMS + oc_thread()] =
            sums[first_sum + oc_group() * sum_stride +
                 OC_CHECKED_SAMPLE(sample_count, oc_thread())];
}
