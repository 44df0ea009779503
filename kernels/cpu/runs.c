#include "kernels/cpu/runs.h"

#include "demod/sizes.h"

/* Negative when `to` is before `from`. */
static double range_sum(const float *series, int64_t from, int64_t to) {
    double sum = 0;
    for (int64_t n = from; n < to; n++)
        sum += series[n];
    for (int64_t n = to; n < from; n++)
        sum -= series[n];
    return sum;
}

/* The runs copy the whole series but for the few samples skipped or repeated between them. */
float oc_resampled_mean(const oc_resampling *resampling) {
    if (resampling->length == 0)
        return 0;
    double sum = resampling->series_sum;
    int64_t start = 0, next_source = 0;
    for (uint32_t place = 0; place < resampling->run_count; place++) {
        const oc_run run = resampling->runs[place];
        sum -= range_sum(resampling->series, next_source, start + run.shift);
        start = run.end;
        next_source = start + run.shift;
    }
    sum -= range_sum(resampling->series, next_source, resampling->sample_count);
    return (float)(sum / resampling->length);
}

uint32_t oc_run_holding(const oc_resampling *resampling, uint32_t sample) {
    uint32_t low = 0, high = resampling->run_count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (resampling->runs[middle].end <= sample)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t oc_copy_resampled(const oc_resampling *resampling, uint32_t run, uint32_t first,
                           uint32_t count, float *samples) {
    const uint32_t end = first + count;
    const float mean = resampling->mean;
    uint32_t next = first;
    for (; run < resampling->run_count; run++) {
        const oc_run current = resampling->runs[run];
        for (const uint32_t stop = oc_min_u32(current.end, end); next < stop; next++)
            samples[next - first] = resampling->series[(int64_t)next + current.shift] - mean;
        if (current.end > end)
            break;
    }
    memset(samples + (next - first), 0, (end - next) * sizeof *samples);
    return run;
}
