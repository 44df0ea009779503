/* Whether two results can be honest runs of one search. */
#ifndef OC_COMPARE_H
#define OC_COMPARE_H

#include "demod/result_reader.h"

typedef struct {
    uint32_t paired_rows, excused_rows; /* the latter of both files together */
    double largest_difference;          /* relative, in power */
    /* Pairs that differ only in their orbits. Two templates can tie, but the files cannot tell that
     * from a forged orbit, so the results agree only if recomputing these confirms both. */
    oc_candidates disputed;
} oc_agreement;

/* Symmetric. Both must have passed oc_check_result(). */
oc_status oc_compare_results(const oc_result_file *a, const oc_result_file *b,
                             oc_agreement *agreement);

#endif
