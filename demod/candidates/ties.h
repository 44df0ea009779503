/* What rounding could have changed in a result's rows, so that two honest results that differ can
 * vouch for each other. docs/design/validation.md has the rules. */
#ifndef OC_TIES_H
#define OC_TIES_H

#include "demod/candidates/candidates.h"

/* A result's rows with their ties. Those are the rivals of the rows' peaks, and for rows that are
 * sifted, what changes if they are sifted again with every sum nudged one way and then the other.
 */
oc_status oc_rank_candidates(oc_template_peaks peaks, const oc_sizes *sizes, float false_alarm,
                             unsigned thread_count, oc_candidates *candidates);

/* Its steps. Each even `number` nudges differently, and the next one does the opposite. */
void oc_add_rival_ties(oc_template_peaks template_peaks, const oc_sizes *sizes,
                       oc_candidates *candidates);
oc_status oc_rank_nudged(oc_template_peaks template_peaks, const oc_sizes *sizes, float false_alarm,
                         uint32_t number, oc_candidates *rows);
void oc_add_differences_as_ties(const oc_candidates *nudged, oc_candidates *own);

#endif
