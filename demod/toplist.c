#include "demod/toplist.h"

#include "wrappers/memory.h"

#include <stdlib.h>

bool oc_peak_is_better(oc_peak a, oc_peak b) {
    if (a.sum != b.sum)
        return a.sum > b.sum;
    if (a.template_id != b.template_id)
        return a.template_id < b.template_id;
    return a.bin != b.bin ? a.bin < b.bin : a.highest_bin < b.highest_bin;
}

void oc_toplist_free(oc_toplist *list) {
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        free(list->peaks[level]);
        free(list->places[level]);
        free(list->cells[level]);
    }
    *list = (oc_toplist){0};
}

static oc_status allocate(oc_toplist *list, uint32_t length) {
    oc_toplist_free(list);
    while (1U << list->cell_log < 2 * length)
        list->cell_log++;
    for (uint32_t level = 0; level < OC_LEVELS && length > 0; level++) {
        OC_NEW(list->peaks[level], length);
        OC_NEW(list->places[level], (size_t)1 << list->cell_log);
        OC_NEW(list->cells[level], length);
    }
    list->length = length;
    return OC_OK;
}

oc_status oc_toplist_reset(oc_toplist *list, uint32_t length) {
    if (list->length != length)
        return allocate(list, length);
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        while (list->count[level] > 0)
            list->places[level][list->cells[level][--list->count[level]]] = 0;
    return OC_OK;
}

static void put(oc_toplist *list, uint32_t level, uint32_t place, oc_peak peak, uint32_t cell) {
    list->peaks[level][place] = peak;
    list->cells[level][place] = cell;
    list->places[level][cell] = place + 1;
}

oc_status oc_toplist_copy(oc_toplist *to, const oc_toplist *from) {
    OC_TRY(oc_toplist_reset(to, from->length));
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        to->count[level] = from->count[level];
        for (uint32_t place = 0; place < from->count[level]; place++)
            put(to, level, place, from->peaks[level][place], from->cells[level][place]);
    }
    return OC_OK;
}

static uint32_t next_cell(const oc_toplist *list, uint32_t cell) {
    return (cell + 1) & ((1U << list->cell_log) - 1);
}

/* The cell that holds the bin, or else the empty one that would. */
static uint32_t cell_of(const oc_toplist *list, uint32_t level, uint32_t bin) {
    const uint32_t *places = list->places[level];
    uint32_t cell = bin * 2654435769U >> (32 - list->cell_log);
    while (places[cell] && list->peaks[level][places[cell] - 1].bin != bin)
        cell = next_cell(list, cell);
    return cell;
}

const oc_peak *oc_toplist_find(const oc_toplist *list, uint32_t level, uint32_t bin) {
    const uint32_t place = list->length ? list->places[level][cell_of(list, level, bin)] : 0;
    return place ? &list->peaks[level][place - 1] : NULL;
}

/* The cells that follow are entered afresh, so that no search stops short at the gap. */
static void empty_cell(oc_toplist *list, uint32_t level, uint32_t cell) {
    uint32_t *places = list->places[level];
    places[cell] = 0;
    for (cell = next_cell(list, cell); places[cell]; cell = next_cell(list, cell)) {
        const uint32_t place = places[cell] - 1;
        const oc_peak peak = list->peaks[level][place];
        places[cell] = 0;
        put(list, level, place, peak, cell_of(list, level, peak.bin));
    }
}

/* Puts a peak into the heap, whose `place` is vacant. */
static void settle(oc_toplist *list, uint32_t level, uint32_t place, oc_peak peak, uint32_t cell) {
    const oc_peak *peaks = list->peaks[level];
    for (;;) {
        uint32_t other = 2 * place + 1;
        other +=
            other + 1 < list->count[level] && oc_peak_is_better(peaks[other], peaks[other + 1]);
        if (place > 0 && oc_peak_is_better(peaks[(place - 1) / 2], peak))
            other = (place - 1) / 2;
        else if (other >= list->count[level] || !oc_peak_is_better(peak, peaks[other]))
            break;
        put(list, level, place, peaks[other], list->cells[level][other]);
        place = other;
    }
    put(list, level, place, peak, cell);
}

void oc_toplist_add(oc_toplist *list, uint32_t level, oc_peak peak) {
    const bool is_full = list->count[level] == list->length;
    if (is_full && !oc_peak_is_better(peak, list->peaks[level][0]))
        return;
    const uint32_t cell = cell_of(list, level, peak.bin), held = list->places[level][cell];
    if (held) {
        if (oc_peak_is_better(peak, list->peaks[level][held - 1]))
            settle(list, level, held - 1, peak, cell);
    } else if (is_full) {
        empty_cell(list, level, list->cells[level][0]);
        settle(list, level, 0, peak, cell_of(list, level, peak.bin));
    } else {
        settle(list, level, list->count[level]++, peak, cell);
    }
}

void oc_toplist_merge(oc_toplist *list, const oc_toplist *other) {
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        for (uint32_t place = 0; place < other->count[level]; place++)
            oc_toplist_add(list, level, other->peaks[level][place]);
}

oc_thresholds oc_toplist_raise(const oc_toplist *list, oc_thresholds thresholds) {
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        if (list->length > 0 && list->count[level] == list->length)
            thresholds.sum[level] = fmaxf(thresholds.sum[level], list->peaks[level][0].sum);
    return thresholds;
}
