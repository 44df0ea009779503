#include "validator/part_peaks.h"

#include "demod/significance.h"
#include "validator/rank.h"
#include "validator/verdict.h"

#include <stdlib.h>

oc_status oc_open_part_peaks(const oc_part *part, oc_part_peaks *peaks) {
    peaks->cuts = oc_noise_thresholds(part->settings.false_alarm, part->sizes.bin_count);
    OC_TRY(oc_index_findings(part->findings, &peaks->index));
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        if (peaks->index.peak_counts[level] == oc_toplist_length(part->settings.method))
            peaks->cuts.sum[level] = peaks->index.least_sums[level];
    return OC_OK;
}

bool oc_part_peaks_allow(const oc_part_peaks *peaks, uint32_t level, uint32_t bin, float sum) {
    const oc_finding *listed = oc_indexed_peak(&peaks->index, level, bin);
    return oc_is_at_most(sum, listed ? listed->peak.sum : peaks->cuts.sum[level]);
}

static bool has_same_source(const oc_finding *a, const oc_finding *b) {
    return a->peak.template_id == b->peak.template_id &&
           a->peak.highest_bin == b->peak.highest_bin && oc_same_orbit(a->orbit, b->orbit);
}

/* Whether `finding` is the twin or one of its rivals, or can be a rival that was left out. */
static bool is_vouched_for(const oc_part_peaks *peaks, const oc_finding *twin,
                           const oc_finding *finding) {
    const oc_peak_index *index = &peaks->index;
    const uint32_t level = twin->level, rival_count = oc_count_rivals(index, twin);
    for (uint32_t place = 0; place <= rival_count; place++)
        if (has_same_source(twin + place, finding))
            return true;
    return rival_count == OC_MOST_RIVALS ||
           oc_is_at_most(finding->peak.sum, peaks->cuts.sum[level]) ||
           (index->rival_counts[level] == OC_PART_RIVALS_PER_LEVEL &&
            oc_is_at_most(finding->peak.sum, index->least_rival_sums[level]));
}

/* NULL if there is none. */
static const char *fault_of(const oc_finding *finding, const oc_part_peaks *other) {
    const oc_finding *twin = oc_indexed_peak(&other->index, finding->level, finding->peak.bin);
    if (!twin)
        return oc_is_at_most(finding->peak.sum, other->cuts.sum[finding->level]) ? NULL
                                                                                 : "is missing";
    if (!oc_same_power(finding->peak.sum, twin->peak.sum))
        return "has another sum";
    return is_vouched_for(other, twin, finding) ? NULL : "has another orbit or frequency";
}

oc_status oc_find_part_peaks(const oc_part *part, const oc_part *other) {
    oc_part_peaks peaks;
    oc_status status = oc_open_part_peaks(other, &peaks);
    for (uint32_t place = 0; place < part->findings.count && status == OC_OK; place++) {
        const oc_finding *finding = &part->findings.items[place];
        const char *fault = fault_of(finding, &peaks);
        if (fault)
            status = OC_INVALID("its peak of %g at bin %u with %u harmonics %s", finding->peak.sum,
                                finding->peak.highest_bin, 1U << finding->level, fault);
    }
    free(peaks.index.items);
    return status;
}
