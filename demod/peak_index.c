#include "demod/peak_index.h"

#include "wrappers/memory.h"

#include <stdlib.h>

static uint64_t key_of(uint32_t level, uint32_t bin) {
    return (uint64_t)level << 32 | bin;
}

static uint64_t key_at(const oc_finding *finding) {
    return key_of(finding->level, finding->peak.bin);
}

static int by_key_then_best(const void *first, const void *second) {
    const oc_finding *a = first, *b = second;
    if (key_at(a) != key_at(b))
        return key_at(a) < key_at(b) ? -1 : 1;
    return oc_peak_is_better(b->peak, a->peak) - oc_peak_is_better(a->peak, b->peak);
}

oc_status oc_index_findings(oc_findings findings, oc_peak_index *index) {
    *index = (oc_peak_index){.count = findings.count + findings.rival_count};
    OC_NEW(index->items, index->count + 1);
    for (uint32_t place = 0; place < index->count; place++) {
        const oc_finding finding = index->items[place] = findings.items[place];
        const bool is_rival = place >= findings.count;
        (is_rival ? index->rival_counts : index->peak_counts)[finding.level]++;
        (is_rival ? index->least_rival_sums : index->least_sums)[finding.level] = finding.peak.sum;
    }
    qsort(index->items, index->count, sizeof *index->items, by_key_then_best);
    return OC_OK;
}

const oc_finding *oc_indexed_peak(const oc_peak_index *index, uint32_t level, uint32_t bin) {
    const uint64_t key = key_of(level, bin);
    uint32_t low = 0, high = index->count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (key_at(&index->items[middle]) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < index->count && key_at(&index->items[low]) == key ? &index->items[low] : NULL;
}

uint32_t oc_count_rivals(const oc_peak_index *index, const oc_finding *peak) {
    const oc_finding *end = index->items + index->count;
    uint32_t count = 0;
    while (count < OC_MOST_RIVALS && peak + count + 1 < end &&
           key_at(peak + count + 1) == key_at(peak))
        count++;
    return count;
}
