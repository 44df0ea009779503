/* Findings as the telescope saw them. Each template shifts frequencies by its own Doppler factor;
 * with that undone, the peaks of different templates can be compared. */
#ifndef OC_SIGHTINGS_H
#define OC_SIGHTINGS_H

#include "demod/candidates.h"

typedef struct {
    oc_candidate row;
    uint32_t level, template_id;
    double sum;
    double bin; /* the fundamental's mean frequency at the telescope, in bins */
    /* The template's mean speed over c, and the most that it strays from that. */
    double speed, wander;
} oc_sighting;

/* Level by level, and within a level by `bin`. Release `items` with free(). */
typedef struct {
    oc_sighting *items;
    uint32_t level_starts[OC_LEVELS + 1];
} oc_sightings;

oc_status oc_list_sightings(oc_findings findings, const oc_sizes *sizes, oc_sightings *sightings);

/* The largest sum of a level within `radius_bins` of a fundamental, or NULL. */
const oc_sighting *oc_strongest_near(const oc_sightings *sightings, uint32_t level, double bin,
                                     double radius_bins);

#endif
