#include "demod/staged/follow_up.h"

#include "demod/candidates/significance.h"
#include "demod/integers.h"
#include "demod/method.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>

/* Few screened survivors need any work, and threads would queue for them one by one. */
enum { SCREENED_CHUNK = 32 };

typedef struct {
    const oc_follow_up *follow_up;
    oc_survivor *survivors;
    uint32_t count;
    uint32_t chunk_length;            /* the survivors that a thread takes at once */
    oc_staged_signal *signals;        /* the survivors, and then their descendants */
    oc_promising_children *promising; /* NULL without a screen */
} round_work;

static oc_staged_signal signal_of(const oc_follow_up *follow_up, const oc_survivor *survivor) {
    const oc_sizes *sizes = &follow_up->follower->staging->half_sizes;
    const uint32_t id = survivor->peak.template_id;
    const oc_peak *held =
        follow_up->finalists
            ? oc_toplist_find(follow_up->finalists, survivor->level, survivor->peak.bin)
            : NULL;
    return (oc_staged_signal){
        follow_up->templates[id],
        sizes->method->peak_frequency_hz(sizes, survivor->level, &survivor->peak),
        id / follow_up->half_template_count,
        survivor->level,
        survivor->peak.sum,
        held ? held->sum : 0};
}

static oc_witness witness_at(const oc_survivor *survivor, float first_sum) {
    if (!(first_sum > 0 && isfinite(first_sum)))
        return (oc_witness){0};
    return (oc_witness){(float)oc_uncapped_significance(1U << survivor->level, first_sum),
                        survivor->peak.highest_bin};
}

oc_witness oc_witness_of(const oc_survivor *followed) {
    return witness_at(followed, followed->first_sum);
}

static oc_witness *witness_in(const oc_batch *round, const oc_survivor *survivor) {
    return &round->witnesses[survivor->peak.template_id - round->first_template_id];
}

static void set_witnesses(const round_work *work, const oc_batch *round, float factor) {
    memset(round->witnesses, 0, round->count * sizeof *round->witnesses);
    for (const oc_survivor *one = work->survivors; one < work->survivors + work->count; one++) {
        const oc_witness offered = witness_at(one, factor * one->first_sum);
        oc_witness_offer(witness_in(round, one), offered.sum, offered.bin);
    }
}

/* Leaves to the CPU the survivors that may pass their first step or be a witness. */
static void drop_failures(const round_work *work, const oc_batch *round) {
    for (uint32_t index = 0; index < work->count; index++)
        work->survivors[index].first_sum = work->promising[index].best_sum;
    if (round)
        set_witnesses(work, round, 1 - oc_screen_margin);
    for (uint32_t index = 0; index < work->count; index++) {
        oc_survivor *one = &work->survivors[index];
        const float most_sum = one->first_sum / (1 - oc_screen_margin);
        if (most_sum <= oc_step_threshold(work->follow_up->follower, &work->signals[index], 1) &&
            (!round || witness_at(one, most_sum).sum < witness_in(round, one)->sum))
            work->signals[index].sum = one->first_sum = 0;
    }
}

static oc_status screen(round_work *work, const oc_batch *round) {
    const oc_follow_up *with = work->follow_up;
    OC_NEW(work->promising, work->count);
    OC_TRY(oc_screen_survivors(
        (oc_screening){with->screen, with->follower, with->thread_count, with->frames},
        &(oc_survivors){work->survivors, work->count}, work->signals, work->promising));
    drop_failures(work, round);
    return OC_OK;
}

static void follow_some(void *context, unsigned thread, uint32_t chunk) {
    const round_work *work = context;
    const uint32_t end = oc_min_u32(work->count, (chunk + 1) * work->chunk_length);
    for (uint32_t index = chunk * work->chunk_length; index < end; index++) {
        const oc_staged_signal survivor = work->signals[index];
        if (survivor.sum > 0)
            work->signals[index] = oc_follow_survivor(
                work->follow_up->follower, &survivor,
                work->promising ? work->promising + index : NULL, &work->follow_up->frames[thread],
                &work->survivors[index].first_sum);
    }
}

oc_status oc_follow_all(const oc_follow_up *follow_up, const oc_survivors *survivors,
                        const oc_batch *round, oc_staged_signal **outcomes) {
    OC_NEW(*outcomes, survivors->count);
    round_work work = {follow_up, survivors->items, survivors->count,
                       follow_up->screen ? SCREENED_CHUNK : 1, *outcomes};
    const oc_batch *witnessed = round && round->witnesses ? round : NULL;
    for (uint32_t index = 0; index < work.count; index++)
        work.signals[index] = signal_of(follow_up, &work.survivors[index]);
    const oc_status status = follow_up->screen ? screen(&work, witnessed) : OC_OK;
    if (status == OC_OK)
        oc_parallel_for(follow_up->thread_count, oc_divide_up(work.count, work.chunk_length),
                        follow_some, &work);
    if (status == OC_OK && witnessed)
        set_witnesses(&work, witnessed, 1);
    free(work.promising);
    return status;
}
