#include "kernels/cpu/peaks.h"

#include "demod/integers.h"
#include "kernels/device/screen.h"

enum {
    SLICE_BINS = 4096,         /* which levels count is decided for this many highest bins */
    RESCALE_SURVIVORS = 30000, /* these cost about as much as quantising again */
};

typedef struct {
    oc_cpu_spectrum *spectrum;
    oc_band band;
    oc_thresholds thresholds;
    uint32_t template_id;
    oc_toplist *toplist;
    oc_witness *witness;
    uint32_t survivors_at_this_scale;
    /* The harmonics of the last survivor, many of which its neighbour shares. */
    uint32_t bins[OC_SHORT_HARMONICS];
    float powers[OC_SHORT_HARMONICS];

    oc_sum_function *visit; /* if set, it takes the sums in the toplist's place */
    void *context;
    uint32_t most_survivors;
    bool is_stopped;
} peak_search;

float oc_cpu_sum(const oc_cpu_spectrum *spectrum, uint32_t level, uint32_t highest_bin) {
    float sum = 0;
    for (uint32_t k = 1; k <= 1U << level; k++)
        sum += oc_cpu_spectrum_power(spectrum, oc_bin_of_harmonic(highest_bin, k, level));
    return sum;
}

static void offer(peak_search *search, uint32_t level, oc_peak peak) {
    if (!search->visit)
        oc_toplist_add(search->toplist, level, peak);
    else if (!search->is_stopped)
        search->is_stopped = !search->visit(search->context, level, peak);
}

static void count_survivor(peak_search *search) {
    search->survivors_at_this_scale++;
    search->is_stopped |= search->visit && search->survivors_at_this_scale > search->most_survivors;
}

/* The least that the bytes of a sum above the threshold stand for. */
static float byte_threshold(const peak_search *search, float threshold, uint32_t level) {
    return threshold - search->spectrum->byte_shortfall * (float)(1U << level);
}

static void confirm(peak_search *search, uint32_t highest_bin) {
    for (uint32_t index = 0; index < OC_SHORT_HARMONICS; index++) {
        const uint32_t bin = oc_harmonic_bin(highest_bin, index + 1);
        if (bin != search->bins[index])
            search->powers[index] = oc_cpu_spectrum_power(search->spectrum, bin);
        search->bins[index] = bin;
    }
    OC_UNROLL
    for (uint32_t level = 0; level < OC_SHORT_LEVELS; level++) {
        if (!oc_sum_counts(search->band, highest_bin, level))
            continue;
        const oc_peak peak = oc_make_peak(oc_harmonic_sum(search->powers, level),
                                          search->template_id, level, highest_bin);
        if (peak.sum > search->thresholds.sum[level])
            offer(search, level, peak);
        if (search->witness && level == OC_SHORT_LEVELS - 1)
            oc_witness_offer(search->witness, peak.sum, peak.bin);
    }
    count_survivor(search);
}

/* What a sum must exceed to matter, for highest bins from `first` up to `end`. */
static oc_thresholds live_thresholds(peak_search *search, uint32_t first, uint32_t end) {
    search->thresholds = oc_toplist_raise(search->toplist, search->thresholds);
    oc_thresholds live = search->thresholds;
    if (search->witness && search->witness->sum < live.sum[OC_SHORT_LEVELS - 1])
        live.sum[OC_SHORT_LEVELS - 1] = search->witness->sum;
    for (uint32_t level = 0; level < OC_SHORT_LEVELS; level++)
        if (!oc_level_is_live(search->band, first, end - 1, level))
            live.sum[level] = INFINITY;
    return live;
}

/* Data that is not whitened starts with thresholds far from its powers, and they rise quickly. */
static void keep_scale_useful(peak_search *search, oc_thresholds live) {
    if (search->visit || search->survivors_at_this_scale < RESCALE_SURVIVORS)
        return;
    const float wanted = oc_screen_scale(live), scale = search->spectrum->scale;
    if (wanted > 2 * scale || scale > 1.25f * wanted) {
        oc_cpu_spectrum_rescale(search->spectrum, wanted);
        search->survivors_at_this_scale = 0;
    }
}

/* Returns the first block from `first` that has survivors, or one from `end` on. */
static uint32_t next_survivors(peak_search *search, uint32_t first, uint32_t end,
                               uint32_t *survivors) {
    const oc_cpu_spectrum *spectrum = search->spectrum;
    const oc_thresholds live = live_thresholds(search, first, end);
    keep_scale_useful(search, live);
    uint8_t ceilings[OC_SHORT_LEVELS];
    for (uint32_t level = 0; level < OC_SHORT_LEVELS; level++) {
        const uint32_t cut =
            oc_screen_cut(byte_threshold(search, live.sum[level], level), spectrum->scale, level);
        if (cut == 0) {
            *survivors = UINT32_MAX;
            return first;
        }
        ceilings[level] = isinf(live.sum[level]) ? OC_SCREEN_TOP : (uint8_t)(cut - 1);
    }
    const oc_cpu_kernels *kernels = spectrum->transform->kernels;
    return oc_cpu_spectrum_pool_log(spectrum)
               ? 2 * kernels->screen_pooled(spectrum->bytes, first / 2, oc_divide_up(end, 2),
                                            ceilings, survivors)
               : kernels->screen(spectrum->bytes, first, end, ceilings, survivors);
}

static void search_slice(peak_search *search, uint32_t first, uint32_t end) {
    const uint32_t pool = 1U << oc_cpu_spectrum_pool_log(search->spectrum);
    for (uint32_t block = first; block < end && !search->is_stopped;
         block += pool * OC_SCREEN_BLOCK) {
        uint32_t survivors = 0;
        block = next_survivors(search, block, end, &survivors);
        for (; survivors; survivors &= survivors - 1) {
            const uint32_t lowest = block + pool * (uint32_t)__builtin_ctz(survivors);
            for (uint32_t bin = lowest; bin < oc_min_u32(lowest + pool, end); bin++)
                confirm(search, bin);
        }
    }
}

/* A slice also ends where a level starts to count, so that sums which do not count never survive
 * in bulk. */
static uint32_t slice_end(oc_band band, uint32_t first) {
    uint32_t end = oc_min_u32(first + SLICE_BINS, band.harmonic_end);
    for (uint32_t level = 0; level < OC_SHORT_LEVELS; level++) {
        const uint32_t start = (band.first_bin - 1) << level;
        const uint32_t start_block = start - start % (2 * OC_SCREEN_BLOCK); /* if pooled too */
        if (start_block > first)
            end = oc_min_u32(end, start_block);
    }
    return end;
}

static void confirm_long_sums(peak_search *search, uint32_t highest_bin) {
    if (highest_bin >= search->band.long_sum_end)
        return;
    float sums[2] = {0, 0};
    for (uint32_t k = 1; k <= OC_MOST_HARMONICS; k++) {
        const float power =
            oc_cpu_spectrum_power(search->spectrum, oc_long_harmonic_bin(highest_bin, k));
        sums[0] += k % 2 == 0 ? power : 0;
        sums[1] += power;
    }
    for (uint32_t level = OC_SHORT_LEVELS; level < OC_LEVELS; level++) {
        const float sum = sums[level - OC_SHORT_LEVELS];
        if (sum > search->thresholds.sum[level] && oc_sum_counts(search->band, highest_bin, level))
            offer(search, level, oc_make_peak(sum, search->template_id, level, highest_bin));
    }
    count_survivor(search);
}

static void search_long_sums(peak_search *search) {
    const oc_cpu_spectrum *spectrum = search->spectrum;
    const uint32_t end = search->band.long_sum_end;
    for (uint32_t block = 0; block < end && !search->is_stopped; block += OC_LONG_SCREEN_BLOCK) {
        search->thresholds = oc_toplist_raise(search->toplist, search->thresholds);
        uint32_t cuts[2];
        for (uint32_t level = OC_SHORT_LEVELS; level < OC_LEVELS; level++)
            cuts[level - OC_SHORT_LEVELS] =
                oc_long_screen_cut(byte_threshold(search, search->thresholds.sum[level], level),
                                   spectrum->scale, level);
        uint64_t survivors = 0;
        block = spectrum->transform->kernels->screen_long_sums(spectrum->bytes, block, end, cuts,
                                                               &survivors);
        for (; survivors; survivors &= survivors - 1)
            confirm_long_sums(search, block + (uint32_t)__builtin_ctzll(survivors));
    }
}

static void search_all(peak_search *search) {
    const oc_band band = search->band;
    memset(search->bins, 0xff, sizeof search->bins);
    for (uint32_t first = 0; first < band.harmonic_end; first = slice_end(band, first))
        search_slice(search, first, slice_end(band, first));
    search_long_sums(search);
}

void oc_cpu_find_peaks(oc_cpu_spectrum *spectrum, oc_thresholds thresholds, uint32_t template_id,
                       oc_toplist *toplist, oc_witness *witness) {
    if (witness)
        *witness = (oc_witness){0, 0};
    search_all(&(peak_search){spectrum, spectrum->transform->sizes.band, thresholds, template_id,
                              toplist, witness});
}

bool oc_cpu_visit_sums(oc_cpu_spectrum *spectrum, oc_thresholds thresholds, uint32_t most_survivors,
                       oc_sum_function *visit, void *context) {
    peak_search search = {spectrum,
                          spectrum->transform->sizes.band,
                          thresholds,
                          .toplist = &(oc_toplist){0},
                          .visit = visit,
                          .context = context,
                          .most_survivors = most_survivors};
    search_all(&search);
    return !search.is_stopped;
}
