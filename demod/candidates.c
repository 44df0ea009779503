#include "demod/candidates.h"

#include "demod/precise/families.h"
#include "demod/significance.h"
#include "demod/ties.h"
#include "wrappers/memory.h"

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

int oc_best_candidate_first(const void *first, const void *second) {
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

oc_candidate oc_candidate_of(const oc_sizes *sizes, const oc_finding *finding) {
    const oc_peak peak = finding->peak;
    const uint32_t harmonics = 1U << finding->level;
    const bool is_precise = sizes->method == OC_METHOD_PRECISE;
    return (oc_candidate){
        .frequency_hz = is_precise ? oc_bin_frequency_hz(sizes, peak.highest_bin) / harmonics
                                   : oc_bin_frequency_hz(sizes, peak.bin),
        .orbit = finding->orbit,
        .power = peak.sum / sqrt(harmonics),
        .significance =
            (is_precise ? oc_uncapped_significance : oc_significance)(harmonics, peak.sum),
        .harmonics = harmonics,
    };
}

uint32_t oc_highest_bin_of(const oc_sizes *sizes, const oc_candidate *row) {
    return (uint32_t)fmin(round(row->frequency_hz * sizes->padded_s * row->harmonics), UINT32_MAX);
}

bool oc_same_frequency(double a_hz, double b_hz) {
    return fabs(a_hz - b_hz) < 1e-9;
}

bool oc_same_orbit(oc_orbit a, oc_orbit b) {
    const double rounding = 2e-12;
    return fabs(a.period_s - b.period_s) < rounding &&
           fabs(a.radius_lt_s - b.radius_lt_s) < rounding &&
           fabs(a.phase_rad - b.phase_rad) < rounding &&
           fabs(a.eccentricity - b.eccentricity) < rounding &&
           fabs(a.periastron_rad - b.periastron_rad) < rounding;
}

oc_status oc_rank_rows(oc_findings findings, const oc_sizes *sizes, float false_alarm,
                       oc_candidates *candidates) {
    *candidates = (oc_candidates){.method = sizes->method};
    if (sizes->method == OC_METHOD_PRECISE)
        return oc_fold_families(findings, sizes, false_alarm, candidates);
    oc_candidate *all;
    OC_NEW(all, findings.count + 1);
    for (uint32_t place = 0; place < findings.count; place++)
        all[place] = oc_candidate_of(sizes, &findings.items[place]);
    qsort(all, findings.count, sizeof *all, oc_best_candidate_first);
    for (size_t place = 0; place < findings.count && candidates->count < OC_MAX_CANDIDATES; place++)
        if (!has_frequency(candidates, all[place].frequency_hz))
            candidates->rows[candidates->count++] = all[place];
    free(all);
    return OC_OK;
}

oc_status oc_rank_candidates(oc_findings findings, const oc_sizes *sizes, float false_alarm,
                             oc_candidates *candidates) {
    OC_TRY(oc_rank_rows(findings, sizes, false_alarm, candidates));
    oc_add_rival_ties(findings, sizes, candidates);
    return sizes->method == OC_METHOD_PRECISE
               ? oc_add_folding_ties(findings, sizes, false_alarm, candidates)
               : OC_OK;
}
