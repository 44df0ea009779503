/* The steps of cleaning and whitening that touch every sample, as a GPU program of its own for both
 * CUDA and OpenCL. The host decides between them, by the rules of demod/. */
#ifdef __CUDACC__
#include "kernels/device/prelude_cuda.h"
#else
#include "kernels/device/prelude_opencl.h"
#endif

#include "kernels/device/layout.h"
#include "kernels/device/preparation_layout.h"

#include "kernels/device/group.h"

#define THREADS OC_PREPARATION_THREADS

OC_INLINE uint32_t oc_own_item(void) {
    return oc_group() * THREADS + oc_thread();
}

OC_INLINE float oc_norm(float2 value) {
    return value.x * value.x + value.y * value.y;
}

/* A kernel leaves the orders of an earlier round alone, and does not sign. One that has barriers
 * must not return early for that, since PoCL would compile it wrongly. */
OC_INLINE bool oc_are_fresh(OC_GLOBAL const uint32_t *orders, OC_GLOBAL const oc_gpu_batch *batch) {
    return orders[0] == batch->stamp;
}
#define ORDERS_OF(type) ((OC_GLOBAL const type *)(orders + OC_STAMP_WORDS))

/* Without `from`, it writes zeros. */
OC_KERNEL(THREADS, 1)
oc_copy_floats(uint32_t count, OC_GLOBAL const float *OC_RESTRICT from, uint64_t first,
               OC_GLOBAL float *OC_RESTRICT to, OC_GLOBAL oc_gpu_batch *batch) {
    for (uint32_t n = oc_own_item(); n < count; n += oc_group_count() * THREADS)
        to[n] = from ? from[first + n] : 0;
    oc_sign(batch);
}

/* One group a probe. `firsts` counts in items of `item_floats`. */
OC_KERNEL(THREADS, 1)
oc_gather_probes(uint32_t item_floats, OC_GLOBAL const uint32_t *OC_RESTRICT orders,
                 OC_GLOBAL const float *from, OC_GLOBAL float *probes,
                 OC_GLOBAL oc_gpu_batch *batch) {
    if (!oc_are_fresh(orders, batch))
        return;
    OC_GLOBAL const uint32_t *firsts = ORDERS_OF(uint32_t);
    for (uint32_t n = oc_thread(); n < OC_RUN_FLOATS; n += THREADS)
        probes[oc_group() * OC_RUN_FLOATS + n] = from[firsts[oc_group()] * item_floats + n];
    oc_sign(batch);
}

OC_KERNEL(THREADS, 1)
oc_sum_runs(uint32_t count, uint32_t run_samples, OC_GLOBAL const float *OC_RESTRICT series,
            OC_GLOBAL float *OC_RESTRICT results, uint32_t first_result,
            OC_GLOBAL oc_gpu_batch *batch) {
    const uint32_t run = oc_own_item();
    if (run >= count)
        return;
    float sum = 0;
    for (uint32_t n = 0; n < run_samples; n++)
        sum += series[run * run_samples + n];
    results[first_result + run] = sum;
    oc_sign(batch);
}

/* One thread a block. It writes the four arrays of demod/cleaning/outline.h, one after another. */
OC_KERNEL(THREADS, 1)
oc_outline_blocks(uint32_t sample_count, uint32_t block_count, float far_difference, float reach,
                  OC_GLOBAL const float *OC_RESTRICT series, OC_GLOBAL float *OC_RESTRICT results,
                  OC_GLOBAL oc_gpu_batch *batch) {
    const uint32_t block = oc_own_item();
    if (block >= block_count)
        return;
    const uint32_t first = min(block * OC_RUN_FLOATS, sample_count - OC_RUN_FLOATS);
    float last = series[first], least = last, most = last, squares = 0;
    uint32_t run = 1, far_count = 0, above_count = 0, below_count = 0;
    while (run <= first && run < OC_LONGEST_COUNTED_RUN && series[first - run] == last)
        run++;
    uint32_t longest_run = run;
    for (uint32_t n = first + 1; n < first + OC_RUN_FLOATS; n++) {
        const float value = series[n], difference = value - last;
        far_count += fabsf(difference) > far_difference;
        squares += difference * difference;
        run = value == last ? run + 1 : 1;
        longest_run = max(longest_run, run);
        least = value < least ? value : least;
        most = fmaxf(most, value);
        last = value;
    }
    for (uint32_t n = first; n < first + OC_RUN_FLOATS && most - least > reach; n++) {
        above_count += series[n] - least > reach;
        below_count += most - series[n] > reach;
    }
    results[block] = (float)far_count;
    results[block_count + block] = squares;
    results[2 * block_count + block] = (float)longest_run;
    results[3 * block_count + block] = (float)max(above_count, below_count);
    oc_sign(batch);
}

/* The baseline is a straight line between the middles of runs, and goes on so past the last. */
OC_KERNEL(THREADS, 1)
oc_subtract_baseline(uint32_t count, uint32_t knot_log,
                     OC_GLOBAL const uint32_t *OC_RESTRICT orders,
                     OC_GLOBAL float *OC_RESTRICT series, OC_GLOBAL oc_gpu_batch *batch) {
    if (!oc_are_fresh(orders, batch))
        return;
    OC_GLOBAL const float *knots = ORDERS_OF(float);
    const uint32_t run = 1U << knot_log, half_run = run / 2;
    for (uint32_t n = oc_own_item(); n < count; n += oc_group_count() * THREADS) {
        const uint32_t knot =
            min((max(n, half_run) - half_run) >> knot_log, (count >> knot_log) - 2);
        const float share = ((float)(int32_t)(n - knot * run - half_run) + 0.5f) / (float)run;
        series[n] = series[n] - knots[knot] - share * (knots[knot + 1] - knots[knot]);
    }
    oc_sign(batch);
}

/* Of a padded series' spectrum, every `stride`th bin is that of a shorter transform. */
OC_KERNEL(THREADS, 1)
oc_take_bins(uint32_t count, uint32_t stride, OC_GLOBAL const float2 *OC_RESTRICT padded,
             OC_GLOBAL float2 *OC_RESTRICT spectrum, OC_GLOBAL oc_gpu_batch *batch) {
    for (uint32_t bin = oc_own_item(); bin < count; bin += oc_group_count() * THREADS)
        spectrum[bin] = padded[bin * stride];
    oc_sign(batch);
}

/* Each group writes the least mean power among its blocks of bins. */
OC_KERNEL(THREADS, 1)
oc_find_quiet_blocks(uint32_t block_count, OC_GLOBAL const float2 *OC_RESTRICT spectrum,
                     OC_GLOBAL float *OC_RESTRICT results, uint32_t first_result,
                     OC_GLOBAL oc_gpu_batch *batch) {
    OC_SHARED float scratch[THREADS];
    const uint32_t block = min(oc_own_item(), block_count - 1);
    float sum = 0;
    for (uint32_t bin = 0; bin < OC_QUIET_BLOCK_BINS; bin++)
        sum += oc_norm(spectrum[block * OC_QUIET_BLOCK_BINS + bin]);
    const float least = -oc_group_reduce(-sum, true, THREADS, scratch);
    if (oc_thread() == 0)
        results[first_result + oc_group()] = least / OC_QUIET_BLOCK_BINS;
    oc_sign(batch);
}

/* A bin is zapped if it has noise to be filled with. */
OC_INLINE bool oc_is_zapped(OC_GLOBAL const float2 *zap_noise, uint32_t bin) {
    return zap_noise && (zap_noise[bin].x != 0 || zap_noise[bin].y != 0);
}

/* One group a knot. Powers have the order of their bits, so the median is found one bit at a time.
 * A zapped bin gets bits beyond those of any power. */
OC_KERNEL(THREADS, 1)
oc_measure_knots(float clip_in_medians, OC_GLOBAL const uint32_t *OC_RESTRICT orders,
                 OC_GLOBAL const float2 *OC_RESTRICT spectrum,
                 OC_GLOBAL const float2 *OC_RESTRICT zap_noise, OC_GLOBAL float2 *counts_and_sums,
                 OC_GLOBAL oc_gpu_batch *batch) {
    OC_SHARED float scratch[THREADS];
    OC_SHARED uint32_t powers[OC_MOST_WINDOW_BINS];
    const bool is_fresh = oc_are_fresh(orders, batch);
    OC_GLOBAL const oc_gpu_knot *knots = ORDERS_OF(oc_gpu_knot);
    const uint32_t zapped = 0xffffffffU, first = knots[oc_group()].first_window_bin,
                   width = is_fresh ? knots[oc_group()].window_bins : 0;
    uint32_t own_count = 0, median = 0;
    for (uint32_t k = oc_thread(); k < width; k += THREADS) {
        powers[k] = oc_is_zapped(zap_noise, first + k)
                        ? zapped
                        : oc_float_bits(oc_norm(spectrum[first + k]));
        own_count += powers[k] != zapped;
    }
    const float count = oc_group_sum((float)own_count, THREADS, scratch);
    OC_NO_UNROLL
    for (uint32_t bit = 1U << 30; bit > 0; bit /= 2) {
        uint32_t below_count = 0;
        for (uint32_t k = oc_thread(); k < width; k += THREADS)
            below_count += powers[k] < (median | bit);
        median |= 2 * oc_group_sum((float)below_count, THREADS, scratch) <= count ? bit : 0;
    }
    const float clip = clip_in_medians * oc_float_of_bits(median);
    float own_sum = 0;
    for (uint32_t k = oc_thread(); k < width; k += THREADS) {
        const float power = oc_float_of_bits(powers[k]);
        own_sum += powers[k] == zapped ? 0 : power < clip ? power : clip;
    }
    const float sum = oc_group_sum(own_sum, THREADS, scratch);
    if (oc_thread() == 0)
        counts_and_sums[oc_group()] = make_float2(count, sum);
    if (is_fresh)
        oc_sign(batch);
}

/* One group a knot, for the bins up to the next. */
OC_KERNEL(THREADS, 1)
oc_apply_gains(OC_GLOBAL const uint32_t *OC_RESTRICT orders, OC_GLOBAL float2 *spectrum,
               OC_GLOBAL oc_gpu_batch *batch) {
    if (!oc_are_fresh(orders, batch))
        return;
    OC_GLOBAL const oc_gpu_knot *knots = ORDERS_OF(oc_gpu_knot);
    const bool is_last = oc_group() + 1 == oc_group_count();
    const oc_gpu_knot from = knots[oc_group()], to = knots[oc_group() + !is_last];
    const uint32_t end = to.bin + is_last;
    const float slope = (to.gain - from.gain) / (float)(end - from.bin);
    for (uint32_t bin = (oc_group() ? from.bin : 0) + oc_thread(); bin < end; bin += THREADS) {
        const float gain = bin < from.bin ? 0 : from.gain + slope * (float)(bin - from.bin);
        spectrum[bin] = make_float2(spectrum[bin].x * gain, spectrum[bin].y * gain);
    }
    oc_sign(batch);
}

OC_KERNEL(THREADS, 1)
oc_fill_zapped_bins(uint32_t count, float sigma, OC_GLOBAL const float2 *OC_RESTRICT zap_noise,
                    OC_GLOBAL float2 *OC_RESTRICT spectrum, OC_GLOBAL oc_gpu_batch *batch) {
    for (uint32_t bin = oc_own_item(); bin < count; bin += oc_group_count() * THREADS)
        if (oc_is_zapped(zap_noise, bin))
            spectrum[bin] = make_float2(sigma * zap_noise[bin].x, sigma * zap_noise[bin].y);
    oc_sign(batch);
}

/* Clears the samples whose bit in the orders is 0, if there are any. Each group writes how
 * many of its samples are not 0, and the sums of their second and fourth powers. */
OC_KERNEL(THREADS, 1)
oc_mask_and_total(uint32_t count, OC_GLOBAL const uint32_t *OC_RESTRICT orders,
                  OC_GLOBAL float *OC_RESTRICT series, OC_GLOBAL float *OC_RESTRICT moments,
                  OC_GLOBAL oc_gpu_batch *batch) {
    OC_SHARED float scratch[THREADS];
    float own[3] = {0, 0, 0};
    for (uint32_t n = oc_own_item(); n < count; n += oc_group_count() * THREADS) {
        if (orders && !(ORDERS_OF(uint8_t)[n / 8] >> n % 8 & 1))
            series[n] = 0;
        const float square = series[n] * series[n];
        own[0] += square > 0 ? 1.0f : 0.0f;
        own[1] += square;
        own[2] += square * square;
    }
    OC_UNROLL
    for (int moment = 0; moment < 3; moment++) {
        const float sum = oc_group_sum(own[moment], THREADS, scratch);
        if (oc_thread() == 0)
            moments[3 * oc_group() + moment] = sum;
    }
    if (!orders || oc_are_fresh(orders, batch))
        oc_sign(batch);
}
