#include "demod/candidates.h"

#include "demod/significance.h"

#include <stdlib.h>

uint32_t oc_level_of(double harmonics) {
    uint32_t level = 0;
    while (level < OC_LEVELS && harmonics != 1U << level)
        level++;
    return level;
}

static int descending(double a, double b) {
    return (a < b) - (a > b);
}

static int best_first(const void *first, const void *second) {
    const oc_candidate *a = first, *b = second;
    if (a->significance != b->significance)
        return descending(a->significance, b->significance);
    if (a->power != b->power)
        return descending(a->power, b->power);
    if (a->frequency_hz != b->frequency_hz)
        return descending(a->frequency_hz, b->frequency_hz);
    return descending(b->harmonics, a->harmonics);
}

static bool has_frequency(const oc_candidates *candidates, double frequency_hz) {
    for (uint32_t row = 0; row < candidates->count; row++)
        if (candidates->rows[row].frequency_hz == frequency_hz)
            return true;
    return false;
}

void oc_rank_candidates(const oc_toplist *toplist, const oc_sizes *sizes, const oc_orbit *orbits,
                        oc_candidates *candidates) {
    oc_candidate all[OC_LEVELS * OC_TOPLIST_LENGTH];
    size_t count = 0;
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        const uint32_t harmonics = 1U << level;
        for (uint32_t place = 0; place < toplist->count[level]; place++) {
            const oc_peak peak = toplist->peaks[level][place];
            all[count++] = (oc_candidate){
                .frequency_hz = oc_bin_frequency_hz(sizes, peak.bin),
                .orbit = orbits[peak.template_id],
                .power = peak.sum / sqrt(harmonics),
                .significance = oc_significance(harmonics, peak.sum),
                .harmonics = harmonics,
            };
        }
    }
    qsort(all, count, sizeof *all, best_first);
    candidates->count = 0;
    for (size_t place = 0; place < count && candidates->count < OC_MAX_CANDIDATES; place++)
        if (!has_frequency(candidates, all[place].frequency_hz))
            candidates->rows[candidates->count++] = all[place];
}
