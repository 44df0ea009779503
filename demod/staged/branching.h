/* Lists the motions that agree with a parent over a short time, finely enough for a longer one. */
#ifndef OC_BRANCHING_H
#define OC_BRANCHING_H

#include "demod/staged/planes.h"

/* The phase vectors of every plane's shapes, over one range of segments. */
typedef struct {
    oc_segment_range range;
    double *vectors;
    oc_form *metrics;
} oc_plane_vectors;

/* Free them in any case. */
oc_status oc_make_plane_vectors(const oc_planes *planes, oc_segment_range range,
                                oc_plane_vectors *vectors);
void oc_plane_vectors_free(oc_plane_vectors *vectors);

/* It is called for each child, plane by plane. */
typedef void oc_child_visitor(void *context, uint32_t plane, const double weights[2]);

/* Distances are the standard deviation of a difference in delay, less its mean and trend. */
typedef struct {
    const oc_planes *planes;
    const oc_plane_vectors *of_parent, *of_children; /* over the range of each */
    const double *parent_vector;
    double reach_s;  /* of a child from the parent, over the parent's range */
    double radius_s; /* that each child covers, over the children's range */
    oc_child_visitor *visit;
    void *context;
    /* Each plane's lattice is then the same for every parent, and is not centred on this one. */
    bool is_anchored;
} oc_branching;

/* The children's planes are this many radii apart. */
static const double oc_plane_spacing_in_radii = 1.3;

void oc_branch(const oc_branching *branching);

#endif
