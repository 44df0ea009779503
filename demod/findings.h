/* A toplist's peaks with their orbits: all that the ranking needs of a search. */
#ifndef OC_FINDINGS_H
#define OC_FINDINGS_H

#include "demod/orbit.h"
#include "demod/toplist.h"

typedef struct {
    uint32_t level;
    oc_peak peak;
    oc_orbit orbit;
} oc_finding;

/* `count` peaks and then their rivals, each level by level and best first. Release `items` with
 * free(). */
typedef struct {
    oc_finding *items;
    uint32_t count, rival_count;
} oc_findings;

/* `bank_orbits` is the whole bank. */
oc_status oc_list_findings(const oc_toplist *list, const oc_orbit *bank_orbits,
                           oc_findings *findings);

/* Makes `findings` what one toplist of this length would have kept of both. */
oc_status oc_join_findings(oc_findings *findings, oc_findings other, uint32_t toplist_length);

#endif
