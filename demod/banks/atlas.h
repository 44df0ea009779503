/* Finds the templates nearest to an orbit.
 *
 * The tracks of many orbits span many dimensions, but those of a narrow range of sweeps span few.
 * So each such range has a chart: a basis for its tracks, and a tree of the templates near it. */
#ifndef OC_ATLAS_H
#define OC_ATLAS_H

#include "demod/banks/kd_tree.h"
#include "demod/banks/tracks.h"
#include "demod/inputs/bank.h"

typedef struct {
    double basis[OC_KEY_LENGTH - 1][OC_MAX_NODES];
    oc_kd_tree tree;
} oc_chart;

typedef struct {
    const oc_track_space *space;
    oc_chart *charts;
    uint32_t chart_count;
} oc_atlas;

/* Close it in any case. */
oc_status oc_atlas_open(const oc_track_space *space, oc_atlas *atlas);
void oc_atlas_close(oc_atlas *atlas);

/* Replaces the templates. */
oc_status oc_atlas_fill(oc_atlas *atlas, const oc_bank *bank);

/* The orbit is within the request's limits. Its distances may be a little short, but never long. */
void oc_atlas_find(const oc_atlas *atlas, const oc_orbit *orbit, const double *track,
                   oc_nearest *nearest);

#endif
