#include "validator/whole_list.h"

#include "validator/folding_check.h"
#include "validator/rank.h"
#include "validator/verdict.h"

#include <stdlib.h>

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

oc_status oc_check_whole_list(const oc_case *audited, const oc_toplist *list) {
    if (audited->task.sizes.method != OC_METHOD_PRECISE)
        return check_finalists(audited, list);
    oc_findings findings;
    OC_TRY(oc_own_fault(oc_list_findings(list, audited->job->bank.orbits, &findings)));
    const oc_status status = oc_check_folding(audited, findings);
    free(findings.items);
    return status;
}
