/* The sifting rules that look at a sum line by line. docs/design/sifting.md defines them. */
#include "demod/candidates/line_tracing.h"
#include "demod/candidates/sifting.h"
#include "demod/candidates/significance.h"
#include "demod/integers.h"
#include "demod/search/thresholds.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

enum { MOST_FRACTION_RATIO = 8 };

/* The significance that the harmonics between those of a peak need, to show a slower spin. */
static const double slower_spin_significance = 4;

/* At a probability of 1 every bin is listed, and the rules would take all the noise for lines. */
static const float most_false_alarm = 0.999f;

static bool is_native(const double *powers, const double *vouching, uint32_t harmonics,
                      uint32_t m) {
    /* A pulse and an interpulse can all but cancel at the fundamental. */
    if (m == 1 || (m == 2 && powers[1] > 0) ||
        oc_follows_from(powers[m], fmax(vouching[m - 1], vouching[m - 2])))
        return true;
    uint32_t like_count = 0;
    for (uint32_t near = oc_max_u32(m, OC_NEAR_LINES + 1) - OC_NEAR_LINES;
         near <= oc_min_u32(m + OC_NEAR_LINES, harmonics); near++)
        like_count += near != m && oc_is_like(powers[m], powers[near]);
    return like_count >= OC_LEAST_LIKE_LINES;
}

/* A wide pulse's unlisted power is in its low harmonics, and must not vouch for a high line. The
 * sum of half as many harmonics tells how much is left for the others. */
static double excess_in_upper_half(const oc_sifter *self, const oc_observed_peak *peak,
                                   const double *powers) {
    const uint32_t half = peak->row.harmonics / 2;
    double listed = 0, unlisted_count = 0;
    for (uint32_t m = half + 1; m <= 2 * half; m++) {
        listed += powers[m];
        unlisted_count += powers[m] == 0;
    }
    const oc_observed_peak *lower =
        listed > 0 && unlisted_count > 0
            ? oc_strongest_near(&self->observed_peaks, peak->level - 1, peak->bin, 1)
            : NULL;
    return lower ? fmax(0, (peak->sum - lower->sum - listed) / unlisted_count - 1) : INFINITY;
}

/* The power in listed lines that the harmonics around them do not bear out. Those at multiples of
 * `trusted`, unless that is 0, are known to belong. */
static double foreign_power(const oc_sifter *self, const oc_observed_peak *peak,
                            const double *powers, double excess, uint32_t trusted) {
    const uint32_t harmonics = peak->row.harmonics;
    const double high_excess = fmin(excess, excess_in_upper_half(self, peak, powers));

    double vouching[OC_MOST_HARMONICS + 1] = {0}, foreign = 0;
    for (uint32_t m = 1; m <= harmonics; m++) {
        const bool belongs = powers[m] > 0 && ((trusted && m % trusted == 0) ||
                                               is_native(powers, vouching, harmonics, m));
        vouching[m] =
            belongs ? powers[m] : oc_unseen_share * (m > harmonics / 2 ? high_excess : excess);
        foreign += belongs ? 0 : fmax(0, powers[m] - 1 - excess);
    }
    return foreign;
}

static bool weigh(const oc_sifter *self, oc_observed_peak *peak) {
    const uint32_t harmonics = peak->row.harmonics;

    if (peak->level == 0)
        return peak->highest_bin < self->sizes->band.fundamental_end ||
               peak->sum > oc_least_power_above_range(self->noise);
    double powers[OC_MOST_HARMONICS + 1];
    const double excess = oc_list_harmonics(self, peak, powers);
    const double foreign = foreign_power(self, peak, powers, excess, 0);
    if (foreign == 0)
        return true;
    peak->own_sum = fmax(harmonics, peak->sum - foreign);
    peak->own_significance = oc_uncapped_significance(harmonics, peak->own_sum);
    return peak->own_sum > self->clear.sum[peak->level];
}

/* A row that is mostly another signal's power overstates its significance, so the rest of it must
 * be clear of the noise. If that rest is a small part, it is better shown by a sum of its own. */
static double most_left(const oc_sifter *self, const oc_observed_peak *peak) {
    const double harmonics = peak->row.harmonics, excess = peak->sum - harmonics;
    const double if_mostly_explained = fmin(self->clear.sum[peak->level], harmonics + excess / 2);
    return fmax(fmax(oc_most_left_as_noise(self, peak), if_mostly_explained),
                peak->level > 0 ? harmonics + excess / 5 : 0);
}

/* The power in the first `count` harmonics of a peak's frequency, from the sums that are listed. */
static double sum_up_to(const oc_sifter *self, const oc_observed_peak *peak, uint32_t count) {
    const uint32_t level = (uint32_t)ilogb(count), below = 1U << level;
    const double radius = oc_slack_bins(self);
    const oc_observed_peak *shorter =
        oc_strongest_near(&self->observed_peaks, level, peak->bin, radius);
    const oc_observed_peak *longer =
        oc_strongest_near(&self->observed_peaks, level + 1, peak->bin, radius);
    /* Pulses seldom have more power in their high harmonics than in their low ones. */
    const double least = shorter               ? shorter->sum
                         : level < peak->level ? fmin(self->cuts.sum[level],
                                                      1.5 * peak->sum * below / peak->row.harmonics)
                                               : self->cuts.sum[level];
    const double most = longer ? fmin(fmax(least, longer->sum), 2 * least) : 2 * least;
    return least + (most - least) * (count - below) / below;
}

/* A slower peak's sum, split by whether a harmonic is also one of a peak `ratio` times as fast. */
typedef struct {
    double shared, listed_shared;
    double brightest_other; /* listed line, or 0 */
    double left;            /* in the others, without that line and what the rows so far explain */
    uint32_t other_count;
    bool has_foreign_lines;
} split_sum;

static split_sum split(const oc_sifter *self, const oc_observed_peak *slower,
                       const oc_observed_peak *faster, uint32_t ratio) {
    const uint32_t harmonics = slower->row.harmonics;
    double powers[OC_MOST_HARMONICS + 1];
    const double excess = oc_list_harmonics(self, slower, powers);
    split_sum parts = {.other_count = harmonics - harmonics / ratio};
    double brightest_shared = 0;
    for (uint32_t m = 1; m <= harmonics; m++)
        if (m % ratio == 0) {
            parts.listed_shared += fmax(1, powers[m]);
            brightest_shared = fmax(brightest_shared, powers[m]);
        } else {
            parts.brightest_other = fmax(parts.brightest_other, powers[m]);
        }
    parts.shared = fmax(parts.listed_shared, sum_up_to(self, faster, harmonics / ratio));
    /* The shared lines vouch for each other, unless they are one line, which may be a tone. */
    const uint32_t trusted = brightest_shared > 0.8 * parts.shared ? 0 : ratio;
    parts.has_foreign_lines = foreign_power(self, slower, powers, excess, trusted) > 0;
    parts.left = slower->sum - parts.shared - parts.brightest_other;
    if (parts.left > parts.other_count && !parts.has_foreign_lines)
        parts.left -= slower->sum - oc_unexplained_sum(self, slower, 0);
    return parts;
}

static double significance_left(split_sum parts) {
    return parts.left > parts.other_count ? oc_uncapped_significance(parts.other_count, parts.left)
                                          : 0;
}

/* Pulses that vary in height have a noise of their own between their harmonics. It is the same in
 * every gap, so it is one draw and does not average out. It is weaker the more pulses there are,
 * and whitening keeps its mean at or below 1. */
static double most_pulse_noise(const oc_sifter *self, const oc_observed_peak *faster,
                               split_sum parts, uint32_t ratio) {
    const double pulse_count = faster->bin / self->resolution_bins;
    const double share = fmin(1.0 / 3, 60 / pulse_count);
    return fmin((ratio - 1) * share * parts.shared, 8.0 * parts.other_count);
}

/* Whether the harmonics of `slower` hold power of their own between those of `faster`, and in more
 * than one line. The share guards against errors in the shared sum, and a bright line's wings. */
static bool is_true_spin(const oc_sifter *self, const oc_observed_peak *slower,
                         const oc_observed_peak *faster, uint32_t ratio) {
    const split_sum parts = split(self, slower, faster, ratio);
    const double least_share = (ratio - 1) / (parts.listed_shared > 0.8 * parts.shared ? 30.0 : 8);
    return !parts.has_foreign_lines && significance_left(parts) > slower_spin_significance &&
           parts.left - parts.other_count >
               fmax(least_share * parts.shared, most_pulse_noise(self, faster, parts, ratio));
}

static const oc_observed_peak *slower_spin(const oc_sifter *self, const oc_observed_peak *head,
                                           uint32_t ratio) {
    const oc_observed_peak *best = NULL;
    for (uint32_t level = (uint32_t)ilogb(2 * ratio - 1) + 1; level < OC_LEVELS; level++) {
        const double radius =
            oc_slack_bins(self) * (1.0 / head->row.harmonics / ratio + 2.0 / (1U << level));
        const oc_observed_peak *slower =
            oc_strongest_near(&self->observed_peaks, level, head->bin / ratio, radius);
        if (slower && slower->bin < head->bin &&
            (!best || slower->row.significance > best->row.significance) &&
            is_true_spin(self, slower, head, ratio))
            best = slower;
    }
    return best;
}

/* A fraction of the spin can win in three more ways. Near the end of the band it has room for a few
 * more of the pulsar's harmonics than the spin's own longest sum has. Among many templates, one may
 * be lucky with the noise between them. And it may catch a tone there. */
static bool is_fraction(const oc_sifter *self, const oc_observed_peak *head,
                        const oc_observed_peak *faster, uint32_t ratio) {
    const double excess = faster->sum - faster->row.harmonics,
                 head_excess = head->sum - head->row.harmonics;
    if (ratio > 2 &&
        2 * faster->highest_bin >= oc_highest_end(self->sizes->band, faster->level + 1) &&
        excess > 0.6 * head_excess)
        return true;
    const split_sum parts = split(self, head, faster, ratio);
    if (parts.brightest_other == 0)
        return faster->row.significance > 0.85 * head->row.significance &&
               significance_left(parts) < slower_spin_significance;
    /* A wide pulse has its power in its first harmonic, but no pulse has it in one higher line. So
     * the first is taken for a tone only if many other harmonics are missing. */
    const oc_observed_peak *first = oc_line_under(self, head, 1);
    const bool is_clear = faster->sum > self->clear.sum[faster->level];
    const bool is_stray = first
                              ? excess > parts.brightest_other && is_clear && parts.other_count >= 8
                              : excess > parts.brightest_other || is_clear;
    /* The shared sum is partly a guess, so a small share of it may be left over too. */
    const bool is_small = parts.left - parts.other_count < (ratio - 1) / 8.0 * parts.shared;
    return is_stray && faster->row.harmonics >= 4 &&
           significance_left(parts) < slower_spin_significance / (is_small ? 1 : 2);
}

/* A fraction's sum reaches only the first harmonics of the spin, which may have a better sum. */
static const oc_observed_peak *best_sum_of(const oc_sifter *self, const oc_observed_peak *peak) {
    const double radius = 2 * oc_slack_bins(self) / peak->row.harmonics;
    const oc_observed_peak *best = peak;
    for (uint32_t level = peak->level + 1; level < OC_LEVELS; level++) {
        const oc_observed_peak *longer =
            oc_strongest_near(&self->observed_peaks, level, peak->bin, radius);
        if (longer && longer->own_sum == longer->sum &&
            longer->own_significance > best->own_significance &&
            oc_is_mostly_unexplained(self, longer))
            best = longer;
    }
    return best;
}

static const oc_observed_peak *undo_other_fraction(const oc_sifter *self,
                                                   const oc_observed_peak *head) {
    /* Every ratio is tried, since the sum at a step on the way may be no candidate itself. */
    for (uint32_t ratio = 2; ratio <= MOST_FRACTION_RATIO; ratio++) {
        const uint32_t shared_count = head->row.harmonics / ratio;
        if (shared_count < 2)
            break;
        const oc_observed_peak *faster =
            oc_strongest_near(&self->observed_peaks, (uint32_t)ilogb(shared_count),
                              ratio * head->bin, oc_slack_bins(self));
        if (faster && faster->own_sum == faster->sum && is_fraction(self, head, faster, ratio) &&
            oc_is_mostly_unexplained(self, faster))
            return best_sum_of(self, oc_undo_fraction(self, faster));
    }
    return head;
}

/* A sum may join harmonics of an earlier row to one line of another signal. That line is returned
 * if the sum holds nothing else, and otherwise NULL. */
static const oc_observed_peak *lone_new_line(const oc_sifter *self, const oc_observed_peak *peak) {
    const double left = oc_unexplained_sum(self, peak, 0);
    if (peak->level == 0 || peak->sum - left < self->noise.sum[0])
        return NULL;
    const oc_observed_peak *brightest = NULL;
    bool has_old_line = false;
    for (uint32_t m = 1; m <= peak->row.harmonics; m++) {
        const oc_observed_peak *line = oc_line_under(self, peak, m);
        if (line && !oc_is_mostly_unexplained(self, line))
            has_old_line = true;
        else if (line && (!brightest || line->sum > brightest->sum))
            brightest = line;
    }
    /* Credits are generous, so they alone must not reduce a wide pulse to its first harmonic. */
    if (!brightest || (!has_old_line && brightest->sum < 0.6 * peak->sum))
        return NULL;
    const split_sum rest = {.left = left - brightest->sum, .other_count = peak->row.harmonics - 1};
    if (significance_left(rest) > slower_spin_significance)
        return NULL;
    const oc_observed_peak *summit =
        oc_strongest_near(&self->observed_peaks, 0, brightest->bin, oc_slack_bins(self));
    return oc_is_mostly_unexplained(self, summit) ? summit : brightest;
}

/* The tests of the spin can be misled by a lucky harmonic or by another faint pulsar. A row at a
 * multiple or a fraction of the spin is then a smaller harm than one that looks like noise. */
static bool would_hide(const oc_sifter *self, const oc_observed_peak *peak,
                       const oc_observed_peak *head) {
    return peak->own_sum == peak->sum && peak->sum > self->clear.sum[peak->level] &&
           head->sum <= self->clear.sum[head->level] &&
           head->row.significance < 0.75 * peak->row.significance &&
           oc_is_mostly_unexplained(self, peak);
}

/* The harmonics of a multiple can outweigh those of the spin itself, where pulses are narrow, where
 * red noise hides the first few, or where there is an interpulse. */
static const oc_observed_peak *find_spin(const oc_sifter *self, const oc_observed_peak *peak) {
    const oc_observed_peak *line = lone_new_line(self, peak);
    if (line)
        return line;
    const oc_observed_peak *head = oc_undo_fraction(self, peak);
    for (const oc_observed_peak *faster; (faster = undo_other_fraction(self, head)) != head;)
        head = faster;
    for (size_t index = 0; index < OC_COUNT_OF(oc_spin_ratios);) {
        const oc_observed_peak *slower = slower_spin(self, head, oc_spin_ratios[index]);
        if (slower)
            head = slower;
        else
            index++;
    }
    return would_hide(self, peak, head) ? peak : head;
}

oc_status oc_sift_lines(const oc_template_peaks *peaks, const oc_sizes *sizes, float false_alarm,
                        oc_row_list *list) {
    static const oc_sifting_rules rules = {weigh, most_left, find_spin, oc_trace_lines};
    if (false_alarm <= most_false_alarm)
        return oc_sift(&rules, peaks, sizes, false_alarm, list);
    const oc_thresholds least = oc_noise_thresholds(most_false_alarm, sizes->bin_count);
    oc_template_peaks kept = {0};
    OC_NEW(kept.items, peaks->count + 1);
    for (const oc_template_peak *one = peaks->items; one < peaks->items + peaks->count; one++)
        if (one->peak.sum > least.sum[one->level])
            kept.items[kept.count++] = *one;
    const oc_status status = oc_sift(&rules, &kept, sizes, most_false_alarm, list);
    free(kept.items);
    return status;
}
