#include "demod/staged/shortlist.h"

#include "demod/staged/leakage.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* A signal's significance may be this far below the goal before it is refined, and after. The
 * exhaustive search has a row of noise at about the second. */
static const double unrefined_margin = 4, refined_margin = 2;

typedef struct {
    double significance;
    const oc_staged_signal *signal;
} ranked_signal;

static int most_significant_first(const void *first, const void *second) {
    const ranked_signal *a = first, *b = second;
    if (a->significance != b->significance)
        return a->significance < b->significance ? 1 : -1;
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
    const oc_follower *follower;
    oc_track_frame *frame;
    oc_known_signals *known;
    oc_bank *shortlist;
} chooser;

static oc_status refine_and_list(chooser *self, const oc_staged_signal *finalist) {
    const oc_follower *follower = self->follower;
    const double goal = follower->staging->goal_significance;
    const oc_staged_signal refined = oc_refine_signal(follower, finalist, self->frame);
    if (refined.sum == 0 || oc_signal_significance(&refined) < goal - refined_margin)
        return OC_OK;
    OC_TRY(oc_add_known_signal(self->known, &refined));
    oc_log(OC_LOG_DEBUG, "shortlisted: %.6f Hz, %u harmonics, significance %.2f", refined.spin_hz,
           1U << refined.level, oc_signal_significance(&refined));
    const oc_template motion = from_series_start(follower->staging, &refined);
    return oc_bank_append(self->shortlist, &motion, 1);
}

oc_status oc_make_shortlist(const oc_follower *follower, const oc_staged_signal *finalists,
                            uint32_t finalist_count, uint32_t most_templates, oc_track_frame *frame,
                            oc_poller poller, oc_bank *shortlist) {
    ranked_signal *ranked;
    OC_NEW(ranked, finalist_count);
    uint32_t count = 0, done = 0;
    for (const oc_staged_signal *signal = finalists; signal < finalists + finalist_count; signal++)
        if (signal->sum > 0)
            ranked[count++] = (ranked_signal){oc_signal_significance(signal), signal};
    qsort(ranked, count, sizeof *ranked, most_significant_first);
    chooser self = {follower, frame, .shortlist = shortlist};
    oc_status status = oc_known_signals_open(follower, most_templates, &self.known);
    for (; status == OC_OK && done < count; done++) {
        if (oc_unexplained_significance(self.known, ranked[done].signal) <
            follower->staging->goal_significance - unrefined_margin)
            continue;
        if (shortlist->count == most_templates)
            break;
        status = refine_and_list(&self, ranked[done].signal);
        if (status == OC_OK)
            status = oc_poll(poller);
    }
    if (status == OC_OK && done < count)
        oc_log(OC_LOG_WARNING,
               "--staged confirms at most %u templates here, so signals with a significance below "
               "%.1f may be "
               "missing; zap any interference, or make the parts longer",
               most_templates, ranked[done].significance);
    oc_known_signals_close(self.known);
    free(ranked);
    return status;
}
