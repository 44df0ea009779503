#include "demod/staged/shortlist.h"

#include "demod/integers.h"
#include "demod/staged/leakage.h"
#include "demod/staged/refinement.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>

enum { WEEDED_BY_THREAD = 16 };

/* A signal's significance may be this far below the goal before it is refined, and after. The
 * exhaustive search has a row of noise at about the second. */
static const double unrefined_margin = 5, refined_margin = 2;
/* Each template repeats and drops other samples, which moves a significance by up to about this.
 * A signal that is so near the goal gets several templates, as it does in the exhaustive search. */
static const double doubtful_margin = 1.5;
/* The last stage takes the nearest sample, which may cost a fast pulsar this much more. */
static const double resampling_margin = 2.5;

/* A fraction of the spin has the pulsar's harmonics and noise between them, and can win by luck.
 * Refining it would only fit that noise, so each doubling of the harmonics ranks this much lower.
 */
static const double level_handicap = 0.7;

typedef struct {
    double rank;
    const oc_staged_signal *signal;
} ranked_signal;

static int best_first(const void *first, const void *second) {
    const ranked_signal *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? 1 : -1;
    return (a->signal > b->signal) - (a->signal < b->signal);
}

/* The same motion with a clock that starts with the series. It is rounded as a row prints it, so
 * that a search with the row's template gives the row again. */
static oc_template from_series_start(const oc_staging *staging, const oc_staged_signal *signal) {
    oc_template motion = signal->motion;
    const double start_s = oc_emission_time_s(&motion, -oc_half_start_s(staging, signal->half));
    const oc_orbit *orbit = &motion.orbit;
    const oc_acceleration *acceleration = &motion.acceleration;
    switch (motion.kind) {
    case OC_TEMPLATE_ORBIT: {
        const double turns = orbit->phase_rad / (2 * M_PI) + start_s / orbit->period_s;
        return oc_orbit_template(oc_orbit_as_printed(
            (oc_orbit){orbit->period_s, orbit->radius_lt_s, 2 * M_PI * (turns - floor(turns)),
                       orbit->eccentricity, orbit->periastron_rad}));
    }
    case OC_TEMPLATE_ACCELERATION:
        return oc_acceleration_template(
            (oc_acceleration){oc_round_to_digits(acceleration->acceleration_m_s2, 12),
                              oc_round_to_digits(acceleration->jerk_m_s3, 12) + 0.0,
                              oc_round_to_digits(acceleration->epoch_s - start_s, 12)});
    }
    abort();
}

typedef struct {
    const oc_follow_up *follow_up;
    uint32_t most_templates;
    oc_known_signals *known;
    oc_bank *shortlist;
    oc_bank spares; /* which get the room that the signals' best motions leave */
    ranked_signal *ranked;
    uint32_t ranked_count, done_count;
    uint32_t weeded_count; /* up to here, those found to be explained have lost their signal */
    /* Each thread refines one of the next finalists, in case that is still unexplained in its turn.
     */
    const oc_staged_signal **in_hand;
    oc_fits *fits;
} chooser;

static oc_status append_motion(const oc_staging *staging, const oc_staged_signal *signal,
                               oc_bank *bank) {
    const oc_template motion = from_series_start(staging, signal);
    return oc_bank_append(bank, &motion, 1);
}

static oc_status list_fits(chooser *self, const oc_fits *fits) {
    const oc_staging *staging = self->follow_up->follower->staging;
    const double significance = oc_fits_significance(fits),
                 excess = significance - staging->goal_significance;
    if (excess < -refined_margin)
        return OC_OK;
    OC_TRY(oc_add_known_signal(self->known, fits->items));
    oc_log(OC_LOG_DEBUG, "shortlisted: %.6f Hz, %u harmonics, significance %.2f",
           fits->items->spin_hz, 1U << fits->items->level, significance);
    const bool is_doubtful =
        excess > -doubtful_margin && excess < doubtful_margin + resampling_margin;
    for (uint32_t index = 1; index < fits->count && is_doubtful; index++)
        if (oc_signal_significance(&fits->items[index]) > significance - doubtful_margin)
            OC_TRY(append_motion(staging, &fits->items[index], &self->spares));
    return append_motion(staging, fits->items, self->shortlist);
}

static bool is_unexplained(const chooser *self, const oc_staged_signal *finalist) {
    return oc_unexplained_significance(self->known, finalist) >=
           self->follow_up->follower->staging->goal_significance - unrefined_margin;
}

static void refine_one(void *context, unsigned thread, uint32_t index) {
    const chooser *self = context;
    self->fits[index] = oc_refine_signal(self->follow_up->follower, self->in_hand[index],
                                         &self->follow_up->frames[thread]);
}

static void weed_one(void *context, unsigned thread, uint32_t index) {
    (void)thread;
    const chooser *self = context;
    ranked_signal *one = &self->ranked[self->weeded_count + index];
    if (!is_unexplained(self, one->signal))
        one->signal = NULL;
}

/* A bright pulsar explains thousands of finalists. What is explained stays so, and therefore all
 * threads can weed them out ahead of their turn. */
static bool next_is_unexplained(chooser *self) {
    const uint32_t thread_count = self->follow_up->thread_count;
    if (self->done_count == self->weeded_count) {
        const uint32_t count =
            oc_min_u32(WEEDED_BY_THREAD * thread_count, self->ranked_count - self->weeded_count);
        oc_parallel_for(thread_count, count, weed_one, self);
        self->weeded_count += count;
    }
    const oc_staged_signal *signal = self->ranked[self->done_count].signal;
    return signal && is_unexplained(self, signal);
}

static oc_status take_next(chooser *self) {
    const uint32_t thread_count = self->follow_up->thread_count;
    uint32_t count = 0;
    for (; self->done_count < self->ranked_count && count < thread_count; self->done_count++)
        if (next_is_unexplained(self))
            self->in_hand[count++] = self->ranked[self->done_count].signal;
    oc_parallel_for(thread_count, count, refine_one, self);
    for (uint32_t index = 0; index < count; index++) {
        if (index > 0 && !is_unexplained(self, self->in_hand[index]))
            continue;
        if (self->shortlist->count == self->most_templates) {
            oc_log(OC_LOG_WARNING,
                   "--staged confirms at most %u templates here, so signals with a significance "
                   "below %.1f may be missing; zap any interference, or make the parts longer",
                   self->most_templates, oc_signal_significance(self->in_hand[index]));
            self->done_count = self->ranked_count;
            break;
        }
        OC_TRY(list_fits(self, &self->fits[index]));
    }
    return OC_OK;
}

static void rank_one(void *context, unsigned thread, uint32_t index) {
    (void)thread;
    const chooser *self = context;
    ranked_signal *one = &self->ranked[index];
    one->rank =
        oc_significance_as_pulse(self->known, one->signal) - level_handicap * one->signal->level;
}

static oc_status choose(chooser *self, const oc_staged_signal *finalists, uint32_t finalist_count,
                        oc_poller poller) {
    OC_NEW(self->ranked, finalist_count);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a list of pointers
    OC_NEW(self->in_hand, self->follow_up->thread_count);
    OC_NEW(self->fits, self->follow_up->thread_count);
    OC_TRY(oc_known_signals_open(self->follow_up->follower, self->most_templates, &self->known));
    for (const oc_staged_signal *signal = finalists; signal < finalists + finalist_count; signal++)
        if (signal->sum > 0)
            self->ranked[self->ranked_count++].signal = signal;
    oc_parallel_for(self->follow_up->thread_count, self->ranked_count, rank_one, self);
    qsort(self->ranked, self->ranked_count, sizeof *self->ranked, best_first);
    while (self->done_count < self->ranked_count) {
        OC_TRY(take_next(self));
        OC_TRY(oc_poll(poller));
    }
    const uint32_t spare_count =
        oc_min_u32(self->spares.count, self->most_templates - self->shortlist->count);
    return spare_count ? oc_bank_append(self->shortlist, self->spares.templates, spare_count)
                       : OC_OK;
}

oc_status oc_make_shortlist(const oc_follow_up *follow_up, const oc_staged_signal *finalists,
                            uint32_t finalist_count, uint32_t most_templates, oc_poller poller,
                            oc_bank *shortlist) {
    chooser self = {follow_up, most_templates, .shortlist = shortlist};
    const oc_status status = choose(&self, finalists, finalist_count, poller);
    oc_known_signals_close(self.known);
    free(self.spares.templates);
    free(self.ranked);
    free((void *)self.in_hand);
    free(self.fits);
    return status;
}
