/* Follows the survivors of a round, on all threads and with a GPU's screen. */
#ifndef OC_FOLLOW_UP_H
#define OC_FOLLOW_UP_H

#include "demod/search/backend.h"
#include "demod/staged/child_screen.h"
#include "demod/staged/survivors.h"

typedef struct {
    const oc_follower *follower;
    const oc_template *templates; /* the halves' bank, twice */
    uint32_t half_template_count;
    oc_child_screen *screen; /* or NULL; with one, the survivors must all be of one half */
    uint32_t thread_count;
    oc_track_frame *frames;      /* one for each thread */
    const oc_toplist *finalists; /* of the earlier rounds, or NULL */
} oc_follow_up;

/* Gives each survivor's best descendant over the whole series; release those with free(), in any
 * case. `round` may be NULL, and otherwise gets its witnesses, if it has room for them. */
oc_status oc_follow_all(const oc_follow_up *follow_up, const oc_survivors *survivors,
                        const oc_batch *round, oc_staged_signal **outcomes);

/* A template's witness is its survivor with the most significant child in the first step, which is
 * known only once they have all been followed. It holds that significance and the survivor's
 * highest bin. */
oc_witness oc_witness_of(const oc_survivor *followed);

#endif
