#include "demod/candidates/line_tracing.h"

#include "demod/integers.h"

#include <stdlib.h>

enum {
    MOST_UNSEEN_LINES = 8,
    MOST_UNSEEN_SIDEBANDS = 48, /* enough to cross the null between two lobes */
    MOST_SPACINGS_TRIED = 12,
    BROAD_GAP_CYCLES = 8, /* a broad line ends at a wider gap between listed bins */
    MOST_EXTRAS = 1 << 15,
};

/* Signals that come and go more quickly than this are listed line by line. */
static const double most_sideband_hz = 2;

double oc_list_harmonics(const oc_sifter *self, const oc_observed_peak *peak, double *powers) {
    double unlisted_sum = peak->sum, unlisted_count = 0;
    for (uint32_t m = 1; m <= peak->row.harmonics; m++) {
        const oc_observed_peak *line = oc_line_under(self, peak, m);
        /* Another template's Doppler shift may have moved some other frequency to this bin. */
        const double bin = m * peak->bin;
        const bool is_own =
            line && fabs(line->bin - bin) <=
                        2 * oc_slack_bins(self) + bin * oc_smear_between(line, peak).reach;
        powers[m] = is_own ? line->sum : 0;
        unlisted_sum -= powers[m];
        unlisted_count += !is_own;
    }
    return unlisted_count > 0 ? fmax(0, fmin(self->cuts.sum[0], unlisted_sum / unlisted_count - 1))
                              : 0;
}

/* Lines at `origin + k * step` for k = 1, 2, .. in bins, which may lie past the Nyquist frequency.
 */
typedef struct {
    double origin, step;
    double error, close_error; /* of the step: with a wide margin, and if the lines are sharp */
    double recent_powers[3];   /* of the last lines, as far as they can vouch for the next */
    uint32_t seen_count, last_seen;
} ladder;

static double aliased_bin(const oc_sifter *self, double bin) {
    return fabs(remainder(bin, self->sizes->fft_length));
}

static const oc_observed_peak *line_near(const oc_sifter *self, double bin, double radius_bins) {
    return oc_strongest_near(&self->observed_peaks, 0, aliased_bin(self, bin), radius_bins);
}

static const oc_observed_peak *line_on_rung(const oc_sifter *self, const ladder *rungs,
                                            uint32_t k) {
    return line_near(self, rungs->origin + k * rungs->step,
                     fmin(k * rungs->error + oc_slack_bins(self), fabs(rungs->step) / 2));
}

static bool is_borne_out(const oc_sifter *self, const ladder *rungs, uint32_t k, double power) {
    const double *recent = rungs->recent_powers;
    if (oc_follows_from(power, fmax(recent[0], fmax(recent[1], recent[2] / 9))))
        return true;
    uint32_t like_count = 0;
    for (uint32_t above = k + 1; above <= k + OC_NEAR_LINES; above++) {
        const oc_observed_peak *line = line_on_rung(self, rungs, above);
        like_count += line && oc_is_like(power, line->sum);
    }
    return like_count >= OC_LEAST_LIKE_LINES;
}

/* A peak's bin is rounded, and noise moves a faint one further. */
static double place_error_bins(const oc_sifter *self, double power) {
    return 0.5 + 1.2 * self->resolution_bins / sqrt(power);
}

static void sharpen(const oc_sifter *self, ladder *rungs, uint32_t k, const oc_observed_peak *seen,
                    double smear_bins) {
    const double expected = rungs->origin + k * rungs->step;
    const double offset = remainder(expected, self->sizes->fft_length) < 0
                              ? aliased_bin(self, expected) - seen->bin
                              : seen->bin - aliased_bin(self, expected);
    const double close_error = (place_error_bins(self, seen->sum) + smear_bins) / k;
    /* A faint line could be noise, unless it continues a series. One that stayed blunt would soon
     * take any line for its own. */
    const bool is_sure = seen->sum > 2 * self->noise.sum[0] || rungs->seen_count >= OC_NEAR_LINES;
    if (close_error >= rungs->close_error || !is_sure)
        return;
    rungs->step += offset / k;
    rungs->close_error = close_error;
    rungs->error = fmin(rungs->error, fmax(close_error, oc_slack_bins(self) / k));
}

/* What else is known of a rung. */
typedef struct {
    bool is_vouched_for; /* its line is a part of the head's own sum */
    double unseen_power; /* with which it vouches for the next if it has no line */
} rung_evidence;

/* The line on a rung, or NULL. `*is_foreign` tells whether another signal's line is there. One that
 * is off its place must continue a run of lines, since only a smeared series is that uneven. */
static const oc_observed_peak *climb(const oc_sifter *self, ladder *rungs, uint32_t k,
                                     const oc_observed_peak *head, rung_evidence evidence,
                                     bool *is_foreign) {
    const oc_observed_peak *line = line_on_rung(self, rungs, k), *seen = NULL;
    if (line) {
        const double smear_bins = line->bin * oc_smear_between(line, head).reach;
        const double radius =
            k * rungs->close_error + place_error_bins(self, line->sum) + smear_bins;
        const double gap = fabs(line->bin - aliased_bin(self, rungs->origin + k * rungs->step));
        const bool is_smeared = rungs->seen_count >= 3 && rungs->last_seen + 2 >= k;
        if (evidence.is_vouched_for ||
            ((gap <= radius || is_smeared) && is_borne_out(self, rungs, k, line->sum)))
            sharpen(self, rungs, k, seen = line, smear_bins);
    }
    *is_foreign = line && !seen;
    memmove(rungs->recent_powers + 1, rungs->recent_powers, 2 * sizeof *rungs->recent_powers);
    rungs->recent_powers[0] = seen ? seen->sum : evidence.unseen_power;
    rungs->seen_count += seen != NULL;
    rungs->last_seen = seen ? k : rungs->last_seen;
    return seen;
}

static void add_extra(oc_family *own, oc_line line) {
    if (own->extra_count < MOST_EXTRAS)
        own->extras[own->extra_count++] = line;
}

/* A lone line says nothing of a pulse's shape, and a rich series may resume after a gap. */
static uint32_t last_rung_of(const oc_sifter *self, const oc_family *own, const ladder *rungs) {
    if (rungs->seen_count >= 3)
        return oc_min_u32(MOST_EXTRAS / 2, rungs->last_seen + OC_MOST_LINES / 2);
    const uint32_t last =
        oc_max_u32(2 * own->head->row.harmonics, rungs->last_seen + MOST_UNSEEN_LINES);
    return rungs->seen_count == 2
               ? last
               : (uint32_t)fmin(last, self->sizes->fft_length / 2.0 / rungs->step);
}

/* The harmonics of a very narrow pulse go on far past its longest sum, even if few of them are
 * listed. They reach as far as the sums at its multiples are nearly as large as its own, and a
 * little further, since the last of those sums may be the last that fits in the band. */
static uint32_t count_level_harmonics(const oc_sifter *self, const oc_family *own) {
    const oc_observed_peak *head = own->head;
    const uint32_t harmonics = head->row.harmonics;
    uint32_t count = harmonics;
    for (uint32_t k = 2; harmonics > 2 * OC_NEAR_LINES && count < OC_MOST_LINES; k++) {
        const oc_observed_peak *multiple = oc_strongest_near(
            &self->observed_peaks, head->level, k * head->bin, (k + 1) * own->spin_error_bins);
        if (!multiple || multiple->sum - harmonics < 0.7 * (head->sum - harmonics))
            break;
        count = (k + 2) * harmonics;
    }
    return count;
}

static void trace_harmonics(const oc_sifter *self, oc_family *own) {
    const oc_observed_peak *head = own->head;
    const uint32_t harmonics = head->row.harmonics;
    double powers[OC_MOST_HARMONICS + 1];
    const double excess = oc_list_harmonics(self, head, powers);
    const oc_line unseen = {head, fmin(head->own_sum / harmonics, self->cuts.sum[0])};
    ladder rungs = {0, own->spin_bins, own->spin_error_bins, own->spin_error_bins};
    const uint32_t level_count = count_level_harmonics(self, own);
    uint32_t last_harmonic = 0;
    double most_edge_power = 0;
    for (uint32_t n = 1; n <= OC_MOST_LINES; n++)
        own->lines[n] = unseen;
    for (uint32_t n = 1; n <= oc_max_u32(level_count, last_rung_of(self, own, &rungs)); n++) {
        const bool may_go_on =
            (level_count > harmonics && n <= level_count) ||
            n <= oc_max_u32(rungs.last_seen + 2, rungs.last_seen ? 0 : harmonics);
        const bool is_alias = n * rungs.step > self->sizes->fft_length / 2.0;
        /* An alias that falls on a harmonic says nothing new, and at a round spin they all do. */
        if (is_alias &&
            fabs(remainder(aliased_bin(self, n * rungs.step), rungs.step)) < oc_slack_bins(self))
            continue;
        /* A pulse with sharp edges has harmonics without end, whose power falls as 1 / n^2. */
        const double edge_power = own->extra_count >= OC_NEAR_LINES ? most_edge_power / n / n : 0;
        if (is_alias)
            rungs.recent_powers[0] = fmax(rungs.recent_powers[0], edge_power);
        const rung_evidence evidence = {
            n <= harmonics && powers[n] > 0,
            may_go_on ? fmax(n <= level_count ? oc_unseen_share * excess : 0, rungs.seen_count >= 4)
                      : 0};
        bool is_foreign;
        const oc_observed_peak *seen = climb(self, &rungs, n, head, evidence, &is_foreign);
        if (seen && seen->sum > 4 * self->noise.sum[0])
            most_edge_power = fmax(most_edge_power, seen->sum * n * n);
        if (seen && (is_alias || n > OC_MOST_LINES))
            add_extra(own, (oc_line){seen, seen->sum, seen->bin});
        else if (seen)
            own->lines[last_harmonic = n] = (oc_line){seen, seen->sum, seen->bin};
        else if (is_alias && !is_foreign && edge_power > 1)
            add_extra(own, (oc_line){head, fmin(edge_power, self->cuts.sum[0]),
                                     aliased_bin(self, n * rungs.step)});
        else if (is_foreign && n > 1 && n <= OC_MOST_LINES)
            own->lines[n].power = 0;
        if (seen && !is_alias && n > 1 && seen->sum > 2 * self->noise.sum[0] &&
            (n + 2) * rungs.step > self->sizes->band.harmonic_end)
            own->fading =
                fmin(own->fading, fmax(0, log(own->lines[1].power / seen->sum)) / (n * n));
    }
    own->spin_bins = rungs.step;
    own->spin_error_bins = rungs.error;
    own->line_count = oc_min_u32(
        OC_MOST_LINES, 2 * oc_max_u32(last_harmonic, harmonics >= 8 ? 2 * level_count : harmonics));
}

/* Whether a line lies here that is more than the wings of the carrier. */
static bool has_sideband(const oc_sifter *self, oc_line carrier, double offset_bins,
                         double radius_bins) {
    const oc_observed_peak *line = line_near(self, carrier.bin + offset_bins, radius_bins);
    return line &&
           line->sum > 4 * carrier.power * oc_wing_share(self, fabs(offset_bins) - radius_bins) &&
           line == line_near(self, line->bin, fabs(offset_bins) < 8 ? 2 : 3);
}

/* The least spacing at which most of four places on each side of the carrier hold a line, or 0. */
static double find_spacing(const oc_sifter *self, const oc_family *own, oc_line carrier) {
    const double slack = oc_slack_bins(self), least = 2 * self->resolution_bins + 2;
    const double most = fmin(most_sideband_hz * self->sizes->padded_s, own->spin_bins / 10);
    const oc_observed_peak *end = self->observed_peaks.items + self->observed_peaks.level_starts[1];
    uint32_t tried_count = 0;
    for (const oc_observed_peak *line = carrier.observed;
         line < end && line->bin - carrier.bin <= most && tried_count < MOST_SPACINGS_TRIED;
         line++) {
        const double spacing = line->bin - carrier.bin;
        if (spacing < least || !has_sideband(self, carrier, spacing, 0.25))
            continue;
        tried_count++;
        uint32_t found_count = 0;
        for (int k = -OC_NEAR_LINES; k <= OC_NEAR_LINES; k++)
            found_count += k != 0 && has_sideband(self, carrier, k * spacing,
                                                  fmin(slack + abs(k), spacing / 3));
        if (found_count >= 6)
            return spacing;
    }
    return 0;
}

/* Sharpens the spacing too. Sidebands that are too faint to be listed still add to sums. */
static void trace_sidebands(const oc_sifter *self, oc_family *own, oc_line carrier, ladder *model) {
    for (int side = -1; side <= 1; side += 2) {
        ladder rungs = {carrier.bin,        side * model->step, model->error,
                        model->close_error, {carrier.power},    3};
        for (uint32_t k = 1;
             k <= rungs.last_seen + MOST_UNSEEN_SIDEBANDS && k * model->step < own->spin_bins / 2;
             k++) {
            bool is_foreign;
            const oc_observed_peak *seen =
                climb(self, &rungs, k, carrier.observed, (rung_evidence){false, 1}, &is_foreign);
            if (seen)
                add_extra(own, (oc_line){seen, seen->sum, seen->bin});
            else if (!is_foreign)
                add_extra(own,
                          (oc_line){carrier.observed, fmin(carrier.power / 2, self->cuts.sum[0]),
                                    aliased_bin(self, rungs.origin + k * rungs.step)});
        }
        *model = (ladder){0, fabs(rungs.step), rungs.error, rungs.close_error};
    }
}

/* The listed bins around a line, as far as no wide gap breaks them. */
typedef struct {
    const oc_observed_peak *first, *end;
} cluster;

static cluster cluster_of(const oc_sifter *self, const oc_family *own, oc_line line,
                          double gap_cycles) {
    const oc_observed_peak *items = self->observed_peaks.items,
                           *end = items + self->observed_peaks.level_starts[1];
    const double most_gap = gap_cycles * self->resolution_bins + 1, reach = own->spin_bins / 2;
    cluster found = {line.observed, line.observed + 1};
    while (found.first > items && found.first->bin - found.first[-1].bin <= most_gap &&
           line.bin - found.first[-1].bin < reach)
        found.first--;
    while (found.end < end && found.end->bin - found.end[-1].bin <= most_gap &&
           found.end->bin - line.bin < reach)
        found.end++;
    return found;
}

static uint32_t count_summits_about(const oc_sifter *self, const oc_family *own, oc_line line) {
    const cluster around = cluster_of(self, own, line, 4);
    uint32_t count = 0;
    for (const oc_observed_peak *peak = around.first; peak < around.end; peak++)
        count +=
            peak != line.observed &&
            peak->sum > 2 * line.power * oc_wing_share(self, fabs(peak->bin - line.bin) - 0.5) +
                            self->noise.sum[0] &&
            peak == line_near(self, peak->bin, 1.5);
    return count;
}

/* A signal whose strength or frequency wanders has broad lines, with summits above the wings of
 * the highest. One or two of those could be other signals. */
static bool are_lines_broad(const oc_sifter *self, const oc_family *own, oc_line brightest) {
    uint32_t summit_count = count_summits_about(self, own, brightest);
    for (uint32_t n = 1; n <= oc_min_u32(own->line_count, OC_NEAR_LINES); n++)
        if (own->lines[n].bin > 0 && own->lines[n].observed != brightest.observed)
            summit_count += count_summits_about(self, own, own->lines[n]);
    return summit_count >= 3;
}

static void trace_surroundings(const oc_sifter *self, oc_family *own, oc_line line,
                               bool has_broad_lines, ladder *sidebands) {
    if (own->extra_count == MOST_EXTRAS)
        return;
    if (sidebands->step > 0)
        trace_sidebands(self, own, line, sidebands);
    if (!has_broad_lines)
        return;
    const cluster around = cluster_of(self, own, line, BROAD_GAP_CYCLES);
    for (const oc_observed_peak *peak = around.first; peak < around.end; peak++)
        add_extra(own, (oc_line){peak, peak->sum, peak->bin});
    /* It goes on below the cut, and here and there above it. */
    const double reach = fmax(line.bin - around.first->bin, around.end[-1].bin - line.bin);
    own->skirt_bins = fmax(own->skirt_bins, 1.5 * reach);
    own->skirt_power = self->cuts.sum[0];
}

/* Aliases are many and their places uncertain, so one may be only the wing of another signal. */
static bool is_beside_brighter_line(const oc_sifter *self, const oc_family *own, oc_line alias) {
    const cluster around = cluster_of(self, own, alias, BROAD_GAP_CYCLES);
    for (const oc_observed_peak *peak = around.first; peak < around.end; peak++)
        if (!oc_follows_from(peak->sum, alias.power))
            return true;
    return false;
}

/* The brightest line shows what surrounds them all. */
static void trace_all_surroundings(const oc_sifter *self, oc_family *own) {
    oc_line brightest = {0};
    for (uint32_t n = 1; n <= own->line_count; n++)
        if (own->lines[n].bin > 0 && own->lines[n].power > brightest.power)
            brightest = own->lines[n];
    if (!brightest.observed)
        return;
    ladder sidebands = {0, find_spacing(self, own, brightest), 1, 1};
    const bool has_broad_lines = are_lines_broad(self, own, brightest);
    const uint32_t alias_count = own->extra_count;
    trace_surroundings(self, own, brightest, has_broad_lines, &sidebands);
    for (uint32_t n = 1; n <= own->line_count; n++)
        if (own->lines[n].bin > 0 && own->lines[n].observed != brightest.observed)
            trace_surroundings(self, own, own->lines[n], has_broad_lines, &sidebands);
    for (uint32_t alias = 0; alias < alias_count; alias++)
        if (own->extras[alias].observed->bin == own->extras[alias].bin && /* it is a listed one */
            !is_beside_brighter_line(self, own, own->extras[alias]))
            trace_surroundings(self, own, own->extras[alias], has_broad_lines, &sidebands);
}

/* Where sidebands are too faint to be listed, their sums still show as many peaks beside the head
 * that its lines do not explain. Each harmonic has sidebands as far out as the first has. */
static void find_skirt(const oc_sifter *self, oc_family *own) {
    enum { LEAST_LEVEL = 2, LEAST_SUMMITS = 4, WIDTHS = 6 };
    const oc_observed_peak *head = own->head, *items = self->observed_peaks.items;
    const uint32_t *starts = self->observed_peaks.level_starts + head->level;
    const double reach = fmin(most_sideband_hz / 2 * self->sizes->padded_s, own->spin_bins / 50);
    const oc_observed_peak *peak = head;
    while (peak > items + starts[0] && head->bin - peak[-1].bin < reach)
        peak--;
    uint32_t summit_count = 0;
    double widest = 0;
    for (; peak < items + starts[1] && peak->bin - head->bin < reach && head->level >= LEAST_LEVEL;
         peak++) {
        const double threshold = self->noise.sum[peak->level];
        if (peak->own_sum == peak->sum && peak->sum < head->sum &&
            peak == oc_strongest_near(&self->observed_peaks, peak->level, peak->bin, 1.5) &&
            oc_unexplained_sum(self, peak, threshold) > threshold) {
            summit_count++;
            widest = fmax(widest, fabs(peak->bin - head->bin));
        }
    }
    if (summit_count < LEAST_SUMMITS)
        return;
    own->skirt_power =
        fmax(own->skirt_power, fmin(self->cuts.sum[0], head->sum / head->row.harmonics));
    own->skirt_bins = fmax(own->skirt_bins, fmin(WIDTHS * widest, own->spin_bins / 10));
}

static int by_bin(const void *first, const void *second) {
    const oc_line *a = first, *b = second;
    return a->bin != b->bin ? (a->bin > b->bin) - (a->bin < b->bin)
                            : (a->power > b->power) - (a->power < b->power);
}

oc_status oc_trace_lines(const oc_sifter *self, oc_family *own) {
    own->fading = INFINITY;
    own->extras = malloc(MOST_EXTRAS * sizeof *own->extras);
    if (!own->extras)
        return OC_FAIL(OC_ERROR_MEMORY, "out of memory");
    trace_harmonics(self, own);
    trace_all_surroundings(self, own);
    qsort(own->extras, own->extra_count, sizeof *own->extras, by_bin);
    oc_line *shrunk = realloc(own->extras, (own->extra_count + 1) * sizeof *shrunk);
    own->extras = shrunk ? shrunk : own->extras;
    find_skirt(self, own);
    return OC_OK;
}
