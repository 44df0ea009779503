/* Lays out what the loops of track_sums.h need for the children of one parent. */
#ifndef OC_TRACK_FRAME_H
#define OC_TRACK_FRAME_H

#include "demod/staged/planes.h"
#include "demod/staged/track_sums.h"

typedef struct {
    const oc_template *motion;
    double spin_hz;
    double start_s; /* of its clock, and of its children's */
    oc_segment_range range;
} oc_track_parent;

double oc_mean_observed_hz(const oc_planes *planes, oc_track_parent parent);

/* Fills in all but the shapes, for children that span `range`. Returns the parent's mean observed
 * frequency with more digits than the frame holds. */
double oc_start_track_frame(const oc_planes *planes, const oc_short_spectra *spectra,
                            oc_track_parent parent, oc_segment_range range, oc_track_frame *frame);

void oc_set_track_shapes(const oc_planes *planes, uint32_t plane, double start_s,
                         oc_segment_range range, oc_track_frame *frame);

#endif
