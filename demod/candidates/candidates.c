#include "demod/candidates/candidates.h"

#include "demod/integers.h"
#include "demod/method.h"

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

oc_candidate oc_candidate_of(const oc_sizes *sizes, const oc_template_peak *found) {
    const uint32_t harmonics = 1U << found->level;
    return (oc_candidate){
        .frequency_hz = sizes->method->peak_frequency_hz(sizes, found->level, &found->peak),
        .motion = found->motion,
        .power = found->peak.sum / sqrt(harmonics),
        .significance = sizes->method->significance(harmonics, found->peak.sum),
        .harmonics = harmonics,
    };
}

uint32_t oc_highest_bin_of(const oc_sizes *sizes, const oc_candidate *row) {
    return (uint32_t)fmin(round(row->frequency_hz * sizes->padded_s * row->harmonics), UINT32_MAX);
}

bool oc_same_frequency(double a_hz, double b_hz) {
    return fabs(a_hz - b_hz) < 1e-9;
}

oc_status oc_list_rows(oc_template_peaks peaks, const oc_sizes *sizes, float false_alarm,
                       oc_row_list *list) {
    OC_TRY(sizes->method->select_rows(&peaks, sizes, false_alarm, list));
    const uint32_t result_count = oc_min_u32(list->count, OC_MAX_CANDIDATES);
    qsort(list->rows, result_count, sizeof *list->rows, oc_best_candidate_first);
    qsort(list->rows + result_count, list->count - result_count, sizeof *list->rows,
          oc_best_candidate_first);
    return OC_OK;
}

oc_status oc_rank_rows(oc_template_peaks peaks, const oc_sizes *sizes, float false_alarm,
                       oc_candidates *candidates) {
    *candidates = (oc_candidates){.method = sizes->method};
    oc_row_list list = {.rows = candidates->rows, .capacity = OC_MAX_CANDIDATES};
    const oc_status status = oc_list_rows(peaks, sizes, false_alarm, &list);
    candidates->count = list.count;
    return status;
}
