#include "demod/ties.h"

#include "demod/precise/families.h"
#include "demod/significance.h"
#include "wrappers/hash.h"
#include "wrappers/memory.h"

#include <stdlib.h>

/* Relative, and far more than back ends differ by. */
static const double largest_nudge = 3e-5;

static bool is_same(const oc_candidate *a, const oc_candidate *b) {
    return a->frequency_hz == b->frequency_hz && a->harmonics == b->harmonics &&
           oc_same_orbit(a->orbit, b->orbit);
}

static bool has_row(const oc_candidates *list, const oc_candidate *row) {
    for (uint32_t place = 0; place < list->count; place++)
        if (is_same(&list->rows[place], row))
            return true;
    return false;
}

static void add_tie(oc_candidates *list, uint32_t row_number, oc_candidate other) {
    for (const oc_tie *tie = list->ties; tie < list->ties + list->tie_count; tie++)
        if (tie->row_number == row_number && is_same(&tie->other, &other))
            return;
    if (list->tie_count < OC_MAX_TIES)
        list->ties[list->tie_count++] = (oc_tie){row_number, other};
}

void oc_add_rival_ties(oc_findings findings, const oc_sizes *sizes, oc_candidates *candidates) {
    const oc_finding *rivals = findings.items + findings.count;
    for (uint32_t place = 0; place < candidates->count && findings.rival_count > 0; place++) {
        const oc_candidate *row = &candidates->rows[place];
        const uint32_t level = oc_level_of(row->harmonics);
        const uint32_t bin = oc_fundamental_bin(oc_highest_bin_of(sizes, row), level);
        for (const oc_finding *rival = rivals; rival < rivals + findings.rival_count; rival++) {
            if (rival->level != level || rival->peak.bin != bin)
                continue;
            const oc_candidate other = oc_candidate_of(sizes, rival);
            if (!is_same(&other, row))
                add_tie(candidates, place + 1, other);
        }
    }
}

/* From -1 to 1. */
static double nudge_of(const oc_finding *finding, uint32_t pattern) {
    const uint32_t name[] = {finding->level, finding->peak.highest_bin, finding->peak.template_id};
    return (double)oc_hash(pattern, name, sizeof name) * 0x1p-63 - 1;
}

oc_status oc_fold_nudged(oc_findings findings, const oc_sizes *sizes, float false_alarm,
                         uint32_t number, oc_candidates *rows) {
    const uint32_t pattern = number / 2;
    const double size = number % 2 ? largest_nudge : -largest_nudge;
    const oc_thresholds noise = oc_noise_thresholds(false_alarm, sizes->bin_count);
    oc_findings nudged = {0};
    OC_NEW(nudged.items, findings.count + findings.rival_count + 1);
    for (uint32_t place = 0; place < findings.count + findings.rival_count; place++) {
        oc_finding finding = findings.items[place];
        finding.peak.sum = (float)(finding.peak.sum * (1 + size * nudge_of(&finding, pattern)));
        if (finding.peak.sum > noise.sum[finding.level])
            nudged.items[nudged.count++] = finding;
    }
    oc_status status = oc_join_findings(&nudged, (oc_findings){0}, OC_PRECISE_TOPLIST_LENGTH);
    if (status == OC_OK)
        status = oc_fold_families(nudged, sizes, false_alarm, rows);
    free(nudged.items);
    return status;
}

/* Whether one can have taken the other's place: by outranking it, or as its true spin. */
static bool are_alternatives(const oc_candidate *a, const oc_candidate *b) {
    const double ratio =
        fmax(a->frequency_hz, b->frequency_hz) / fmin(a->frequency_hz, b->frequency_hz);
    return fabs(a->significance - b->significance) < 1e-3 * a->significance ||
           (oc_max_u32(a->harmonics, b->harmonics) == OC_MOST_HARMONICS &&
            fabs(ratio - round(ratio)) < 5e-3);
}

void oc_add_differences_as_ties(const oc_candidates *nudged, oc_candidates *own) {
    bool is_named[OC_MAX_CANDIDATES] = {false};
    for (uint32_t place = 0; place < own->count; place++) {
        if (has_row(nudged, &own->rows[place]))
            continue;
        bool is_replaced = false;
        for (uint32_t other = 0; other < nudged->count; other++) {
            const oc_candidate *heir = &nudged->rows[other];
            if (are_alternatives(&own->rows[place], heir) && !has_row(own, heir)) {
                add_tie(own, place + 1, *heir);
                is_named[other] = is_replaced = true;
            }
        }
        if (!is_replaced)
            add_tie(own, place + 1, (oc_candidate){0});
    }
    for (uint32_t other = 0; other < nudged->count; other++)
        if (!is_named[other] && !has_row(own, &nudged->rows[other]))
            add_tie(own, 0, nudged->rows[other]);
}

oc_status oc_add_folding_ties(oc_findings findings, const oc_sizes *sizes, float false_alarm,
                              oc_candidates *candidates) {
    for (uint32_t number = 0; number < 2; number++) {
        oc_candidates nudged;
        OC_TRY(oc_fold_nudged(findings, sizes, false_alarm, number, &nudged));
        oc_add_differences_as_ties(&nudged, candidates);
    }
    return OC_OK;
}
