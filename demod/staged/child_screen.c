#include "demod/staged/child_screen.h"

#include "demod/integers.h"
#include "demod/staged/track_frame.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { BUFFERED_CHILDREN = 256, CHECKED_CHILDREN = 4, USUAL_CHILDREN = 64 };

/* A check allows this share of a child's power, plus that of the noise. */
static const double check_tolerance = 0.2;

typedef struct {
    oc_screening screening;
    const oc_staged_signal *survivors;
    float *first_sums;
    oc_screened_step step;
    double (*start_delays_s)[2]; /* of each plane's shapes */
    oc_screened_parent *parents;
    oc_screened_child *children;
    float *powers;
    atomic_uint child_count;
} screen_work;

/* One survivor's children, which join those of the others a few hundred at a time. */
typedef struct {
    screen_work *work;
    uint32_t parent, count;
    oc_screened_child children[BUFFERED_CHILDREN];
} child_buffer;

/* A survivor whose children find no room is left to the CPU. */
static void flush(child_buffer *buffer) {
    screen_work *work = buffer->work;
    const uint32_t first = atomic_fetch_add(&work->child_count, buffer->count);
    const uint32_t room = OC_MOST_SCREENED_CHILDREN - oc_min_u32(first, OC_MOST_SCREENED_CHILDREN);
    if (room > 0)
        memcpy(work->children + first, buffer->children,
               oc_min_u32(room, buffer->count) * sizeof *buffer->children);
    if (room < buffer->count)
        work->first_sums[buffer->parent] = INFINITY;
    buffer->count = 0;
}

static void add_child(void *context, uint32_t plane, const double weights[2]) {
    child_buffer *buffer = context;
    const double *delays_s = buffer->work->start_delays_s[plane];
    buffer->children[buffer->count++] =
        (oc_screened_child){buffer->parent,
                            plane,
                            {(float)weights[0], (float)weights[1]},
                            (float)(weights[0] * delays_s[0] + weights[1] * delays_s[1])};
    if (buffer->count == BUFFERED_CHILDREN)
        flush(buffer);
}

static void list_children(void *context, unsigned thread, uint32_t parent) {
    (void)thread;
    screen_work *work = context;
    const oc_follower *follower = work->screening.follower;
    const oc_staged_signal *survivor = &work->survivors[parent];
    const oc_track_parent track = oc_track_parent_of(follower, survivor, 0);
    const double observed_hz = oc_mean_observed_hz(&follower->planes, track);
    const double first_s = oc_segment_middle_s(follower->staging, work->step.child_first);
    work->parents[parent] = (oc_screened_parent){
        (float)observed_hz, oc_fixed_phase(observed_hz * (first_s - track.start_s)),
        oc_fixed_phase(observed_hz * oc_segment_s(follower->staging)), 1U << survivor->level};
    work->first_sums[parent] = 0;
    child_buffer buffer;
    buffer.work = work;
    buffer.parent = parent;
    buffer.count = 0;
    oc_visit_first_children(follower, survivor, add_child, &buffer);
    flush(&buffer);
}

static oc_status check_powers(const screen_work *work, uint32_t child_count, double noise_power) {
    for (uint64_t check = 0; check < CHECKED_CHILDREN; check++) {
        const size_t index = (child_count - 1) * check / (CHECKED_CHILDREN - 1);
        const oc_screened_child *child = &work->children[index];
        const double expected =
            oc_first_child_power(work->screening.follower, &work->survivors[child->parent],
                                 child->plane, child->weights, work->screening.frame);
        if (!(fabs(work->powers[index] - expected) <= check_tolerance * (expected + noise_power)))
            return OC_FAIL(OC_ERROR_DEVICE_WRONG, "a sum of the follow-up differs from the CPU's");
    }
    return OC_OK;
}

/* Gives the number of children that the survivors have. */
static oc_status screen_some(screen_work *work, uint32_t count, uint32_t *listed_count) {
    const oc_follower *follower = work->screening.follower;
    oc_child_screen *screen = work->screening.screen;
    work->child_count = 0;
    oc_parallel_for(work->screening.thread_count, count, list_children, work);
    *listed_count = work->child_count;
    const uint32_t child_count = oc_min_u32(*listed_count, OC_MOST_SCREENED_CHILDREN);
    const double noise_power =
        oc_noise_power_in(follower->spectra, follower->ranges[work->survivors->half][1].range);
    if (child_count > 0) {
        OC_TRY(screen->run(screen, work->step, work->parents, count, work->children, child_count,
                           work->powers));
        OC_TRY(check_powers(work, child_count, noise_power));
    }
    for (uint32_t index = 0; index < child_count; index++) {
        float *best = &work->first_sums[work->children[index].parent];
        const float sum = (float)(work->powers[index] / noise_power);
        *best = sum > *best ? sum : *best;
    }
    return OC_OK;
}

static oc_status screen_all(screen_work *work, uint32_t count) {
    const oc_follower *follower = work->screening.follower;
    const oc_staging *staging = follower->staging;
    const uint32_t half = work->survivors->half;
    const oc_segment_range parents = follower->ranges[half][0].range,
                           children = follower->ranges[half][1].range;
    const double start_s = oc_half_start_s(staging, half);
    work->step = (oc_screened_step){staging->segment_count,
                                    follower->spectra->bin_count,
                                    parents.first,
                                    parents.count,
                                    children.first,
                                    children.count,
                                    (float)(oc_segment_middle_s(staging, children.first) - start_s),
                                    (float)oc_segment_s(staging),
                                    (float)follower->spectra->bins_per_hz};
    OC_NEW(work->start_delays_s, follower->planes.count);
    for (uint32_t plane = 0; plane < follower->planes.count; plane++)
        oc_plane_delays_s(&follower->planes, &follower->planes.items[plane], start_s,
                          work->start_delays_s[plane]);
    OC_NEW(work->parents, OC_MOST_SCREENED_PARENTS);
    OC_NEW(work->children, OC_MOST_SCREENED_CHILDREN);
    OC_NEW(work->powers, OC_MOST_SCREENED_CHILDREN);
    /* Each call takes as many survivors as would have filled half of the room in the last. */
    uint32_t wanted = OC_MOST_SCREENED_CHILDREN / 2 / USUAL_CHILDREN, child_count;
    while (count > 0) {
        const uint32_t taken = oc_min_u32(wanted, count);
        OC_TRY(screen_some(work, taken, &child_count));
        work->survivors += taken;
        work->first_sums += taken;
        count -= taken;
        wanted = (uint32_t)fmin(OC_MOST_SCREENED_PARENTS,
                                1 + 0.5 * OC_MOST_SCREENED_CHILDREN * taken / (child_count + 1.0));
    }
    return OC_OK;
}

oc_status oc_screen_survivors(oc_screening screening, const oc_staged_signal *survivors,
                              uint32_t count, float *first_sums) {
    screen_work work = {screening, survivors};
    work.first_sums = first_sums;
    const oc_status status = count > 0 ? screen_all(&work, count) : OC_OK;
    free(work.start_delays_s);
    free(work.parents);
    free(work.children);
    free(work.powers);
    return status;
}
