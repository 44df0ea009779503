#include "kernels/cpu/runs.h"

#include "demod/integers.h"
#include "demod/resampling/fixed_map_setup.h"

/* The shift is monotonic between two knots, and at `last` it is no longer what it was at `same`. */
static uint32_t first_change(oc_knot_pair delays, uint32_t knot_log, uint32_t same, uint32_t last) {
    const int32_t shift = oc_shift_between(delays, knot_log, same);
    while (same + 1 < last) {
        const uint32_t middle = (same + last) / 2;
        if (oc_shift_between(delays, knot_log, middle) == shift)
            same = middle;
        else
            last = middle;
    }
    return last;
}

void oc_find_fixed_runs(oc_fixed_map map, oc_resampling *resampling) {
    const uint32_t length = oc_fixed_map_length(map), knot_samples = 1U << map.knot_log;
    oc_run *open = resampling->runs;
    open->shift = 0;
    oc_knot_pair delays = {0, oc_knot_delay(map, 0)};
    for (uint32_t first = 0; first < length; first += knot_samples) {
        delays = (oc_knot_pair){delays.after, oc_knot_delay(map, first / knot_samples + 1)};
        const uint32_t last = oc_min_u32(knot_samples, length - 1 - first);
        for (uint32_t offset = 0; oc_shift_between(delays, map.knot_log, last) != open->shift;) {
            offset = first_change(delays, map.knot_log, offset, last);
            open->end = first + offset;
            (++open)->shift = oc_shift_between(delays, map.knot_log, offset);
        }
    }
    open->end = resampling->length = length;
    resampling->run_count = (uint32_t)(open - resampling->runs) + 1;
}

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
    enum { RUNS_AHEAD = 16 }; /* each of those samples comes from main memory */
    double sum = resampling->series_sum;
    int64_t start = 0, next_source = 0;
    for (uint32_t index = 0; index < resampling->run_count; index++) {
        const oc_run run = resampling->runs[index];
        const oc_run later =
            resampling->runs[oc_min_u32(index + RUNS_AHEAD, resampling->run_count - 1)];
        __builtin_prefetch(resampling->series + later.end + later.shift);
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
                           uint32_t count, const void *series, size_t sample_bytes, void *values) {
    const uint32_t end = first + count;
    char *to = values;
    uint32_t next = first;
    for (; run < resampling->run_count; run++) {
        const oc_run current = resampling->runs[run];
        const uint32_t stop = oc_max_u32(next, oc_min_u32(current.end, end));
        if (stop > next)
            memcpy(to + (next - first) * sample_bytes,
                   (const char *)series + (next + (uint32_t)current.shift) * sample_bytes,
                   (stop - next) * sample_bytes);
        next = stop;
        if (current.end > end)
            break;
    }
    memset(to + (next - first) * sample_bytes, 0, (end - next) * sample_bytes);
    return run;
}
