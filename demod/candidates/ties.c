#include "demod/candidates/ties.h"

#include "demod/integers.h"
#include "demod/method.h"
#include "demod/search/thresholds.h"
#include "wrappers/hash.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>

/* Relative, and far more than back ends differ by. */
static const double largest_nudge = 3e-5;

static bool is_same(const oc_candidate *a, const oc_candidate *b) {
    return a->frequency_hz == b->frequency_hz && a->harmonics == b->harmonics &&
           oc_same_template(&a->motion, &b->motion);
}

static bool has_row(const oc_candidates *list, const oc_candidate *row) {
    for (uint32_t index = 0; index < list->count; index++)
        if (is_same(&list->rows[index], row))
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

void oc_add_rival_ties(oc_template_peaks template_peaks, const oc_sizes *sizes,
                       oc_candidates *candidates) {
    const oc_template_peak *rivals = template_peaks.items + template_peaks.count;
    for (uint32_t index = 0; index < candidates->count && template_peaks.rival_count > 0; index++) {
        const oc_candidate *row = &candidates->rows[index];
        const uint32_t level = oc_level_of(row->harmonics);
        const uint32_t bin = oc_fundamental_bin(oc_highest_bin_of(sizes, row), level);
        for (const oc_template_peak *rival = rivals; rival < rivals + template_peaks.rival_count;
             rival++) {
            if (rival->level != level || rival->peak.bin != bin)
                continue;
            const oc_candidate other = oc_candidate_of(sizes, rival);
            if (!is_same(&other, row))
                add_tie(candidates, index + 1, other);
        }
    }
}

/* How this pattern of rounding moves the peak's sum, on a scale from -1 to 1. */
static double nudge_of(const oc_template_peak *template_peak, uint32_t pattern) {
    const uint32_t name[] = {template_peak->level, template_peak->peak.highest_bin,
                             template_peak->peak.template_id};
    return (double)oc_hash(pattern, name, sizeof name) * 0x1p-63 - 1;
}

oc_status oc_rank_nudged(oc_template_peaks template_peaks, const oc_sizes *sizes, float false_alarm,
                         uint32_t number, oc_candidates *rows) {
    const uint32_t pattern = number / 2;
    const double size = number % 2 ? largest_nudge : -largest_nudge;
    const oc_thresholds noise = oc_noise_thresholds(false_alarm, sizes->bin_count);
    oc_template_peaks nudged = {0};
    OC_NEW(nudged.items, template_peaks.count + template_peaks.rival_count + 1);
    for (uint32_t index = 0; index < template_peaks.count + template_peaks.rival_count; index++) {
        oc_template_peak template_peak = template_peaks.items[index];
        template_peak.peak.sum =
            (float)(template_peak.peak.sum * (1 + size * nudge_of(&template_peak, pattern)));
        if (template_peak.peak.sum > noise.sum[template_peak.level])
            nudged.items[nudged.count++] = template_peak;
    }
    oc_status status =
        oc_join_template_peaks(&nudged, (oc_template_peaks){0}, sizes->method->toplist_length);
    if (status == OC_OK)
        status = oc_rank_rows(nudged, sizes, false_alarm, rows);
    free(nudged.items);
    return status;
}

/* Whether one can have taken the other's place: by outranking it, or as its true spin. */
static bool are_alternatives(const oc_candidate *a, const oc_candidate *b) {
    const double ratio =
        fmax(a->frequency_hz, b->frequency_hz) / fmin(a->frequency_hz, b->frequency_hz);
    return fabs(a->significance - b->significance) < 1e-3 * a->significance ||
           (oc_max_u32(a->harmonics, b->harmonics) >= OC_SHORT_HARMONICS &&
            fabs(ratio - round(ratio)) < 5e-3);
}

void oc_add_differences_as_ties(const oc_candidates *nudged, oc_candidates *own) {
    bool is_named[OC_MAX_CANDIDATES] = {false};
    for (uint32_t index = 0; index < own->count; index++) {
        if (has_row(nudged, &own->rows[index]))
            continue;
        bool is_replaced = false;
        for (uint32_t other = 0; other < nudged->count; other++) {
            const oc_candidate *heir = &nudged->rows[other];
            if (are_alternatives(&own->rows[index], heir) && !has_row(own, heir)) {
                add_tie(own, index + 1, *heir);
                is_named[other] = is_replaced = true;
            }
        }
        if (!is_replaced)
            add_tie(own, index + 1, (oc_candidate){0});
    }
    for (uint32_t other = 0; other < nudged->count; other++)
        if (!is_named[other] && !has_row(own, &nudged->rows[other]))
            add_tie(own, 0, nudged->rows[other]);
}

enum { NUDGE_COUNT = 2 };

typedef struct {
    oc_template_peaks peaks;
    const oc_sizes *sizes;
    float false_alarm;
    oc_candidates *own, nudged[NUDGE_COUNT];
    oc_status statuses[1 + NUDGE_COUNT];
} ranking;

static void rank(void *context, unsigned thread, uint32_t item) {
    (void)thread;
    ranking *self = context;
    self->statuses[item] =
        item == 0 ? oc_rank_rows(self->peaks, self->sizes, self->false_alarm, self->own)
                  : oc_rank_nudged(self->peaks, self->sizes, self->false_alarm, item - 1,
                                   &self->nudged[item - 1]);
}

oc_status oc_rank_candidates(oc_template_peaks peaks, const oc_sizes *sizes, float false_alarm,
                             unsigned thread_count, oc_candidates *candidates) {
    ranking self = {peaks, sizes, false_alarm, candidates};
    const uint32_t nudge_count = sizes->method->is_sifted ? NUDGE_COUNT : 0;
    oc_parallel_for(thread_count, 1 + nudge_count, rank, &self);
    for (uint32_t item = 0; item <= nudge_count; item++)
        if (self.statuses[item] != OC_OK) /* the message is in the thread that failed */
            return OC_FAIL(self.statuses[item], "out of memory while ranking the candidates");
    oc_add_rival_ties(peaks, sizes, candidates);
    for (uint32_t number = 0; number < nudge_count; number++)
        oc_add_differences_as_ties(&self.nudged[number], candidates);
    return OC_OK;
}
