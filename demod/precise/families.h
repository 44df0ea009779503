/* The precise method's rows: peaks that a stronger candidate's harmonics explain are folded into
 * it. docs/precise.md defines the rule. */
#ifndef OC_FAMILIES_H
#define OC_FAMILIES_H

#include "demod/candidates.h"

oc_status oc_fold_families(oc_findings findings, const oc_sizes *sizes, float false_alarm,
                           oc_candidates *candidates);

#endif
