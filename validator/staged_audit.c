#include "validator/staged_audit.h"

#include "demod/integers.h"
#include "demod/method.h"
#include "demod/staged/follow_up.h"
#include "demod/staged/refinement.h"
#include "demod/staged/staged_engine.h"
#include "validator/rank.h"
#include "validator/verdict.h"
#include "wrappers/os/entropy.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* One doubt is always settled, and one more for so many others. */
enum { DOUBTS_PER_SETTLED = 8 };

/* The short spectra are rounded to 16 bits, so back ends differ more here than in their rows. */
static const double witness_tolerance = 5e-3;
/* Sifting may give a signal another row, but none that is less significant than this share. */
static const double least_shown_share = 0.5;

typedef struct {
    const oc_audit_context *audited;
    const oc_planned_series *series;
    oc_engine *staged;
    oc_toplist finalists;
    /* Survivors that beat their template's witness. In the search they may have lost their bins to
     * other templates, which only their whole round can show. */
    oc_survivor *doubts;
    uint32_t doubt_count;
} halves_audit;

/* A slow signal shows in every template, and so is nearly always another template's survivor. */
static bool is_its_templates_own(const oc_staging *staging, const oc_survivor *survivor) {
    return oc_bin_frequency_hz(&staging->half_sizes, survivor->peak.bin) *
               oc_effective_harmonic(survivor->level) >
           staging->binaries.frequency_hz / 4;
}

/* Lists the template's peaks at the witness's bin, with any number of harmonics. */
static oc_survivors claimed_peaks(const oc_toplist *peaks, oc_witness claim,
                                  oc_survivor room[OC_LEVELS]) {
    oc_survivors found = {room};
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        const oc_peak *peak = oc_toplist_find(peaks, level, oc_fundamental_bin(claim.bin, level));
        if (!peak)
            continue;
        const oc_rivals rivals = oc_toplist_rivals(peaks, level, peak);
        for (uint32_t rank = 0; rank < rivals.count && peak->highest_bin != claim.bin; rank++)
            peak = &rivals.peaks[rank];
        if (peak->highest_bin == claim.bin)
            room[found.count++] = (oc_survivor){*peak, level};
    }
    return found;
}

static oc_status check_claim(halves_audit *self, uint32_t id, const oc_toplist *peaks,
                             oc_witness claim) {
    oc_survivor room[OC_LEVELS];
    const oc_survivors claimed = claimed_peaks(peaks, claim, room);
    OC_TRY(oc_own_fault(oc_follow_survivors(self->staged, &claimed, NULL)));
    for (oc_survivor *one = room; one < room + claimed.count; one++)
        if (oc_relative_difference(oc_witness_of(one).sum, claim.sum) < witness_tolerance)
            return oc_own_fault(
                oc_follow_survivors(self->staged, &(oc_survivors){one, 1}, &self->finalists));
    return OC_INVALID("%s: template %u: no peak at bin %u has a child of %g",
                      self->audited->witness_path, id, claim.bin, claim.sum);
}

static void note_doubt(halves_audit *self, const oc_survivors *survivors, oc_witness claim) {
    const oc_survivor *best = NULL;
    double least = claim.sum * (1 + witness_tolerance);
    for (const oc_survivor *one = survivors->items; one < survivors->items + survivors->count;
         one++)
        if (oc_witness_of(one).sum > least && is_its_templates_own(&self->series->staging, one)) {
            best = one;
            least = oc_witness_of(one).sum;
        }
    if (best)
        self->doubts[self->doubt_count++] = *best;
}

static oc_status check_template(halves_audit *self, uint32_t index) {
    const uint32_t id = oc_audit_template_id(self->audited, index);
    const oc_witness claim = self->audited->half_witnesses[index];
    oc_survivors survivors;
    const oc_toplist *peaks;
    oc_status status = oc_own_fault(oc_find_survivors(self->staged, id, 1, &survivors, &peaks));
    if (status == OC_OK && claim.sum > 0)
        status = check_claim(self, id, peaks, claim);
    if (status == OC_OK)
        status = oc_own_fault(oc_follow_survivors(self->staged, &survivors, NULL));
    if (status == OC_OK)
        note_doubt(self, &survivors, claim);
    free(survivors.items);
    return status;
}

/* The rounds are counted from the search's first template, and end with their half. */
static oc_batch round_of(const halves_audit *self, uint32_t id) {
    const uint32_t first_id = oc_audit_template_id(self->audited, 0),
                   length = self->staged->max_batch,
                   half_count = self->series->bank.count / OC_HALVES;
    const uint32_t start = id - (id - first_id) % length, half_start = id - id % half_count;
    const uint32_t end = oc_min_u32(oc_min_u32(start + length, half_start + half_count),
                                    first_id + self->audited->searched_count);
    const uint32_t first = oc_max_u32(start, half_start);
    return (oc_batch){.first_template_id = first, .count = end - first};
}

static bool holds(const oc_survivors *survivors, const oc_survivor *wanted) {
    for (const oc_survivor *one = survivors->items; one < survivors->items + survivors->count;
         one++)
        if (one->level == wanted->level && one->peak.template_id == wanted->peak.template_id &&
            one->peak.highest_bin == wanted->peak.highest_bin)
            return true;
    return false;
}

/* A template that claims to have no survivor at all comes first. */
static oc_status choose_doubt(const halves_audit *self, uint32_t *id) {
    uint32_t chosen;
    OC_TRY(oc_unpredictable_below(self->doubt_count, &chosen));
    const oc_witness *by_index = self->audited->half_witnesses;
    for (uint32_t index = 0; index < self->doubt_count; index++)
        if (by_index[self->doubts[index].peak.template_id - oc_audit_template_id(self->audited, 0)]
                .sum == 0)
            chosen = index;
    *id = self->doubts[chosen].peak.template_id;
    return OC_OK;
}

/* Settles one doubt and all others of its round, and takes them off the list. */
static oc_status settle_round(halves_audit *self, uint32_t *wrong_id) {
    OC_TRY(oc_own_fault(choose_doubt(self, wrong_id)));
    const oc_batch round = round_of(self, *wrong_id);
    oc_survivors survivors;
    const oc_toplist *peaks;
    oc_status status = oc_own_fault(
        oc_find_survivors(self->staged, round.first_template_id, round.count, &survivors, &peaks));
    uint32_t left_count = 0;
    for (uint32_t index = 0; index < self->doubt_count && status == OC_OK; index++) {
        const oc_survivor doubt = self->doubts[index];
        *wrong_id = doubt.peak.template_id;
        if (*wrong_id - round.first_template_id >= round.count)
            self->doubts[left_count++] = doubt;
        else if (holds(&survivors, &doubt))
            status = OC_INVALID("%s: template %u: its survivor at bin %u beats the witness",
                                self->audited->witness_path, *wrong_id, doubt.peak.highest_bin);
    }
    self->doubt_count = left_count;
    free(survivors.items);
    return status;
}

/* The host has followed its witnesses too, so a pulsar among them must have led to a row. */
static oc_status check_finalists(const halves_audit *self, oc_candidates *found) {
    const oc_result_file *result = &self->audited->result;
    oc_template_peaks peaks;
    oc_status status = oc_confirm_finalists(self->staged, &self->finalists, 0, UINT32_MAX, &peaks);
    if (status == OC_OK)
        status =
            oc_rank_rows(peaks, &self->series->sizes, self->series->settings.false_alarm, found);
    free(peaks.items);
    OC_TRY(oc_own_fault(status));
    const double best = found->count ? found->rows->significance : 0,
                 shown = result->candidates.count ? result->candidates.rows->significance : 0;
    if (best > self->series->staging.goal_significance + oc_clear_margin &&
        shown < least_shown_share * best)
        return OC_INVALID("%s: it lacks the signal at %.6f Hz, with a significance of %.1f",
                          result->path, found->rows->frequency_hz, best);
    return OC_OK;
}

static void move_to_front(uint32_t *indices, uint32_t index) {
    uint32_t *place = indices;
    while (*place != index)
        place++;
    *place = indices[0];
    indices[0] = index;
}

static oc_status settle_rounds(halves_audit *self, uint32_t round_count, uint32_t *wrong_index) {
    for (uint32_t round = 0, id = 0; round < round_count && self->doubt_count > 0; round++) {
        const oc_status status = settle_round(self, &id);
        if (status == OC_ERROR_VALUE)
            *wrong_index = id - oc_audit_template_id(self->audited, 0);
        OC_TRY(status);
    }
    return OC_OK;
}

/* The first template is settled at once, since a second opinion starts with the one at fault. */
static oc_status check_sample(halves_audit *self, const uint32_t *indices, uint32_t count,
                              uint32_t *wrong_index) {
    for (uint32_t drawn = 0; drawn < count; drawn++) {
        *wrong_index = indices[drawn];
        OC_TRY(check_template(self, indices[drawn]));
        OC_TRY(settle_rounds(self, drawn == 0, wrong_index));
    }
    const bool has_all = count == self->audited->searched_count;
    return settle_rounds(self, has_all ? count : 1 + self->doubt_count / DOUBTS_PER_SETTLED,
                         wrong_index);
}

static oc_status open_audit(halves_audit *self, const oc_search_plan *plan, oc_staged_parts parts,
                            uint32_t count, oc_candidates **found) {
    OC_NEW(self->doubts, count);
    OC_NEW(*found, 1);
    OC_TRY(oc_toplist_reset(&self->finalists, count));
    OC_TRY(oc_open_staged_engine(parts, &self->staged));
    return oc_load_planned_series(plan, 0, (oc_poller){0}, self->staged, NULL);
}

oc_status oc_audit_halves(const oc_audit_context *audited, const oc_search_plan *plan,
                          oc_engine *engine, const oc_track_kernels *kernels, uint32_t *indices,
                          uint32_t count) {
    const oc_planned_series *series = plan->members;
    halves_audit self = {audited, series};
    const oc_staged_parts parts = {&series->staging, series->bank, engine, kernels,
                                   .thread_count = 1};
    oc_candidates *found = NULL;
    oc_status status = oc_own_fault(open_audit(&self, plan, parts, count, &found));
    /* In this order each half is loaded only once or twice. */
    qsort(indices + 1, count - 1, sizeof *indices, oc_compare_u32);
    uint32_t wrong_index = indices[0];
    if (status == OC_OK)
        status = check_sample(&self, indices, count, &wrong_index);
    move_to_front(indices, wrong_index);
    if (status == OC_OK)
        status = check_finalists(&self, found);
    free(found);
    free(self.doubts);
    oc_toplist_free(&self.finalists);
    oc_engine_close(self.staged);
    return status;
}
