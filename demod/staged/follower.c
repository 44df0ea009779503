#include "demod/staged/follower.h"

#include "demod/candidates/significance.h"
#include "demod/search/thresholds.h"
#include "demod/staged/siblings.h"

/* The values here were chosen with scripts/staged_campaign.py. A radius is the distance at which a
 * bank's template still covers a signal. */
enum { CLASSES_IN_OCTAVE = 6 };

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
static const double finalist_margin = 4.5;
/* The children are at most as dense as a bank for the first of these multiples of -f, and the
 * planes as one for the second. */
static const double finest_over_bank_frequency = 1.1, planes_over_bank_frequency = 3.5;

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

/* What a signal with this sum over the whole series has in a share of it, unless it is unlucky. */
static float partial_sum(const oc_staging *staging, double share, uint32_t level, float whole_sum) {
    const double kept = share * whole_sum * (1 - staging->binaries.mismatch / 3),
                 noise = (1 - share) * (1U << level);
    return (float)(kept + noise - step_sigmas * sqrt((1 - share) * (2 * kept + noise)));
}

/* A bright signal passes in thousands of templates, but each bin keeps only its best finalist. So
 * once that is past the goal, a survivor is followed only while it can still take its place. */
float oc_step_threshold(const oc_follower *follower, const oc_staged_signal *survivor,
                        uint32_t step) {
    const uint32_t level = survivor->level;
    if (step == OC_STEPS)
        return follower->finalist_sums.sum[level];
    const double share =
        (double)follower->ranges[0][step].range.count / follower->staging->segment_count;
    return partial_sum(follower->staging, share, level,
                       fmaxf(follower->goal_sums.sum[level], survivor->held_sum));
}

oc_status oc_follower_open(const oc_staging *staging, const oc_short_spectra *spectra,
                           const oc_track_kernels *kernels, oc_follower *follower) {
    *follower = (oc_follower){staging, spectra, kernels};
    OC_TRY(oc_make_planes(
        staging,
        oc_radius_s_at(staging, planes_over_bank_frequency * staging->binaries.frequency_hz),
        &follower->planes));
    const uint32_t all = staging->segment_count;
    for (uint32_t step = 0; step <= OC_STEPS; step++) {
        const uint32_t count = all / 2 + all / 2 * step / OC_STEPS;
        for (uint32_t half = 0; half < OC_HALVES; half++)
            OC_TRY(oc_make_plane_vectors(&follower->planes,
                                         (oc_segment_range){half * (all - count), count},
                                         &follower->ranges[half][step]));
    }
    follower->goal_sums = oc_thresholds_at(staging->goal_significance);
    follower->finalist_sums = oc_thresholds_at(staging->goal_significance - finalist_margin);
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

void oc_insert_signal(const oc_staged_signal *signal, oc_staged_signal *items, uint32_t capacity,
                      uint32_t *count) {
    *count += *count < capacity;
    uint32_t index = *count - 1;
    for (; index > 0 && items[index - 1].sum < signal->sum; index--)
        items[index] = items[index - 1];
    items[index] = *signal;
}

oc_track_parent oc_track_parent_of(const oc_follower *follower, const oc_staged_signal *signal,
                                   uint32_t step) {
    return (oc_track_parent){&signal->motion, signal->spin_hz,
                             oc_half_start_s(follower->staging, signal->half),
                             follower->ranges[signal->half][step].range};
}

int32_t oc_frequency_class(const oc_staging *staging, const oc_staged_signal *survivor) {
    return (int32_t)lround(CLASSES_IN_OCTAVE *
                           log2(oc_effective_hz(survivor) / staging->binaries.frequency_hz));
}

static oc_child_choice choice_for_step(const oc_staging *staging, const oc_staged_signal *survivor,
                                       uint32_t step) {
    const double bank_hz = staging->binaries.frequency_hz;
    const double own_hz = staging->shares_children
                              ? bank_hz * exp2((double)oc_frequency_class(staging, survivor) /
                                               CLASSES_IN_OCTAVE)
                              : oc_effective_hz(survivor),
                 ratio = own_hz / bank_hz;
    const double radius_s =
        oc_radius_s_at(staging, fmin(own_hz, finest_over_bank_frequency * bank_hz));
    const double parent_radii = fmax(least_parent_radii, most_parent_radii * fmin(1, ratio));
    const double reach_s =
        hypot(parent_radii * oc_radius_s_at(staging, own_hz), child_radii * radius_s);
    return (oc_child_choice){step - 1, step, reach_s, radius_s};
}

void oc_visit_first_children(const oc_follower *follower, const oc_staged_signal *survivor,
                             oc_child_visitor *visit, void *context) {
    oc_visit_children(follower, survivor, choice_for_step(follower->staging, survivor, 1), visit,
                      context);
}

static void note_power(oc_siblings *self, const double weights[2], const oc_block_sums *blocks,
                       double spin_hz) {
    (void)weights, (void)spin_hz;
    oc_best_offset(self, blocks, self->outcome);
}

float oc_first_child_power(const oc_follower *follower, const oc_staged_signal *survivor,
                           uint32_t plane, const float weights[2], oc_track_frame *frame) {
    float power = 0;
    oc_siblings one = {follower, survivor, frame, survivor->level, note_power, &power};
    oc_start_siblings(&one, (oc_child_choice){0, 1});
    oc_try_child(&one, plane, (double[]){weights[0], weights[1]});
    return power;
}

/* The best children of a step, best first. */
typedef struct {
    oc_staged_signal items[OC_KEPT_CHILDREN];
    uint32_t count, capacity;
    float threshold;
    float best_sum; /* of any child */
} kept_children;

static void keep_if_good(oc_siblings *self, const double weights[2], const oc_block_sums *blocks,
                         double spin_hz) {
    kept_children *kept = self->outcome;
    float power;
    const int best = oc_best_offset(self, blocks, &power);
    const float sum = (float)(power / self->noise_power);
    kept->best_sum = sum > kept->best_sum ? sum : kept->best_sum;
    if (!(sum > kept->threshold))
        return;
    const double span_s = self->range.count * oc_segment_s(self->follower->staging);
    const oc_staged_signal child =
        oc_child_of(self, weights, spin_hz + cycles_of_offset(self->level, best) / span_s, power);
    oc_insert_signal(&child, kept->items, kept->capacity, &kept->count);
    if (kept->count == kept->capacity)
        kept->threshold = kept->items[kept->count - 1].sum;
}

typedef struct {
    oc_siblings *siblings;
    const oc_promising_children *promising;
    uint32_t visited_count, tried_count;
} child_filter;

static void try_if_promising(void *context, uint32_t plane, const double weights[2]) {
    child_filter *self = context;
    const uint32_t number = self->visited_count++;
    if (self->tried_count < self->promising->count &&
        self->promising->numbers[self->tried_count] == number) {
        self->tried_count++;
        oc_try_child(self->siblings, plane, weights);
    }
}

static void try_children(oc_siblings *siblings, oc_child_choice choice,
                         const oc_promising_children *promising) {
    if (!promising || promising->count > OC_MOST_PROMISING_CHILDREN) {
        oc_try_children(siblings, choice);
        return;
    }
    oc_start_siblings(siblings, choice);
    oc_visit_children(siblings->follower, siblings->parent, choice, try_if_promising,
                      &(child_filter){siblings, promising});
}

oc_staged_signal oc_follow_survivor(const oc_follower *follower, const oc_staged_signal *survivor,
                                    const oc_promising_children *promising, oc_track_frame *frame,
                                    float *first_sum) {
    kept_children parents = {{*survivor}, 1};
    for (uint32_t step = 1; step <= OC_STEPS; step++) {
        kept_children kept = {.capacity = step < OC_STEPS ? OC_KEPT_CHILDREN : 1,
                              .threshold = oc_step_threshold(follower, survivor, step)};
        for (uint32_t parent = 0; parent < parents.count; parent++)
            try_children(&(oc_siblings){follower, &parents.items[parent], frame, survivor->level,
                                        keep_if_good, &kept},
                         choice_for_step(follower->staging, survivor, step),
                         step == 1 ? promising : NULL);
        if (step == 1)
            *first_sum = kept.best_sum;
        parents = kept;
    }
    return parents.items[0];
}
