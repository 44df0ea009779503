#include "demod/staged/refinement.h"

#include "demod/staged/binned_sums.h"
#include "demod/staged/siblings.h"

/* The values here were chosen with scripts/staged_campaign.py. */
enum { SCANS = 2, MOST_CHILDREN = 1000 };

/* The first scan looks so many of the parent's radii far, and the next so many of the lattice's. */
static const double first_reach_radii = 1.5, next_reach_radii = 2;
/* A lattice is made finer by this factor at a time, which gives it up to four times the children.
 */
static const double finer_factor = 1.6;
/* The harmonics are doubled or halved until that loses this much significance. */
static const double level_margin = 2.5;
/* Above this multiple of -f in effective frequency, a bank makes most of its trials but keeps
 * little of a pulsar's power. */
static const double fine_up_to = 1.8;
/* So a lattice that keeps to the trials spends them below that frequency. Below it and above it,
 * it is at most as dense as a bank for these multiples of -f. scripts/false_alarms.py measures the
 * outcome. */
static const double finest_below = 1.5, finest_above = 0.8;
/* The bins of a sum add at most this much to its best power over the offsets. */
static const double most_binning_gain = 1.1;

typedef struct {
    const oc_follower *follower;
    oc_track_frame *frame;
    bool keeps_to_trials;
} refiner;

static double least_radius_s(const refiner *self, double spin_hz, uint32_t level) {
    const oc_staging *staging = self->follower->staging;
    const double bank_hz = staging->binaries.frequency_hz;
    const bool is_below = spin_hz * oc_effective_harmonic(level) < fine_up_to * bank_hz;
    return oc_radius_s_at(staging, self->keeps_to_trials
                                       ? (is_below ? finest_below : finest_above) * bank_hz
                                       : oc_band_end_hz(staging));
}

static void count_child(void *count, uint32_t plane, const double weights[2]) {
    (void)plane, (void)weights;
    ++*(uint32_t *)count;
}

/* The exhaustive search tries thousands of templates on a slow pulsar, and some of them put its
 * lines in the middle of their bins. So the lattice is as fine as time allows. */
static oc_child_choice finest_affordable(const refiner *self, const oc_staged_signal *parent,
                                         double reach_s, double least_s) {
    oc_child_choice choice = {OC_STEPS, OC_STEPS, reach_s, fmax(reach_s / 3, least_s)};
    while (choice.radius_s > least_s) {
        uint32_t count = 0;
        oc_visit_children(self->follower, parent, choice, count_child, &count);
        if (4 * count > MOST_CHILDREN)
            break;
        choice.radius_s = fmax(choice.radius_s / finer_factor, least_s);
    }
    /* The parent is the luckiest of many overlapping lattices, so it must not be a child itself. */
    choice.is_anchored = self->keeps_to_trials;
    return choice;
}

static void keep_if_good(oc_siblings *siblings, const double weights[2],
                         const oc_block_sums *blocks, double spin_hz) {
    oc_fits *fits = siblings->outcome;
    const double least_power = fits->items[OC_MOST_FITS - 1].sum * siblings->noise_power;
    float unbinned_power;
    oc_best_offset(siblings, blocks, &unbinned_power);
    if (most_binning_gain * unbinned_power < least_power)
        return;
    const oc_binned_sum sum =
        oc_best_binned_sum(siblings->follower->staging, blocks, spin_hz, siblings->level);
    if (sum.power > least_power) {
        const oc_staged_signal child = oc_child_of(siblings, weights, sum.spin_hz, sum.power);
        oc_insert_signal(&child, fits->items, OC_MOST_FITS, &fits->count);
    }
}

/* Scans all that the parent's own sum cannot tell from it, and then the best child's surroundings.
 */
static oc_fits fit_level(const refiner *self, const oc_staged_signal *parent, uint32_t level) {
    const double own_radius_s = oc_radius_s_at(self->follower->staging, oc_effective_hz(parent));
    const double least_s = least_radius_s(self, parent->spin_hz, level);
    double reach_s = first_reach_radii * fmax(own_radius_s, least_s);
    oc_fits fits = {0};
    oc_staged_signal centre = *parent;
    for (int scan = 0; scan < SCANS; scan++) {
        const oc_child_choice choice = finest_affordable(self, &centre, reach_s, least_s);
        oc_try_children(
            &(oc_siblings){self->follower, &centre, self->frame, level, keep_if_good, &fits},
            choice);
        if (fits.count == 0 || choice.radius_s <= least_s)
            break;
        centre = fits.items[0];
        reach_s = next_reach_radii * choice.radius_s;
    }
    return fits;
}

double oc_fits_significance(const oc_fits *fits) {
    return fits->count > 0 ? oc_signal_significance(fits->items) : -INFINITY;
}

static bool can_double(const refiner *self, const oc_staged_signal *signal) {
    const oc_staging *staging = self->follower->staging;
    const double top_hz = self->keeps_to_trials ? staging->top_hz : oc_band_end_hz(staging);
    return signal->level < OC_LEVELS - 1 && signal->spin_hz * (2U << signal->level) < top_hz;
}

/* The harmonics change step by step, since each step sharpens the spin for the next. */
static void walk_levels(const refiner *self, oc_staged_signal parent, bool doubles, oc_fits *best) {
    while (doubles ? can_double(self, &parent) : parent.level > 0) {
        const oc_fits fits =
            fit_level(self, &parent, doubles ? parent.level + 1 : parent.level - 1);
        const double gain = oc_fits_significance(&fits) - oc_fits_significance(best);
        if (!(gain > -level_margin))
            return;
        if (gain > 0)
            *best = fits;
        parent = fits.items[0];
    }
}

static oc_fits fit_levels(const refiner *self, const oc_staged_signal *signal) {
    oc_fits best = fit_level(self, signal, signal->level);
    const oc_staged_signal start = best.count > 0 ? best.items[0] : *signal;
    walk_levels(self, start, true, &best);
    walk_levels(self, start, false, &best);
    return best;
}

/* Motions that are finer than the trials allow for would lift noise too. So they are tried, but
 * count only if they put the signal beyond doubt. */
oc_fits oc_refine_signal(const oc_follower *follower, const oc_staged_signal *finalist,
                         oc_track_frame *frame) {
    const oc_staging *staging = follower->staging;
    const refiner within_trials = {follower, frame, true}, unlimited = {follower, frame, false};
    const oc_fits modest = fit_levels(&within_trials, finalist);
    const double significance = oc_fits_significance(&modest);
    const double own_significance = oc_signal_significance(finalist);
    const oc_fits fine =
        fit_levels(&unlimited, significance > own_significance ? modest.items : finalist);
    const double least = fmax(significance, staging->goal_significance + oc_clear_margin);
    return oc_fits_significance(&fine) > least ? fine : modest;
}
