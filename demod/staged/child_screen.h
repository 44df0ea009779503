/* Lets a GPU do the bulk of the follow-up. Nearly all of that work is the first step, which most
 * survivors fail. So the GPU sums every child of that step, and the CPU then follows only the
 * children that are near or above the threshold, exactly as it would have without it. */
#ifndef OC_CHILD_SCREEN_H
#define OC_CHILD_SCREEN_H

#include "demod/staged/follower.h"
#include "demod/staged/survivors.h"

/* The most in one call. This keeps a launch short on a slow card. */
enum {
    OC_MOST_SCREENED_PARENTS = 1 << 15,
    OC_MOST_SCREENED_CHILDREN = 1 << 19,
    OC_MOST_SCREENED_POWERS = 1 << 20
};

typedef struct {
    oc_screened_step step;
    const oc_screened_parent *parents;
    const oc_screened_child *children;
    uint32_t parent_count, child_count, power_count;
} oc_screen_call;

/* A device that sums children. Each kind extends it, as the first member of its own state. */
typedef struct oc_child_screen oc_child_screen;
struct oc_child_screen {
    /* Takes the follower's spectra, planes and rotations. */
    oc_status (*load)(oc_child_screen *screen, const oc_follower *follower);
    /* Gives each child's largest power over the offsets of its frequency, in the spectra's units.
     * They are valid until the next call. */
    oc_status (*run)(oc_child_screen *screen, const oc_screen_call *call, const float **powers);
    void (*close)(oc_child_screen *screen);
};

typedef struct {
    oc_child_screen *screen;
    const oc_follower *follower;
    uint32_t thread_count;
    oc_track_frame *frame; /* room for checking the device's sums */
} oc_screening;

/* A GPU's rounding now and then picks the next bin of a spectrum, which changes a sum by about a
 * hundredth. It is taken to err by at most this share. */
static const float oc_screen_margin = 0.04f;

/* The survivors are all of one round, and `signals` are the same in the follower's terms. It fails
 * with OC_ERROR_DEVICE_WRONG if a sum that it checks differs from the CPU's. */
oc_status oc_screen_survivors(oc_screening screening, const oc_survivors *survivors,
                              const oc_staged_signal *signals, oc_promising_children *promising);

#endif
