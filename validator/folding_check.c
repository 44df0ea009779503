#include "validator/folding_check.h"

#include "demod/ties.h"
#include "validator/compare.h"
#include "validator/precise_rows.h"
#include "validator/rank.h"
#include "validator/verdict.h"
#include "wrappers/memory.h"

#include <stdlib.h>

/* A tie falls the other way in about half of the folds, so this many tell unrelated ties apart. */
enum { MOST_FOLDS = 32 };

typedef struct {
    const oc_result_file *result;
    oc_result_file reference;
    oc_candidates *folds; /* of nudged sums */
    uint32_t fold_count;
} folding;

/* Whether `list` has the row and the reference lacks it, or the reverse. */
static bool changes(const folding *self, const oc_candidates *list, const oc_candidate *row) {
    return !oc_twin_in(list, row) != !oc_twin_in(&self->reference.candidates, row);
}

static bool is_at_cut(const folding *self, const oc_candidate *row) {
    return oc_is_at_precise_cut(&self->result->candidates, self->reference.threshold_significance,
                                row);
}

static bool always_changes_with(const folding *self, const oc_candidate *other,
                                const oc_candidate *row) {
    bool is_seen = false;
    for (const oc_candidates *fold = self->folds; fold < self->folds + self->fold_count; fold++) {
        if (!changes(self, fold, row))
            continue;
        if (!changes(self, fold, other))
            return false;
        is_seen = true;
    }
    return is_seen;
}

static oc_status check_companions_in(const folding *self, const oc_candidates *list,
                                     const oc_candidate *row) {
    for (const oc_candidate *other = list->rows; other < list->rows + list->count; other++)
        if (always_changes_with(self, other, row) &&
            !changes(self, &self->result->candidates, other) && !is_at_cut(self, other))
            return OC_INVALID("%s: a tie changes the row at %.6f Hz only with that at %.6f Hz",
                              self->result->path, row->frequency_hz, other->frequency_hz);
    return OC_OK;
}

/* One tie can change several rows, and an honest result then shows all of those changes. */
static oc_status check_changes_among(const folding *self, const oc_candidates *list) {
    for (const oc_candidate *row = list->rows; row < list->rows + list->count; row++) {
        if (!changes(self, &self->result->candidates, row) || is_at_cut(self, row))
            continue;
        OC_TRY(check_companions_in(self, &self->reference.candidates, row));
        for (uint32_t fold = 0; fold < self->fold_count; fold++)
            OC_TRY(check_companions_in(self, &self->folds[fold], row));
    }
    return OC_OK;
}

static oc_status check_rows(const folding *self) {
    OC_TRY(oc_compare_with_reference(self->result, &self->reference));
    OC_TRY(check_changes_among(self, &self->reference.candidates));
    return check_changes_among(self, &self->result->candidates);
}

/* More nudges find more of what rounding can do, and are tried only while the rows disagree. */
static oc_status fold_and_check(folding *self, const oc_task *task, oc_findings findings) {
    const float false_alarm = task->settings.false_alarm;
    oc_candidates *rows = &self->reference.candidates;
    OC_TRY(oc_own_fault(oc_rank_rows(findings, &task->sizes, false_alarm, rows)));
    oc_add_rival_ties(findings, &task->sizes, rows);
    OC_NEW(self->folds, MOST_FOLDS);
    oc_status status;
    while ((status = check_rows(self)) != OC_OK && self->fold_count < MOST_FOLDS) {
        oc_candidates *fold = &self->folds[self->fold_count];
        OC_TRY(oc_own_fault(
            oc_fold_nudged(findings, &task->sizes, false_alarm, self->fold_count++, fold)));
        oc_add_differences_as_ties(fold, rows);
    }
    return status;
}

oc_status oc_check_folding(const oc_case *audited, oc_findings findings) {
    folding self = {.result = &audited->result,
                    .reference = {.path = "the recomputed rows",
                                  .threshold_significance = audited->threshold_significance}};
    const oc_status status = fold_and_check(&self, &audited->task, findings);
    free(self.folds);
    return status;
}
