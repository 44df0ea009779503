#include "validator/recomputation.h"

#include "validator/rank.h"
#include "validator/row_rules.h"
#include "validator/verdict.h"
#include "validator/whole_list.h"

typedef struct {
    const oc_audit_context *audited;
    uint32_t index, template_id;
    oc_toplist peaks; /* with near misses too */
    oc_witness witness;
    double largest_difference;
} recomputation;

/* The smallest sum that the list has kept at this level if it is full there, and else 0. */
static double last_sum_of(const oc_toplist *list, uint32_t level) {
    return oc_toplist_raise(list, (oc_thresholds){{0}}).sum[level];
}

/* A bin just outside a full list counts as tied with the list's end. */
static double sum_at(const oc_toplist *list, uint32_t level, uint32_t bin, double claimed_sum) {
    const oc_peak *peak = oc_toplist_find(list, level, bin);
    if (peak)
        return peak->sum;
    const double last_sum = last_sum_of(list, level);
    return oc_same_power(last_sum, claimed_sum) ? last_sum : 0;
}

static bool confirms(recomputation *self, double claimed_sum, double sum) {
    self->largest_difference =
        fmax(self->largest_difference, oc_relative_difference(claimed_sum, sum));
    return oc_same_power(claimed_sum, sum);
}

/* Whether this highest bin gives the template's sum for its fundamental, or ties with it. */
static bool is_best_of_bin(const oc_toplist *list, uint32_t level, uint32_t highest_bin) {
    const oc_peak *peak = oc_toplist_find(list, level, oc_fundamental_bin(highest_bin, level));
    if (!peak || peak->highest_bin == highest_bin ||
        oc_same_power(peak->sum, last_sum_of(list, level)))
        return true;
    const oc_rivals rivals = oc_toplist_rivals(list, level, peak);
    for (uint32_t index = 0; index < rivals.count; index++)
        if (rivals.peaks[index].highest_bin == highest_bin)
            return true;
    return rivals.count == OC_MOST_RIVALS;
}

static oc_status check_rows(recomputation *self) {
    const oc_audit_context *audited = self->audited;
    for (uint32_t row = 0; row < audited->result.candidates.count; row++) {
        const oc_candidate *claim = &audited->result.candidates.rows[row];
        if (audited->row_template_indices[row] != self->index)
            continue;
        const oc_sizes *sizes = &audited->limits.sizes;
        const uint32_t level = oc_level_of(claim->harmonics);
        const double sum = sum_at(&self->peaks, level, audited->row_bins[row], oc_sum_of(claim));
        if (sum == 0 || (oc_row_rules_of(sizes->method)->are_sifted &&
                         !is_best_of_bin(&self->peaks, level, oc_highest_bin_of(sizes, claim))))
            return OC_INVALID("%s: row %u: template %u has no such peak at %.6f Hz",
                              audited->result.path, row + 1, self->template_id,
                              claim->frequency_hz);
        if (!confirms(self, oc_sum_of(claim), sum))
            return OC_INVALID("%s: row %u: its power is %g, but template %u gives %g",
                              audited->result.path, row + 1, claim->power, self->template_id,
                              sum / sqrt(claim->harmonics));
    }
    return OC_OK;
}

static oc_status check_part_peaks(recomputation *self) {
    const oc_template_peaks *claims = &self->audited->result.part.template_peaks;
    for (uint32_t index = 0; index < claims->count; index++) {
        const uint32_t level = claims->items[index].level;
        const oc_peak claim = claims->items[index].peak;
        if (claim.template_id == self->template_id &&
            !(confirms(self, claim.sum, sum_at(&self->peaks, level, claim.bin, claim.sum)) &&
              is_best_of_bin(&self->peaks, level, claim.highest_bin)))
            return OC_INVALID("%s: template %u has no peak of %g at bin %u with %u harmonics",
                              self->audited->result.path, self->template_id, claim.sum,
                              claim.highest_bin, 1U << level);
    }
    return OC_OK;
}

static oc_status check_omissions(const oc_audit_context *audited, const oc_toplist *peaks) {
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        for (uint32_t index = 0; index < peaks->count[level]; index++) {
            const oc_peak peak = peaks->peaks[level][index];
            if (!oc_audit_allows(audited, level, peak.bin, peak.sum))
                return oc_lacks_peak(audited, level, peak);
        }
    }
    return OC_OK;
}

static oc_status check_witness(recomputation *self) {
    const oc_witness claim = self->audited->witnesses[self->index], found = self->witness;
    if (confirms(self, claim.sum, found.sum) &&
        oc_same_power(claim.sum, sum_at(&self->peaks, OC_SHORT_LEVELS - 1, claim.bin, claim.sum)))
        return OC_OK;
    return OC_INVALID("%s: template %u: it claims %g at bin %u, but the sum is %g at bin %u",
                      self->audited->witness_path, self->template_id, claim.sum, claim.bin,
                      found.sum, found.bin);
}

/* Low enough for near misses, and for the claimed witness. */
static oc_thresholds thresholds_for(const recomputation *self) {
    const oc_audit_context *audited = self->audited;
    oc_thresholds thresholds = audited->limits.noise;
    float *top = &thresholds.sum[OC_SHORT_LEVELS - 1];
    if (audited->witnesses)
        *top = fminf(*top, audited->witnesses[self->index].sum);
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        thresholds.sum[level] *= 0.9f;
    return thresholds;
}

static oc_status recompute(recomputation *self, oc_engine *engine) {
    const oc_audit_context *audited = self->audited;
    const oc_batch batch = {.templates = &audited->templates[self->template_id],
                            .first_template_id = self->template_id,
                            .count = 1,
                            .thresholds = thresholds_for(self),
                            .witnesses = &self->witness};
    if (!oc_band_is_empty(audited->limits.sizes.band))
        OC_TRY(oc_own_fault(oc_engine_run(engine, &batch, &self->peaks)));
    OC_TRY(check_rows(self));
    OC_TRY(check_part_peaks(self));
    OC_TRY(check_omissions(audited, &self->peaks));
    return audited->witnesses ? check_witness(self) : OC_OK;
}

/* Adds what the search itself would have added. */
static void keep_peaks(const recomputation *self, oc_toplist *best) {
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        const float threshold = self->audited->limits.noise.sum[level];
        for (uint32_t index = 0; index < self->peaks.count[level]; index++) {
            const oc_peak *peak = &self->peaks.peaks[level][index];
            const oc_rivals rivals = oc_toplist_rivals(&self->peaks, level, peak);
            for (uint32_t rank = 0; rank <= rivals.count; rank++) {
                const oc_peak next = rank == 0 ? *peak : rivals.peaks[rank - 1];
                if (next.sum > threshold)
                    oc_toplist_add(best, level, next);
            }
        }
    }
}

static oc_status recompute_all(recomputation *self, oc_engine *engine, uint32_t *indices,
                               uint32_t count, oc_toplist *best) {
    const oc_audit_context *audited = self->audited;
    const uint32_t length = audited->limits.sizes.method->toplist_length;
    OC_TRY(oc_own_fault(oc_toplist_reset(best, length)));
    for (uint32_t drawn = 0; drawn < count; drawn++) {
        self->index = indices[drawn];
        self->template_id = oc_audit_template_id(audited, self->index);
        OC_TRY(oc_own_fault(oc_toplist_reset(&self->peaks, length)));
        const oc_status status = recompute(self, engine);
        if (status != OC_OK) {
            indices[drawn] = indices[0];
            indices[0] = self->index;
            return status;
        }
        keep_peaks(self, best);
    }
    const bool has_all = count == audited->template_count && !audited->is_staged;
    return has_all ? oc_check_whole_list(audited, best) : OC_OK;
}

oc_status oc_recompute_templates(const oc_audit_context *audited, oc_engine *engine,
                                 uint32_t *indices, uint32_t count, double *largest_difference) {
    recomputation self = {audited};
    oc_toplist best = {0};
    const oc_status status = recompute_all(&self, engine, indices, count, &best);
    *largest_difference = self.largest_difference;
    oc_toplist_free(&self.peaks);
    oc_toplist_free(&best);
    return status;
}
