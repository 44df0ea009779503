#include "validator/case.h"

#include "validator/precise_rows.h"
#include "validator/rank.h"

bool oc_case_allows(const oc_case *audited, uint32_t level, uint32_t bin, float sum) {
    const oc_candidates *rows = &audited->result.candidates;
    if (oc_job_is_part(audited->job) && !oc_part_peaks_allow(&audited->peaks, level, bin, sum))
        return false;
    if (rows->method == OC_METHOD_PRECISE)
        return oc_precise_rows_allow(rows, &audited->task.sizes, audited->noise, level, bin, sum);
    const oc_candidate candidate = oc_case_candidate(audited, 1U << level, bin, sum);
    return oc_list_allows(rows, audited->threshold_significance, &candidate);
}
