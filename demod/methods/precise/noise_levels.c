#include "demod/methods/precise/noise_levels.h"

#include "demod/integers.h"
#include "demod/resampling/float_map.h"
#include "demod/selection.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>

enum { FIRST_KNOT_BIN = 4, EDGE_KNOTS = 2, STEEPEST_INDEX = 4 };

typedef struct {
    oc_flattening request;
    oc_knot *knots;
    uint32_t knot_count, most_window_bins;
    bool is_flat;   /* after the first pass */
    float *windows; /* one for each thread */
} leveller;

static uint32_t reach_at(const leveller *work, uint32_t bin) {
    return oc_min_u32(work->request.box_bins / 2, bin / 2);
}

static oc_knot knot_at(const leveller *work, uint32_t bin) {
    const uint32_t reach = reach_at(work, bin), first = bin - reach;
    return (oc_knot){bin, {first, oc_min_u32(2 * reach + 1, work->request.bin_count - 1 - first)}};
}

/* Returns their count, and sets their bins unless `knots` is NULL. */
static uint32_t place_knots(const leveller *work, oc_knot *knots) {
    const uint32_t last = work->request.bin_count - 2;
    for (uint32_t count = 0, bin = FIRST_KNOT_BIN;;
         bin += oc_min_u32(reach_at(work, bin), bin / 4)) {
        if (knots)
            knots[count] = knot_at(work, oc_min_u32(bin, last));
        count++;
        if (bin >= last)
            return count;
    }
}

static uint32_t gather_powers(const leveller *work, oc_bin_range bins, bool with_zapped,
                              float *powers) {
    uint32_t count = 0;
    for (uint32_t bin = bins.first; bin < bins.first + bins.count; bin++) {
        const oc_complex value = work->request.spectrum[bin];
        powers[count] = value.re * value.re + value.im * value.im;
        count += with_zapped | !work->request.is_zapped[bin];
    }
    return count;
}

static void measure_knot(void *context, unsigned thread, uint32_t index) {
    const leveller *work = context;
    const oc_bin_range window = work->knots[index].window;
    float *powers = work->windows + (size_t)thread * work->most_window_bins;
    uint32_t count = gather_powers(work, window, false, powers);
    if (4 * count < window.count && !work->request.is_strict)
        count = gather_powers(work, window, true, powers);
    work->knots[index].count = count;
    if (count == 0)
        return;

    const float clip = oc_clip_in_medians() * oc_select(powers, count, count / 2);
    double sum = 0;
    for (uint32_t k = 0; k < count; k++)
        sum += oc_lesser(powers[k], clip);
    work->knots[index].clipped_sum = sum;
}

/* Whether a knot's level is higher than chance and red noise could make it, next to another's. */
static bool is_far_above(oc_knot high, oc_knot low) {
    const double steepest = pow(fmax(1, (double)low.bin / high.bin), STEEPEST_INDEX);
    return high.level > low.level * steepest * exp(5 * sqrt(1.0 / low.count + 1.0 / high.count));
}

/* Red noise is at its highest just above the edge of a high-pass filter, where no window reads it
 * right. So a knot there takes the most that red noise could be, judging by the knots above. */
static double level_at_high_pass(const leveller *work, uint32_t index) {
    const oc_knot *own = work->knots + index, *lowest = own - oc_min_u32(index, EDGE_KNOTS + 1);
    if (work->is_flat || own->bin >= work->request.box_bins)
        return 0;
    double level = 0;
    bool is_at_edge = false;
    for (const oc_knot *high = own;
         high <= own + EDGE_KNOTS && high < work->knots + work->knot_count; high++) {
        level = fmax(level, high->level * pow((double)high->bin / own->bin, STEEPEST_INDEX));
        for (const oc_knot *low = lowest; low <= own && low < high; low++)
            is_at_edge |= low->count > 0 && is_far_above(*high, *low);
    }
    return is_at_edge ? level : 0;
}

/* A window that lies mostly in a filter's stop band reads far too low for the bins that do not. So
 * a knot takes a neighbour's level if that is far higher. */
static double level_beside_edges(const leveller *work, uint32_t index) {
    const oc_knot own = work->knots[index];
    double level = fmax(own.level, work->request.least_level);
    for (uint32_t near = oc_max_u32(index, EDGE_KNOTS) - EDGE_KNOTS;
         near <= index + EDGE_KNOTS && near < work->knot_count; near++) {
        const oc_knot other = work->knots[near];
        if (other.level > level && is_far_above(other, own))
            level = fmax(level, fmin(other.level, work->request.usual_level));
    }
    return level;
}

static void set_gains(const leveller *work, double margin_bins) {
    const bool is_strict = work->request.is_strict;
    for (uint32_t index = 0; index < work->knot_count; index++) {
        oc_knot *own = &work->knots[index];
        own->gain = 0;
        if (own->count == 0)
            continue;
        const double safe_level =
            is_strict ? fmax(level_beside_edges(work, index), level_at_high_pass(work, index))
                      : own->level;
        const double level = safe_level * oc_level_margin(margin_bins, own->count, is_strict);
        own->gain = level > 0 ? (float)(1 / sqrt(level)) : 0;
    }
}

static void apply_gains(const leveller *work) {
    for (uint32_t bin = 0; bin < FIRST_KNOT_BIN; bin++)
        work->request.spectrum[bin] = (oc_complex){0, 0};
    for (const oc_knot *from = work->knots; from < work->knots + work->knot_count; from++) {
        const oc_knot to =
            from + 1 < work->knots + work->knot_count ? from[1] : (oc_knot){from->bin + 1};
        const float slope = (to.gain - from->gain) / (float)(to.bin - from->bin);
        for (uint32_t bin = from->bin; bin < to.bin; bin++) {
            const float gain = from->gain + slope * (float)(bin - from->bin);
            work->request.spectrum[bin].re *= gain;
            work->request.spectrum[bin].im *= gain;
        }
    }
}

static oc_status divide_by_levels(leveller *work, double margin_bins, unsigned thread_count) {
    const oc_remote_spectrum *remote = work->request.remote;
    if (remote)
        OC_TRY(remote->measure(remote->context, work->knots, work->knot_count));
    else
        oc_parallel_for(thread_count, work->knot_count, measure_knot, work);
    for (oc_knot *knot = work->knots; knot < work->knots + work->knot_count; knot++)
        knot->level = knot->count ? knot->clipped_sum / knot->count / -expm1(-oc_clip_in_means) : 0;
    set_gains(work, margin_bins);
    if (remote)
        return remote->apply(remote->context, work->knots, work->knot_count);
    apply_gains(work);
    return OC_OK;
}

static oc_status flatten(leveller *work, unsigned thread_count) {
    work->knot_count = place_knots(work, NULL);
    OC_NEW(work->knots, work->knot_count);
    OC_NEW(work->windows, (size_t)thread_count * work->most_window_bins);
    place_knots(work, work->knots);
    OC_TRY(divide_by_levels(work, oc_first_margin_bins, thread_count));

    /* A window that is wide for its frequency reads high on red noise, but not once it is flat. */
    while (work->knots[work->knot_count - 1].bin > OC_SECOND_PASS_BOXES * work->request.box_bins)
        work->knot_count--;
    work->request.least_level = 0.01;
    work->request.usual_level = 1;
    work->is_flat = true;
    return divide_by_levels(work, oc_second_margin_bins, thread_count);
}

oc_status oc_flatten_spectrum(oc_flattening request, unsigned thread_count) {
    leveller work = {request, .most_window_bins = request.box_bins + 1};
    const oc_status status = flatten(&work, thread_count);
    free(work.knots);
    free(work.windows);
    return status;
}
