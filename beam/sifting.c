#include "beam/sifting.h"

#include "demod/candidates/observed_peaks.h"
#include "demod/candidates/significance.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_NUMERATOR = 64, MOST_DENOMINATOR = 16, UNCLAIMED = INT32_MAX };

/* A weaker signal leaves no rows at its harmonics, and would only swallow others by chance. */
static const double least_sigma_with_harmonics = 7;
/* Noise lifts a faint remnant of a signal to a row by about this much. */
static const double noise_sigma = 4.5;
/* PRESTO's sifting too takes a signal below this DM for interference. */
static const double most_terrestrial_dm = 2;

typedef struct {
    double key;
    uint32_t index;
} ranked;

typedef struct {
    const oc_trial_layout *layout;
    oc_detection *detections;
    uint32_t count;
    ranked *by_frequency, *by_significance;
    double most_wander, most_dm;
    uint32_t zero_trial; /* the one nearest to DM 0, or UNCLAIMED if none is near */
    /* For each trial, 1 more than the last signal that it had at its own frequency, or at any. */
    uint32_t *has_fundamental, *has_member;

    /* The signal that is being gathered. */
    uint32_t number;
    oc_signal *signal;
    const oc_detection *best;
    double best_sigma, zero_dm_sigma;
    bool is_narrow_band;
} sifter;

oc_detection oc_detection_of(const oc_candidate *row, double span_s, uint32_t trial) {
    const oc_doppler doppler =
        oc_is_isolated(&row->motion) ? (oc_doppler){0} : oc_measure_doppler(&row->motion, span_s);
    return (oc_detection){row->frequency_hz / (1 + doppler.mean), doppler.wander, row->significance,
                          row->harmonics, trial};
}

static int lowest_first(const void *first, const void *second) {
    const ranked *a = first, *b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static uint32_t first_at_or_above(const sifter *self, double hz) {
    uint32_t low = 0, high = self->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (self->by_frequency[middle].key < hz)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A row at `above / below` times the best row's frequency. Its harmonic number `below` is then the
 * signal's harmonic number `above`. */
typedef struct {
    uint32_t above, below;
} ratio;

/* A sum of more harmonics fixes its frequency more finely, unless its row gives only a bin. */
static double tolerance_hz(const sifter *self, ratio at, uint32_t harmonics, double wander) {
    double bins = self->layout->tolerance_bins;
    if (at.above != at.below)
        bins += self->layout->has_unsifted_rows
                    ? 0.5 * (at.above + at.below)
                    : 0.5 * at.above / self->best->harmonics + 0.5 * at.below / harmonics;
    return (bins / self->layout->span_s +
            (wander + self->best->wander) * at.above * self->best->observed_hz) /
           at.below;
}

/* Steps through the unclaimed rows at this ratio. Start with `*cursor` at UNCLAIMED. */
static oc_detection *next_at(const sifter *self, ratio at, uint32_t *cursor) {
    const double hz = self->best->observed_hz * at.above / at.below;
    const double reach_hz = tolerance_hz(self, at, 1, self->most_wander);
    if (*cursor == UNCLAIMED)
        *cursor = first_at_or_above(self, hz - reach_hz);
    while (*cursor < self->count && self->by_frequency[*cursor].key <= hz + reach_hz) {
        oc_detection *row = &self->detections[self->by_frequency[(*cursor)++].index];
        if (row->signal == UNCLAIMED && row->harmonics >= at.below &&
            fabs(row->observed_hz - hz) <= tolerance_hz(self, at, row->harmonics, row->wander))
            return row;
    }
    return NULL;
}

/* The turns by which a harmonic's phase changes across the band, at a trial's error in DM. */
static double sweep_turns(const sifter *self, uint32_t trial, uint32_t harmonic) {
    const oc_trial_layout *layout = self->layout;
    return fabs(layout->dms[trial] - layout->dms[self->best->trial]) * layout->sweep_s_per_dm *
           harmonic * self->best->observed_hz;
}

/* At a wrong DM a harmonic keeps at most 1 / (pi turns) of its amplitude, or up to twice that if
 * the band has holes. A row that is stronger than this is another signal. */
static bool could_be_remnant(const sifter *self, const oc_detection *row, uint32_t harmonic) {
    const double turns = self->is_narrow_band ? 0 : sweep_turns(self, row->trial, harmonic);
    return turns < 2 / M_PI || oc_gaussian_sigma(row->significance) <=
                                   self->best_sigma * 2 / (M_PI * turns) + noise_sigma;
}

/* A signal in a few channels stays strong at DMs where one that fills the band has faded. */
static bool is_narrow_band(const sifter *self) {
    const double least_turns = 2, most_turns = 8;
    uint32_t trial_count = 0, strong_count = 0, cursor = UNCLAIMED;
    for (const oc_detection *row; (row = next_at(self, (ratio){1, 1}, &cursor));) {
        const double turns = sweep_turns(self, row->trial, 1);
        strong_count += turns >= least_turns && turns <= most_turns &&
                        oc_gaussian_sigma(row->significance) > self->best_sigma / 3;
    }
    for (uint32_t trial = 0; strong_count > 0 && trial < self->layout->trial_count; trial++) {
        const double turns = sweep_turns(self, trial, 1);
        trial_count += turns >= least_turns && turns <= most_turns;
    }
    return 2 * strong_count > trial_count;
}

static void claim(sifter *self, oc_detection *row) {
    const double dm = self->layout->dms[row->trial];
    row->signal = self->number;
    self->signal->trial_count += self->has_member[row->trial] != self->number + 1;
    self->has_member[row->trial] = self->number + 1;
    self->signal->least_dm = fmin(self->signal->least_dm, dm);
    self->signal->most_dm = fmax(self->signal->most_dm, dm);
    if (row->trial == self->zero_trial)
        self->zero_dm_sigma = fmax(self->zero_dm_sigma, oc_gaussian_sigma(row->significance));
}

static void claim_fundamentals(sifter *self) {
    uint32_t cursor = UNCLAIMED;
    for (oc_detection *row; (row = next_at(self, (ratio){1, 1}, &cursor));)
        if (could_be_remnant(self, row, 1)) {
            claim(self, row);
            self->has_fundamental[row->trial] = self->number + 1;
        }
}

/* Each trial's own sifting has seen every harmonic's power, which is better evidence than a ratio.
 * So two rows that it has kept apart stay apart: in the best trial, and for a fraction in any. */
static void claim_harmonics(sifter *self, ratio at) {
    const bool is_sifted = !self->layout->has_unsifted_rows;
    uint32_t cursor = UNCLAIMED;
    for (const oc_detection *row; is_sifted && (row = next_at(self, at, &cursor));)
        if (row->trial == self->best->trial)
            return;
    cursor = UNCLAIMED;
    for (oc_detection *row; (row = next_at(self, at, &cursor));)
        if ((!is_sifted || at.below == 1 ||
             self->has_fundamental[row->trial] != self->number + 1) &&
            could_be_remnant(self, row, at.above))
            claim(self, row);
}

static bool is_reduced(ratio at) {
    while (at.below > 0)
        at = (ratio){at.below, at.above % at.below};
    return at.above == 1;
}

/* Near DM 0 the trials share their noise, and one free parameter gains 9 in the square of sigma
 * once in 700 times. Further out each trial has its own, and the best of many is 3.5 sigma up. The
 * shares are for the steps in frequency and for downsampling. */
static oc_dispersion judge_dispersion(const sifter *self) {
    if (self->zero_dm_sigma == 0)
        return OC_DISPERSED;
    const double best = self->best_sigma, zero = self->zero_dm_sigma;
    const bool is_clear = sweep_turns(self, self->zero_trial, 1) < 1
                              ? best * best - zero * zero > 9 + 0.02 * best * best
                              : best - zero > 3.5 + 0.05 * best;
    if (is_clear)
        return OC_DISPERSED;
    /* Being best at DM 0 shows nothing unless some trial is far enough away to weaken the signal.
     */
    const double most_turns =
        self->most_dm * self->layout->sweep_s_per_dm * self->best->observed_hz;
    const bool could_fade =
        most_turns > 0 ? most_turns > 0.1 : self->most_dm >= most_terrestrial_dm;
    return could_fade && self->layout->dms[self->best->trial] < most_terrestrial_dm ? OC_UNDISPERSED
                                                                                    : OC_UNCLEAR_DM;
}

static void gather_signal(sifter *self, uint32_t best) {
    self->best = &self->detections[best];
    self->best_sigma = oc_gaussian_sigma(self->best->significance);
    self->zero_dm_sigma = 0;
    *self->signal = (oc_signal){best, .least_dm = NAN, .most_dm = NAN};
    claim(self, &self->detections[best]);
    self->is_narrow_band = is_narrow_band(self);
    claim_fundamentals(self);
    for (uint32_t below = 1;
         below <= MOST_DENOMINATOR && self->best_sigma >= least_sigma_with_harmonics; below++)
        for (uint32_t above = 1; above <= MOST_NUMERATOR; above++)
            if (above != below && is_reduced((ratio){above, below}))
                claim_harmonics(self, (ratio){above, below});
    self->signal->dispersion = judge_dispersion(self);
}

static oc_status sift(sifter *self, oc_signals *signals) {
    const oc_trial_layout *layout = self->layout;
    OC_NEW(signals->items, self->count);
    OC_NEW(self->by_frequency, self->count);
    OC_NEW(self->by_significance, self->count);
    OC_NEW(self->has_fundamental, layout->trial_count);
    OC_NEW(self->has_member, layout->trial_count);
    double least_dm = most_terrestrial_dm;
    for (uint32_t trial = 0; trial < layout->trial_count; trial++) {
        self->most_dm = fmax(self->most_dm, layout->dms[trial]);
        if (fabs(layout->dms[trial]) < least_dm) {
            least_dm = fabs(layout->dms[trial]);
            self->zero_trial = trial;
        }
    }
    for (uint32_t index = 0; index < self->count; index++) {
        oc_detection *row = &self->detections[index];
        row->signal = UNCLAIMED;
        self->most_wander = fmax(self->most_wander, row->wander);
        self->by_frequency[index] = (ranked){row->observed_hz, index};
        self->by_significance[index] = (ranked){-row->significance, index};
    }
    qsort(self->by_frequency, self->count, sizeof(ranked), lowest_first);
    qsort(self->by_significance, self->count, sizeof(ranked), lowest_first);
    for (const ranked *next = self->by_significance; next < self->by_significance + self->count;
         next++) {
        if (self->detections[next->index].signal != UNCLAIMED)
            continue;
        self->number = signals->count++;
        self->signal = &signals->items[self->number];
        gather_signal(self, next->index);
    }
    return OC_OK;
}

oc_status oc_sift_across_trials(const oc_trial_layout *layout, oc_detection *detections,
                                uint32_t count, oc_signals *signals) {
    *signals = (oc_signals){0};
    sifter self = {layout, detections, count, .zero_trial = UNCLAIMED};
    const oc_status status = sift(&self, signals);
    free(self.by_frequency);
    free(self.by_significance);
    free(self.has_fundamental);
    free(self.has_member);
    return status;
}
