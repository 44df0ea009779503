/* The best sums so far: for each level, the 100 best bins.
 *
 * Peaks have a total order (larger sum, then earlier template, then lower bin), so the content does
 * not depend on the order of adding. Threads, batches and resuming therefore change no row. */
#ifndef OC_TOPLIST_H
#define OC_TOPLIST_H

#include "demod/harmonics.h"

enum { OC_TOPLIST_LENGTH = 100 };

typedef struct {
    float sum;
    uint32_t template_id; /* its place in the bank, from 0 */
    uint32_t bin;         /* of the fundamental */
} oc_peak;

/* All zeros is an empty list. Each level is sorted, best first. */
typedef struct {
    uint32_t count[OC_LEVELS];
    oc_peak peaks[OC_LEVELS][OC_TOPLIST_LENGTH];
} oc_toplist;

void oc_toplist_add(oc_toplist *list, uint32_t level, oc_peak peak);
void oc_toplist_merge(oc_toplist *list, const oc_toplist *other);

/* Raises `thresholds` to what a sum must exceed to enter `list`, if it would lose a tie: that is,
 * if it comes from a later template, or from a higher bin of the latest one. */
oc_thresholds oc_toplist_raise(const oc_toplist *list, oc_thresholds thresholds);

#endif
