#include "demod/findings.h"

#include "wrappers/memory.h"

#include <stdlib.h>

static int in_order(const void *first, const void *second) {
    const oc_finding *a = first, *b = second;
    if (a->level != b->level)
        return a->level < b->level ? -1 : 1;
    return oc_peak_is_better(b->peak, a->peak) - oc_peak_is_better(a->peak, b->peak);
}

static oc_status make_room(const oc_toplist *list, oc_findings *findings) {
    *findings = (oc_findings){0};
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        findings->count += list->count[level];
        findings->rival_count += oc_toplist_count_with_rivals(list, level) - list->count[level];
    }
    OC_NEW(findings->items, findings->count + findings->rival_count + 1);
    return OC_OK;
}

oc_status oc_list_findings(const oc_toplist *list, const oc_orbit *bank_orbits,
                           oc_findings *findings) {
    OC_TRY(make_room(list, findings));
    oc_finding *next = findings->items, *next_rival = next + findings->count;
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        for (uint32_t place = 0; place < list->count[level]; place++) {
            const oc_peak *peak = &list->peaks[level][place];
            *next++ = (oc_finding){level, *peak, bank_orbits[peak->template_id]};
            const oc_rivals rivals = oc_toplist_rivals(list, level, peak);
            for (const oc_peak *rival = rivals.peaks; rival < rivals.peaks + rivals.count; rival++)
                *next_rival++ = (oc_finding){level, *rival, bank_orbits[rival->template_id]};
        }
    }
    qsort(findings->items, findings->count, sizeof *next, in_order);
    qsort(next, findings->rival_count, sizeof *next, in_order);
    return OC_OK;
}

static oc_status join(const oc_findings *both, oc_toplist *list, oc_findings *joined) {
    /* While a peak is in the list, its template's number is replaced by its own place in `both`.
     * That keeps the order, since `both` is sorted. */
    for (uint32_t place = 0; place < both->count; place++) {
        oc_peak peak = both->items[place].peak;
        peak.template_id = place;
        oc_toplist_add(list, both->items[place].level, peak);
    }
    OC_TRY(make_room(list, joined));
    oc_finding *next = joined->items, *next_rival = next + joined->count;
    for (uint32_t place = 0; place < both->count; place++) {
        const oc_finding *finding = &both->items[place];
        const oc_peak *kept = oc_toplist_find(list, finding->level, finding->peak.bin);
        if (!kept)
            continue;
        if (kept->template_id == place)
            *next++ = *finding;
        const oc_rivals rivals = oc_toplist_rivals(list, finding->level, kept);
        for (uint32_t rival = 0; rival < rivals.count; rival++)
            if (rivals.peaks[rival].template_id == place)
                *next_rival++ = *finding;
    }
    return OC_OK;
}

oc_status oc_join_findings(oc_findings *findings, oc_findings other, uint32_t toplist_length) {
    const uint32_t other_count = other.count + other.rival_count;
    oc_findings both = {.count = findings->count + findings->rival_count + other_count};
    oc_findings joined = {0};
    OC_NEW(both.items, both.count + 1);
    for (uint32_t place = 0; place < both.count; place++)
        both.items[place] =
            place < other_count ? other.items[place] : findings->items[place - other_count];
    qsort(both.items, both.count, sizeof *both.items, in_order);
    oc_toplist list = {0};
    oc_status status = oc_toplist_reset(&list, toplist_length);
    if (status == OC_OK)
        status = join(&both, &list, &joined);
    oc_toplist_free(&list);
    free(both.items);
    OC_TRY(status);
    free(findings->items);
    *findings = joined;
    return OC_OK;
}
