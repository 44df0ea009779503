/* Sums the children of one parent, and hands each to whoever asked. */
#ifndef OC_SIBLINGS_H
#define OC_SIBLINGS_H

#include "demod/staged/follower.h"

/* Which children a parent gets: those for the range of `step`, where its own is of `parent_step`.
 */
typedef struct {
    uint32_t parent_step, step;
    double reach_s, radius_s;
    bool is_anchored; /* see branching.h */
} oc_child_choice;

/* The caller sets the members up to `outcome`. */
typedef struct oc_siblings oc_siblings;
struct oc_siblings {
    const oc_follower *follower;
    const oc_staged_signal *parent;
    oc_track_frame *frame;
    uint32_t level; /* of the children's sums */
    void (*assess)(oc_siblings *self, const double weights[2], const oc_block_sums *blocks,
                   double spin_hz);
    void *outcome;

    oc_segment_range range;
    uint32_t plane; /* whose shapes the frame holds */
    double start_s, observed_hz, noise_power;
};

/* Lists the children without summing them. */
void oc_visit_children(const oc_follower *follower, const oc_staged_signal *parent,
                       oc_child_choice choice, oc_child_visitor *visit, void *context);

void oc_try_children(oc_siblings *siblings, oc_child_choice choice);

/* These try chosen children. The context is the siblings. */
void oc_start_siblings(oc_siblings *siblings, oc_child_choice choice);
oc_child_visitor oc_try_child;

/* For `assess`: the offset of the frequency that has the largest power, and the child as a signal.
 * Powers are in the units of the spectra. */
int oc_best_offset(const oc_siblings *siblings, const oc_block_sums *blocks, float *power);
oc_staged_signal oc_child_of(const oc_siblings *siblings, const double weights[2], double spin_hz,
                             double power);

#endif
