#include "demod/staged/child_lists.h"

#include "demod/integers.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>

enum { LONGEST_LIST = 1 << 15 };

static oc_status sort_by_template(const oc_survivors *survivors, oc_child_lists *lists) {
    const oc_survivor *items = survivors->items;
    uint32_t least_id = UINT32_MAX, most_id = 0;
    for (uint32_t index = 0; index < survivors->count; index++) {
        least_id = oc_min_u32(least_id, items[index].peak.template_id);
        most_id = oc_max_u32(most_id, items[index].peak.template_id);
    }
    lists->template_count = most_id - least_id + 1;
    OC_NEW(lists->firsts, lists->template_count + 1);
    OC_NEW(lists->listed, survivors->count);
    /* Each template's count becomes its end, and then falls to its start. */
    for (uint32_t index = 0; index < survivors->count; index++)
        lists->firsts[items[index].peak.template_id - least_id]++;
    for (uint32_t number = 0; number < lists->template_count; number++)
        lists->firsts[number + 1] += lists->firsts[number];
    for (uint32_t index = survivors->count; index-- > 0;)
        lists->listed[--lists->firsts[items[index].peak.template_id - least_id]].survivor = index;
    return OC_OK;
}

oc_status oc_child_lists_open(oc_screening screening, const oc_survivors *survivors,
                              const oc_staged_signal *signals, oc_child_lists *lists) {
    const oc_follower *follower = screening.follower;
    const oc_staging *staging = follower->staging;
    const oc_segment_range parents = follower->ranges[signals->half][0].range,
                           children = follower->ranges[signals->half][1].range;
    const double start_s = oc_half_start_s(staging, signals->half);
    *lists =
        (oc_child_lists){screening,
                         signals,
                         {staging->segment_count, follower->spectra->bin_count, parents.first,
                          parents.count, children.first, children.count,
                          (float)(oc_segment_middle_s(staging, children.first) - start_s),
                          (float)oc_segment_s(staging), (float)follower->spectra->bins_per_hz}};
    OC_NEW(lists->start_delays_s, follower->planes.count);
    for (uint32_t plane = 0; plane < follower->planes.count; plane++)
        oc_plane_delays_s(&follower->planes, &follower->planes.items[plane], start_s,
                          lists->start_delays_s[plane]);
    OC_NEW(lists->parents, survivors->count);
    OC_NEW(lists->children, OC_MOST_SCREENED_CHILDREN);
    OC_NEW(lists->thread_children, (size_t)screening.thread_count * LONGEST_LIST);
    return sort_by_template(survivors, lists);
}

void oc_child_lists_close(oc_child_lists *lists) {
    free(lists->start_delays_s);
    free(lists->listed);
    free(lists->parents);
    free(lists->firsts);
    free(lists->children);
    free(lists->thread_children);
}

typedef struct {
    const oc_child_lists *lists;
    oc_screened_child *children;
    uint32_t count;
} child_list;

static void add_child(void *context, uint32_t plane, const double weights[2]) {
    child_list *list = context;
    const double *delays_s = list->lists->start_delays_s[plane];
    if (list->count < LONGEST_LIST)
        list->children[list->count] =
            (oc_screened_child){plane,
                                {(float)weights[0], (float)weights[1]},
                                (float)(weights[0] * delays_s[0] + weights[1] * delays_s[1])};
    list->count++;
}

/* Returns their count, or OC_UNLISTED. */
static uint32_t add_children(oc_child_lists *lists, unsigned thread,
                             const oc_staged_signal *survivor, uint32_t *first_child) {
    child_list list = {lists, lists->thread_children + (size_t)thread * LONGEST_LIST};
    oc_visit_first_children(lists->screening.follower, survivor, add_child, &list);
    if (list.count > LONGEST_LIST)
        return OC_UNLISTED;
    *first_child = atomic_fetch_add(&lists->child_count, list.count);
    if (*first_child + list.count > OC_MOST_SCREENED_CHILDREN)
        return OC_UNLISTED;
    memcpy(lists->children + *first_child, list.children, list.count * sizeof *list.children);
    return list.count;
}

static int by_class(const void *first, const void *second) {
    const oc_listed_survivor *a = first, *b = second;
    if (a->frequency_class != b->frequency_class)
        return a->frequency_class < b->frequency_class ? -1 : 1;
    return (a->survivor > b->survivor) - (a->survivor < b->survivor);
}

static void list_template(void *context, unsigned thread, uint32_t number) {
    oc_child_lists *lists = context;
    const oc_follower *follower = lists->screening.follower;
    const uint32_t *bounds = lists->firsts + lists->first_template + number,
                   count = bounds[1] - bounds[0];
    if (count == 0)
        return;
    oc_listed_survivor *listed = lists->listed + bounds[0];
    for (oc_listed_survivor *one = listed; one < listed + count; one++)
        one->frequency_class =
            oc_frequency_class(follower->staging, &lists->signals[one->survivor]);
    qsort(listed, count, sizeof *listed, by_class);

    oc_track_parent track = oc_track_parent_of(follower, &lists->signals[listed->survivor], 0);
    track.spin_hz = 1;
    const double observed_over_spin = oc_mean_observed_hz(&follower->planes, track);
    const double first_s =
        oc_segment_middle_s(follower->staging, lists->step.child_first) - track.start_s;
    uint32_t first_child = 0, child_count = 0;
    for (uint32_t index = 0; index < count; index++) {
        const oc_staged_signal *survivor = &lists->signals[listed[index].survivor];
        if (index == 0 || listed[index].frequency_class != listed[index - 1].frequency_class)
            child_count = add_children(lists, thread, survivor, &first_child);
        listed[index].child_count = child_count;
        const double observed_hz = survivor->spin_hz * observed_over_spin;
        lists->parents[bounds[0] + index] =
            (oc_screened_parent){(float)observed_hz, oc_fixed_phase(observed_hz * first_s),
                                 oc_fixed_phase(observed_hz * oc_segment_s(follower->staging)),
                                 1U << survivor->level, first_child};
    }
}

void oc_list_children(oc_child_lists *lists, uint32_t first_template, uint32_t template_count) {
    lists->first_template = first_template;
    lists->child_count = 0;
    oc_parallel_for(lists->screening.thread_count, template_count, list_template, lists);
}
