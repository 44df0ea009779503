/* What rounding could have changed in a result's rows, so that two honest results that differ can
 * vouch for each other. docs/validator.md has the rules. */
#ifndef OC_TIES_H
#define OC_TIES_H

#include "demod/candidates.h"

/* Adds the rivals of the rows that `findings` gave. */
void oc_add_rival_ties(oc_findings findings, const oc_sizes *sizes, oc_candidates *candidates);

/* For the precise method: folds again with every sum nudged, one way and then the other, and adds
 * what that changes. Each `pattern` nudges differently. */
oc_status oc_add_folding_ties(oc_findings findings, const oc_sizes *sizes, float false_alarm,
                              uint32_t pattern, oc_candidates *candidates);

#endif
