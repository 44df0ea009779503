#include "validator/whole_list.h"

#include "demod/ties.h"
#include "validator/compare.h"
#include "validator/rank.h"
#include "validator/verdict.h"

#include <stdlib.h>

enum { NUDGE_PATTERNS = 8 };

oc_status oc_lacks_peak(const oc_case *audited, uint32_t level, oc_peak peak) {
    const oc_candidate found = oc_case_candidate(audited, 1U << level, peak.bin, peak.sum);
    return OC_INVALID("%s: it lacks template %u's power of %g at %.6f Hz with %u harmonics",
                      audited->result.path, peak.template_id, found.power, found.frequency_hz,
                      found.harmonics);
}

/* Only rounding can push out the list's last peak. */
static oc_status check_finalists(const oc_case *audited, const oc_toplist *list) {
    const oc_thresholds ends = oc_toplist_raise(list, (oc_thresholds){{0}});
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        for (uint32_t place = 0; place < list->count[level]; place++) {
            const oc_peak peak = list->peaks[level][place];
            const oc_candidate found = oc_case_candidate(audited, 1U << level, peak.bin, peak.sum);
            if (!oc_same_power(peak.sum, ends.sum[level]) &&
                !oc_list_allows_finalist(&audited->result.candidates,
                                         audited->threshold_significance, &found))
                return oc_lacks_peak(audited, level, peak);
        }
    }
    return OC_OK;
}

/* More nudges find more of what rounding can do, and are tried only while the rows disagree. */
static oc_status check_folding(const oc_case *audited, oc_findings findings) {
    const oc_sizes *sizes = &audited->task.sizes;
    const float false_alarm = audited->task.settings.false_alarm;
    oc_result_file reference = {.path = "the recomputed rows",
                                .threshold_significance = audited->threshold_significance};
    oc_candidates *rows = &reference.candidates;
    OC_TRY(oc_own_fault(oc_rank_rows(findings, sizes, false_alarm, rows)));
    oc_add_rival_ties(findings, sizes, rows);
    for (uint32_t pattern = 0; pattern < NUDGE_PATTERNS; pattern++) {
        if (oc_compare_with_reference(&audited->result, &reference) == OC_OK)
            return OC_OK;
        OC_TRY(oc_own_fault(oc_add_folding_ties(findings, sizes, false_alarm, pattern, rows)));
    }
    return oc_compare_with_reference(&audited->result, &reference);
}

oc_status oc_check_whole_list(const oc_case *audited, const oc_toplist *list) {
    if (audited->task.sizes.method != OC_METHOD_PRECISE)
        return check_finalists(audited, list);
    oc_findings findings;
    OC_TRY(oc_own_fault(oc_list_findings(list, audited->job->bank.orbits, &findings)));
    const oc_status status = check_folding(audited, findings);
    free(findings.items);
    return status;
}
