/* Follows a survivor of one half coherently to the whole length of the series. */
#ifndef OC_FOLLOWER_H
#define OC_FOLLOWER_H

#include "demod/staged/branching.h"
#include "demod/staged/track_frame.h"

enum { OC_STEPS = 2 };         /* to three quarters of the series, and to the whole */
enum { OC_KEPT_CHILDREN = 4 }; /* the most that go on from one step to the next */

/* A possible pulsar. The clock of its motion starts with the half in which it survived. */
typedef struct {
    oc_template motion;
    double spin_hz;
    uint32_t half, level;
    float sum; /* of its harmonics' powers, over the segments that it has been followed through */
    float held_sum; /* for a survivor, that of the finalist that already has its bin, or 0 */
} oc_staged_signal;

/* All that following needs. It does not change once it is open, so threads can share it. */
typedef struct {
    const oc_staging *staging;
    const oc_short_spectra *spectra;
    const oc_track_kernels *kernels;
    oc_planes planes;
    /* The first range is the half itself, and each step lengthens it until it is the whole. */
    oc_plane_vectors ranges[OC_HALVES][OC_STEPS + 1];
    oc_thresholds goal_sums, finalist_sums;              /* over the whole series */
    oc_block_rotations rotations[2 * OC_MOST_HARMONICS]; /* those of h harmonics start at h */
} oc_follower;

/* The spectra may be filled in later. Close the follower in any case. */
oc_status oc_follower_open(const oc_staging *staging, const oc_short_spectra *spectra,
                           const oc_track_kernels *kernels, oc_follower *follower);
void oc_follower_close(oc_follower *follower);

/* The sum that a survivor's descendants must exceed in a step. */
float oc_step_threshold(const oc_follower *follower, const oc_staged_signal *survivor,
                        uint32_t step);

/* What a GPU's screen has found in a survivor's first step. */
enum { OC_MOST_PROMISING_CHILDREN = 16 };
typedef struct {
    float best_sum; /* infinite if the survivor was not screened */
    /* The children that may be kept or be the best, numbered in the order of their visits. If there
     * are more than fit here, all children count. */
    uint32_t count, numbers[OC_MOST_PROMISING_CHILDREN];
} oc_promising_children;

/* Gives the survivor's best descendant over the whole series, or a sum of 0 if all of them fall
 * below the thresholds. `frame` is room for one thread's work. `*first_sum` is that of its best
 * child in the first step, whether that passes or not. `promising` may be NULL, and only saves
 * time. */
oc_staged_signal oc_follow_survivor(const oc_follower *follower, const oc_staged_signal *survivor,
                                    const oc_promising_children *promising, oc_track_frame *frame,
                                    float *first_sum);

/* Puts a signal into a list that is sorted by falling sums. If that is full, its last one goes. */
void oc_insert_signal(const oc_staged_signal *signal, oc_staged_signal *items, uint32_t capacity,
                      uint32_t *count);

static inline double oc_effective_hz(const oc_staged_signal *signal) {
    return signal->spin_hz * oc_effective_harmonic(signal->level);
}

/* The effective frequency over -f, in sixths of an octave. Where children are shared, a template's
 * survivors have the same ones if this is the same. */
int32_t oc_frequency_class(const oc_staging *staging, const oc_staged_signal *survivor);

double oc_signal_significance(const oc_staged_signal *signal);

/* These show the first step to a screen: a signal as a parent after so many steps, the children
 * that a survivor has, and the largest power of one of them in the units of the spectra. */
oc_track_parent oc_track_parent_of(const oc_follower *follower, const oc_staged_signal *signal,
                                   uint32_t step);
void oc_visit_first_children(const oc_follower *follower, const oc_staged_signal *survivor,
                             oc_child_visitor *visit, void *context);
float oc_first_child_power(const oc_follower *follower, const oc_staged_signal *survivor,
                           uint32_t plane, const float weights[2], oc_track_frame *frame);

#endif
