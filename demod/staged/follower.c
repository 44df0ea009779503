#include "demod/staged/follower.h"

#include "demod/candidates/significance.h"
#include "demod/integers.h"
#include "demod/search/thresholds.h"
#include "demod/staged/binned_sums.h"

/* The values here were chosen with scripts/staged_campaign.py. A radius is the distance at which a
 * bank's template still covers a signal. */
enum { KEPT_CHILDREN = 4, MOST_REFINEMENTS = 6 };

/* The offsets of the frequency are so many cycles apart over a range, at the effective harmonic. */
static const double offset_cycles = 0.3;
/* A survivor's template is at most this many radii from the truth, at the survivor's effective
 * frequency. The first holds from the bank's frequency up, and the second where only noise errs. */
static const double most_parent_radii = 1.8, least_parent_radii = 0.9;
/* The truth's nearest child is further off by this many of its own radii. */
static const double child_radii = 0.6;
/* A pulsar may fall this many standard deviations short in the step before the last. */
static const double step_sigmas = 1.5;
/* A finalist's significance may be this far below the goal, since refining it can still raise it.
 */
static const double finalist_margin = 3.5;
/* Each refinement looks so many old radii far, and divides the radius by the second number. */
static const double refinement_radii = 1.5, refinement_factor = 3;
/* A signal is beyond doubt this far above the goal, and is then refined so many times more finely.
 */
static const double clear_margin = 4, clear_factor = 6;

static double radius_s_at(const oc_staging *staging, double frequency_hz) {
    return sqrt(-log1p(-staging->binaries.mismatch)) / (2 * M_PI * frequency_hz);
}

static double effective_hz(const oc_staged_signal *signal) {
    return signal->spin_hz * oc_effective_harmonic(signal->level);
}

static double cycles_of_offset(uint32_t level, int offset) {
    return (offset - (OC_FREQUENCY_OFFSETS - 1) / 2.0) * offset_cycles /
           oc_effective_harmonic(level);
}

static void set_rotations(oc_follower *follower, uint32_t level) {
    for (uint32_t harmonic = 1; harmonic <= 1U << level; harmonic++) {
        oc_block_rotations *rotations = &follower->rotations[(1U << level) + harmonic - 1];
        for (int block = 0; block < OC_BLOCKS; block++) {
            for (int offset = 0; offset < OC_FREQUENCY_OFFSETS; offset++) {
                const double angle_rad =
                    -2 * M_PI * harmonic * cycles_of_offset(level, offset) * block / OC_BLOCKS;
                rotations->re[block][offset] = (float)cos(angle_rad);
                rotations->im[block][offset] = (float)sin(angle_rad);
            }
        }
    }
}

/* What a pulsar at the goal has in this share of the series, unless it is unlucky. */
static oc_thresholds partial_thresholds(const oc_staging *staging, double share) {
    oc_thresholds thresholds = oc_thresholds_at(staging->goal_significance);
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        const double kept = share * thresholds.sum[level] * (1 - staging->binaries.mismatch / 3),
                     noise = (1 - share) * (1U << level);
        thresholds.sum[level] =
            (float)(kept + noise - step_sigmas * sqrt((1 - share) * (2 * kept + noise)));
    }
    return thresholds;
}

oc_status oc_follower_open(const oc_staging *staging, const oc_short_spectra *spectra,
                           const oc_track_kernels *kernels, oc_follower *follower) {
    *follower = (oc_follower){staging, spectra, kernels};
    OC_TRY(oc_make_planes(staging, radius_s_at(staging, refinement_factor * staging->finest_hz),
                          &follower->planes));
    const uint32_t all = staging->segment_count;
    for (uint32_t step = 0; step <= OC_STEPS; step++) {
        const uint32_t count = all / 2 + all / 2 * step / OC_STEPS;
        for (uint32_t half = 0; half < OC_HALVES; half++)
            OC_TRY(oc_make_plane_vectors(&follower->planes,
                                         (oc_segment_range){half * (all - count), count},
                                         &follower->ranges[half][step]));
        follower->step_thresholds[step] =
            count < all ? partial_thresholds(staging, (double)count / all)
                        : oc_thresholds_at(staging->goal_significance - finalist_margin);
    }
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        set_rotations(follower, level);
    return OC_OK;
}

void oc_follower_close(oc_follower *follower) {
    for (uint32_t half = 0; half < OC_HALVES; half++)
        for (uint32_t step = 0; step <= OC_STEPS; step++)
            oc_plane_vectors_free(&follower->ranges[half][step]);
    oc_planes_free(&follower->planes);
}

double oc_signal_significance(const oc_staged_signal *signal) {
    return oc_uncapped_significance(1U << signal->level, signal->sum);
}

/* The children of one parent, while they are tried. */
typedef struct family family;
struct family {
    const oc_follower *follower;
    const oc_staged_signal *parent;
    oc_track_frame *frame;
    uint32_t level; /* up to which the harmonics are summed */
    void (*assess)(family *self, const double weights[2], const oc_block_sums *blocks,
                   double spin_hz);
    void *outcome;

    oc_segment_range range;
    uint32_t plane; /* whose shapes the frame holds */
    double start_s, observed_hz, noise_power;
};

static void visit_child(void *context, uint32_t plane, const double weights[2]) {
    family *self = context;
    if (plane != self->plane)
        oc_set_track_shapes(&self->follower->planes, plane, self->start_s, self->range,
                            self->frame);
    self->plane = plane;
    oc_block_sums blocks;
    self->follower->kernels->sum_blocks(
        self->frame, (float[]){(float)weights[0], (float)weights[1]}, 1U << self->level, &blocks);
    self->assess(self, weights, &blocks, self->observed_hz * (1.0 + blocks.spin_excess));
}

static oc_staged_signal child_of(const family *self, const double weights[2], double spin_hz,
                                 uint32_t level, double power) {
    const oc_planes *planes = &self->follower->planes;
    return (oc_staged_signal){
        oc_plane_template(planes, &planes->items[self->plane], weights, self->start_s), spin_hz,
        self->parent->half, level, (float)(power / self->noise_power)};
}

oc_track_parent oc_track_parent_of(const oc_follower *follower, const oc_staged_signal *signal,
                                   uint32_t step) {
    return (oc_track_parent){&signal->motion, signal->spin_hz,
                             oc_half_start_s(follower->staging, signal->half),
                             follower->ranges[signal->half][step].range};
}

/* Which children a parent gets: those for the range of `step`, where its own is of `parent_step`.
 */
typedef struct {
    uint32_t parent_step, step;
    double reach_s, radius_s;
} child_choice;

static void visit_children(const oc_follower *follower, const oc_staged_signal *parent,
                           child_choice choice, oc_child_visitor *visit, void *context) {
    const oc_plane_vectors *ranges = follower->ranges[parent->half];
    const oc_track_parent track = oc_track_parent_of(follower, parent, choice.parent_step);
    double vector[OC_MAX_NODES];
    oc_delay_vector(&follower->planes, track.motion, track.start_s, track.range, vector);
    oc_branch(&(oc_branching){&follower->planes, &ranges[choice.parent_step], &ranges[choice.step],
                              vector, choice.reach_s, choice.radius_s, visit, context});
}

static void start_family(family *self, child_choice choice) {
    const oc_follower *follower = self->follower;
    const oc_track_parent track = oc_track_parent_of(follower, self->parent, choice.parent_step);
    self->range = follower->ranges[self->parent->half][choice.step].range;
    self->plane = UINT32_MAX;
    self->start_s = track.start_s;
    self->noise_power = oc_noise_power_in(follower->spectra, self->range);
    self->observed_hz =
        oc_start_track_frame(&follower->planes, follower->spectra, track, self->range, self->frame);
}

static void try_children(family *self, child_choice choice) {
    start_family(self, choice);
    visit_children(self->follower, self->parent, choice, visit_child, self);
}

static child_choice choice_for_step(const oc_staging *staging, const oc_staged_signal *survivor,
                                    uint32_t step) {
    const double own_hz = effective_hz(survivor), ratio = own_hz / staging->binaries.frequency_hz;
    const double radius_s = radius_s_at(staging, fmin(own_hz, staging->finest_hz));
    const double parent_radii = fmax(least_parent_radii, most_parent_radii * fmin(1, ratio));
    const double reach_s =
        hypot(parent_radii * radius_s_at(staging, own_hz), child_radii * radius_s);
    return (child_choice){step - 1, step, reach_s, radius_s};
}

/* Returns the offset of the frequency that has the largest power. */
static int find_best_offset(const family *self, const oc_block_sums *blocks, float *power) {
    const uint32_t harmonics = 1U << self->level;
    float powers[OC_FREQUENCY_OFFSETS];
    self->follower->kernels->sum_powers(blocks, self->follower->rotations + harmonics, harmonics,
                                        powers);
    int best = 0;
    *power = powers[0];
    for (int offset = 1; offset < OC_FREQUENCY_OFFSETS; offset++) {
        best = powers[offset] > *power ? offset : best;
        *power = powers[offset] > *power ? powers[offset] : *power;
    }
    return best;
}

void oc_visit_first_children(const oc_follower *follower, const oc_staged_signal *survivor,
                             oc_child_visitor *visit, void *context) {
    visit_children(follower, survivor, choice_for_step(follower->staging, survivor, 1), visit,
                   context);
}

static void note_power(family *self, const double weights[2], const oc_block_sums *blocks,
                       double spin_hz) {
    (void)weights, (void)spin_hz;
    find_best_offset(self, blocks, self->outcome);
}

float oc_first_child_power(const oc_follower *follower, const oc_staged_signal *survivor,
                           uint32_t plane, const float weights[2], oc_track_frame *frame) {
    float power = 0;
    family one = {follower, survivor, frame, survivor->level, note_power, &power};
    start_family(&one, (child_choice){0, 1});
    visit_child(&one, plane, (double[]){weights[0], weights[1]});
    return power;
}

/* The best children of a step, best first. */
typedef struct {
    oc_staged_signal items[KEPT_CHILDREN];
    uint32_t count, capacity;
    float threshold;
} kept_children;

static void keep_if_good(family *self, const double weights[2], const oc_block_sums *blocks,
                         double spin_hz) {
    kept_children *kept = self->outcome;
    float power;
    const int best = find_best_offset(self, blocks, &power);
    if (!(power > (float)(kept->threshold * self->noise_power)))
        return;
    const double span_s = self->range.count * oc_segment_s(self->follower->staging);
    const oc_staged_signal child = child_of(
        self, weights, spin_hz + cycles_of_offset(self->level, best) / span_s, self->level, power);
    kept->count += kept->count < kept->capacity;
    uint32_t index = kept->count - 1;
    for (; index > 0 && kept->items[index - 1].sum < child.sum; index--)
        kept->items[index] = kept->items[index - 1];
    kept->items[index] = child;
    if (kept->count == kept->capacity)
        kept->threshold = kept->items[kept->count - 1].sum;
}

oc_staged_signal oc_follow_survivor(const oc_follower *follower, const oc_staged_signal *survivor,
                                    oc_track_frame *frame) {
    kept_children parents = {{*survivor}, 1};
    for (uint32_t step = 1; step <= OC_STEPS; step++) {
        kept_children kept = {.capacity = step < OC_STEPS ? KEPT_CHILDREN : 1,
                              .threshold = follower->step_thresholds[step].sum[survivor->level]};
        for (uint32_t parent = 0; parent < parents.count; parent++)
            try_children(&(family){follower, &parents.items[parent], frame, survivor->level,
                                   keep_if_good, &kept},
                         choice_for_step(follower->staging, survivor, step));
        parents = kept;
    }
    return parents.items[0];
}

/* The outcome is the best child of each level. */
static void keep_best_binned(family *self, const double weights[2], const oc_block_sums *blocks,
                             double spin_hz) {
    oc_staged_signal *best = self->outcome;
    for (uint32_t level = oc_max_u32(self->parent->level, 1) - 1; level <= self->level; level++) {
        const oc_binned_sum sum =
            oc_best_binned_sum(self->follower->staging, blocks, spin_hz, level);
        if (sum.power > best[level].sum * self->noise_power)
            best[level] = child_of(self, weights, sum.spin_hz, level, sum.power);
    }
}

static oc_staged_signal refine_once(const oc_follower *follower, const oc_staged_signal *signal,
                                    double reach_s, double radius_s, oc_track_frame *frame) {
    const bool has_more = signal->level + 1 < OC_LEVELS &&
                          signal->spin_hz * (2U << signal->level) < follower->staging->top_hz;
    oc_staged_signal of_levels[OC_LEVELS] = {0}, best = {0};
    try_children(
        &(family){follower, signal, frame, signal->level + has_more, keep_best_binned, of_levels},
        (child_choice){OC_STEPS, OC_STEPS, reach_s, radius_s});
    for (const oc_staged_signal *child = of_levels; child < of_levels + OC_LEVELS; child++)
        if (child->sum > 0 &&
            (best.sum == 0 || oc_signal_significance(child) > oc_signal_significance(&best)))
            best = *child;
    return best;
}

oc_staged_signal oc_refine_signal(const oc_follower *follower, const oc_staged_signal *signal,
                                  oc_track_frame *frame) {
    const oc_staging *staging = follower->staging;
    double covered_hz = fmin(effective_hz(signal), staging->finest_hz);
    oc_staged_signal best = {0};
    for (int round = 0; round < MOST_REFINEMENTS; round++) {
        /* Very fine steps would lift noise too, so only a signal beyond doubt gets them. */
        const bool is_clear =
            round > 0 && oc_signal_significance(&best) > staging->goal_significance + clear_margin;
        const double finer_hz = fmin(refinement_factor * covered_hz,
                                     (is_clear ? clear_factor : 1) * staging->finest_hz);
        if (round > 0 && finer_hz <= covered_hz)
            break;
        const oc_staged_signal finer = refine_once(
            follower, round ? &best : signal, refinement_radii * radius_s_at(staging, covered_hz),
            radius_s_at(staging, finer_hz), frame);
        if (finer.sum == 0)
            break;
        if (round == 0 || oc_signal_significance(&finer) > oc_signal_significance(&best))
            best = finer;
        covered_hz = finer_hz;
    }
    return best;
}
