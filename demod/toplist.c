#include "demod/toplist.h"

static bool is_better(oc_peak a, oc_peak b) {
    if (a.sum != b.sum)
        return a.sum > b.sum;
    return a.template_id != b.template_id ? a.template_id < b.template_id : a.bin < b.bin;
}

void oc_toplist_add(oc_toplist *list, uint32_t level, oc_peak peak) {
    oc_peak *peaks = list->peaks[level];
    const uint32_t count = list->count[level];
    if (count == OC_TOPLIST_LENGTH && !is_better(peak, peaks[count - 1]))
        return;

    /* The place that the peak may take over: its bin's entry, or else a new or the last one. */
    uint32_t place = 0;
    while (place < count && peaks[place].bin != peak.bin)
        place++;
    if (place < count && !is_better(peak, peaks[place]))
        return;
    if (place == OC_TOPLIST_LENGTH)
        place--;
    else if (place == count)
        list->count[level]++;

    for (; place > 0 && is_better(peak, peaks[place - 1]); place--)
        peaks[place] = peaks[place - 1];
    peaks[place] = peak;
}

void oc_toplist_merge(oc_toplist *list, const oc_toplist *other) {
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        for (uint32_t place = 0; place < other->count[level]; place++)
            oc_toplist_add(list, level, other->peaks[level][place]);
}

oc_thresholds oc_toplist_raise(const oc_toplist *list, oc_thresholds thresholds) {
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        if (list->count[level] == OC_TOPLIST_LENGTH)
            thresholds.sum[level] =
                fmaxf(thresholds.sum[level], list->peaks[level][OC_TOPLIST_LENGTH - 1].sum);
    return thresholds;
}
