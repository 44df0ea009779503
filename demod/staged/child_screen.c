#include "demod/staged/child_screen.h"

#include "demod/integers.h"
#include "demod/staged/child_lists.h"
#include "wrappers/os/threads.h"

enum { CHECKED_CHILDREN = 4, FIRST_TEMPLATES = 128, CHUNK_PARENTS = 1024 };

/* A check allows this share of a child's power, plus that of the noise. */
static const double check_tolerance = 0.2;

/* One call of the device. `listed` are the survivors of its parents. */
typedef struct {
    const oc_child_lists *lists;
    const oc_listed_survivor *listed;
    oc_screen_call call;
    const float *powers;
    double noise_power;
    oc_promising_children *promising;
} launch;

static oc_status check_powers(const launch *self) {
    const oc_screening *screening = &self->lists->screening;
    const oc_screened_parent *parents = self->call.parents;
    uint32_t parent = 0;
    for (uint64_t check = 0; check < CHECKED_CHILDREN; check++) {
        const size_t index = (self->call.power_count - 1) * check / (CHECKED_CHILDREN - 1);
        while (parent + 1 < self->call.parent_count && parents[parent + 1].first_power <= index)
            parent++;
        const oc_screened_child *child =
            &self->call.children[parents[parent].first_child + index - parents[parent].first_power];
        const double expected = oc_first_child_power(
            screening->follower, &self->lists->signals[self->listed[parent].survivor], child->plane,
            child->weights, screening->frame);
        if (!(fabs(self->powers[index] - expected) <=
              check_tolerance * (expected + self->noise_power)))
            return OC_FAIL(OC_ERROR_DEVICE_WRONG, "a sum of the follow-up differs from the CPU's");
    }
    return OC_OK;
}

/* Gives the largest powers, in falling order. */
static void find_best(const float *powers, uint32_t count, float best[OC_KEPT_CHILDREN]) {
    for (const float *power = powers; power < powers + count; power++) {
        for (int place = OC_KEPT_CHILDREN - 1; place >= 0 && *power > best[place]; place--) {
            if (place < OC_KEPT_CHILDREN - 1)
                best[place + 1] = best[place];
            best[place] = *power;
        }
    }
}

static oc_promising_children promising_among(const launch *self, uint32_t parent) {
    const oc_listed_survivor *listed = &self->listed[parent];
    if (listed->child_count == OC_UNLISTED)
        return (oc_promising_children){INFINITY, OC_UNLISTED};
    const uint32_t first = self->call.parents[parent].first_power;
    float best[OC_KEPT_CHILDREN] = {0};
    find_best(self->powers + first, listed->child_count, best);
    const double passing =
        self->noise_power * oc_step_threshold(self->lists->screening.follower,
                                              &self->lists->signals[listed->survivor], 1);
    /* A child counts if it may be the best, or may both pass and be among those that are kept. */
    const float sure = 1 - oc_screen_margin,
                least = sure * fmaxf(fminf((float)passing, sure * best[0]),
                                     sure * best[OC_KEPT_CHILDREN - 1]);
    oc_promising_children found = {(float)(best[0] / self->noise_power)};
    for (uint32_t number = 0; number < listed->child_count; number++)
        if (self->powers[first + number] >= least && found.count++ < OC_MOST_PROMISING_CHILDREN)
            found.numbers[found.count - 1] = number;
    return found;
}

static void judge_chunk(void *context, unsigned thread, uint32_t chunk) {
    (void)thread;
    const launch *self = context;
    const uint32_t end = oc_min_u32(self->call.parent_count, (chunk + 1) * CHUNK_PARENTS);
    for (uint32_t parent = chunk * CHUNK_PARENTS; parent < end; parent++)
        self->promising[self->listed[parent].survivor] = promising_among(self, parent);
}

/* Takes as many of the listed survivors from `*first` on as one call can. */
static oc_status screen_some(const oc_child_lists *lists, uint32_t *first, uint32_t end,
                             oc_promising_children *promising) {
    const oc_screening *screening = &lists->screening;
    const oc_follower *follower = screening->follower;
    launch self = {lists,
                   lists->listed + *first,
                   {lists->step, lists->parents + *first, lists->children,
                    .child_count = oc_min_u32(lists->child_count, OC_MOST_SCREENED_CHILDREN)},
                   .noise_power = oc_noise_power_in(
                       follower->spectra, follower->ranges[lists->signals->half][1].range),
                   .promising = promising};
    for (; *first < end && self.call.parent_count < OC_MOST_SCREENED_PARENTS; ++*first) {
        const uint32_t listed_count = lists->listed[*first].child_count,
                       count = listed_count == OC_UNLISTED ? 0 : listed_count;
        if (self.call.power_count + count > OC_MOST_SCREENED_POWERS)
            break;
        lists->parents[*first].first_power = self.call.power_count;
        self.call.power_count += count;
        self.call.parent_count++;
    }
    if (self.call.power_count > 0) {
        OC_TRY(screening->screen->run(screening->screen, &self.call, &self.powers));
        OC_TRY(check_powers(&self));
    }
    oc_parallel_for(screening->thread_count, oc_divide_up(self.call.parent_count, CHUNK_PARENTS),
                    judge_chunk, &self);
    return OC_OK;
}

static oc_status screen_all(oc_child_lists *lists, oc_promising_children *promising) {
    /* Each turn lists as many templates as would have filled half of the room in the last. */
    for (uint32_t done = 0, count = FIRST_TEMPLATES; done < lists->template_count;) {
        count = oc_min_u32(count, lists->template_count - done);
        oc_list_children(lists, done, count);
        for (uint32_t first = lists->firsts[done]; first < lists->firsts[done + count];)
            OC_TRY(screen_some(lists, &first, lists->firsts[done + count], promising));
        done += count;
        count =
            (uint32_t)(1 + 0.5 * OC_MOST_SCREENED_CHILDREN * count / (lists->child_count + 1.0));
    }
    return OC_OK;
}

oc_status oc_screen_survivors(oc_screening screening, const oc_survivors *survivors,
                              const oc_staged_signal *signals, oc_promising_children *promising) {
    if (survivors->count == 0)
        return OC_OK;
    oc_child_lists lists;
    oc_status status = oc_child_lists_open(screening, survivors, signals, &lists);
    if (status == OC_OK)
        status = screen_all(&lists, promising);
    oc_child_lists_close(&lists);
    return status;
}
