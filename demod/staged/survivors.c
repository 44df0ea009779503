#include "demod/staged/survivors.h"

#include "demod/search/thresholds.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* Peaks are ranked within cells of this many bins of their highest harmonic. */
enum { CELL_BINS = 64, LEAST_BUDGET = 16 };

/* A level's survivors may be this many times as many as the sums of pure noise that pass, many of
 * which are only flanks of others. */
static const double budget_over_noise = 1;

static int by_cell_then_sum(const void *first, const void *second) {
    const oc_peak *a = &((const oc_survivor *)first)->peak,
                  *b = &((const oc_survivor *)second)->peak;
    if (a->highest_bin / CELL_BINS != b->highest_bin / CELL_BINS)
        return a->highest_bin < b->highest_bin ? -1 : 1;
    return oc_peak_is_better(*b, *a) - oc_peak_is_better(*a, *b);
}

static int by_rank_then_sum(const void *first, const void *second) {
    const oc_survivor *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return oc_peak_is_better(b->peak, a->peak) - oc_peak_is_better(a->peak, b->peak);
}

static bool is_flank(const oc_toplist *peaks, uint32_t level, const oc_peak *peak) {
    for (int side = -1; side <= 1; side += 2) {
        const oc_peak *other = oc_toplist_find(peaks, level, peak->bin + (uint32_t)side);
        if (other && other->template_id == peak->template_id && oc_peak_is_better(*other, *peak))
            return true;
    }
    return false;
}

static bool is_high_enough(const oc_staging *staging, uint32_t level, const oc_peak *peak) {
    const double spin_hz = oc_bin_frequency_hz(&staging->half_sizes, peak->bin);
    return peak->sum > oc_half_threshold_at(staging, level, spin_hz);
}

static uint32_t budget_of(const oc_staging *staging, uint32_t level, uint32_t template_count) {
    const oc_band band = staging->half_sizes.band;
    const double sum_count =
        fmin(oc_highest_end(band, level), ldexp(band.fundamental_end, (int)level));
    const double chance = oc_noise_probability(1U << level, staging->half_thresholds.sum[level]);
    return (uint32_t)fmin(INT32_MAX,
                          LEAST_BUDGET + budget_over_noise * chance * sum_count * template_count);
}

/* A bright pulsar or interference fills some cells with peaks, while a faint pulsar is usually
 * alone in its own. So every cell keeps its best, and the others share what the budget leaves. */
static uint32_t thin_out(oc_survivor *items, uint32_t count, uint32_t budget) {
    qsort(items, count, sizeof *items, by_cell_then_sum);
    uint32_t cell_count = 0;
    for (uint32_t index = 0; index < count; index++) {
        const bool shares_cell = index > 0 && items[index].peak.highest_bin / CELL_BINS ==
                                                  items[index - 1].peak.highest_bin / CELL_BINS;
        items[index].rank = shares_cell ? items[index - 1].rank + 1 : 0;
        cell_count += !shares_cell;
    }
    const uint32_t kept_count = cell_count + budget / 2 > budget ? cell_count + budget / 2 : budget;
    if (count <= kept_count)
        return count;
    qsort(items, count, sizeof *items, by_rank_then_sum);
    qsort(items, kept_count, sizeof *items, by_cell_then_sum);
    return kept_count;
}

static oc_status make_room(const oc_toplist *peaks, oc_survivors *survivors) {
    size_t peak_count = 0;
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        peak_count += peaks->count[level];
    *survivors = (oc_survivors){0};
    OC_NEW(survivors->items, peak_count);
    return OC_OK;
}

oc_status oc_list_survivors(const oc_toplist *finalists, oc_survivors *survivors) {
    OC_TRY(make_room(finalists, survivors));
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        oc_survivor *items = survivors->items + survivors->count;
        for (uint32_t index = 0; index < finalists->count[level]; index++)
            items[index] = (oc_survivor){finalists->peaks[level][index], level};
        qsort(items, finalists->count[level], sizeof *items, by_cell_then_sum);
        survivors->count += finalists->count[level];
    }
    return OC_OK;
}

oc_status oc_choose_survivors(const oc_staging *staging, const oc_toplist *peaks,
                              uint32_t template_count, oc_survivors *survivors) {
    OC_TRY(make_room(peaks, survivors));
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        oc_survivor *items = survivors->items + survivors->count;
        uint32_t count = 0;
        for (uint32_t index = 0; index < peaks->count[level]; index++)
            if (is_high_enough(staging, level, &peaks->peaks[level][index]) &&
                !is_flank(peaks, level, &peaks->peaks[level][index]))
                items[count++] = (oc_survivor){peaks->peaks[level][index], level};
        survivors->count += thin_out(items, count, budget_of(staging, level, template_count));
    }
    return OC_OK;
}
