#include "kernels/cpu/int16_screen.h"

#include "demod/integers.h"
#include "kernels/cpu/int16_margin.h"
#include "kernels/cpu/peaks.h"
#include "kernels/device/screen.h"

enum { CHECKED_BINS = 64, TEMPLATES_PER_CHECK = 512 };

/* What the stages cost, as shares of a template in single precision. */
static const float screen_cost = 0.6f, interpolated_cost = 0.45f, columns_cost = 0.2f,
                   rows_cost = 0.7f;
static const oc_pause_rule pause_rule = {
    .most_saving = 2, .most_loss = 0.5f, .first_pause = 4, .growth = 2, .longest_pause = 128};

typedef struct {
    oc_int16_screen *screen;
    const oc_screened_template *task;
    oc_margin margin;
} screening;

static bool take_if_promising(void *context, uint32_t level, oc_peak peak) {
    const screening *self = context;
    const float least = fmaxf(oc_toplist_least_rival(self->task->toplist, level, peak.bin),
                              oc_toplist_least_rival(self->task->earlier, level, peak.bin));
    oc_int16_screen *screen = self->screen;
    if (peak.sum >= oc_least_estimate(self->margin, least))
        screen->sums[screen->sum_count++] = (oc_promising_sum){level, peak.highest_bin, peak.sum};
    return screen->sum_count < OC_MOST_PROMISING_SUMS - CHECKED_BINS;
}

/* Promising sums show only errors that are upward, and a screen that saw nothing would have none.
 * So the bins of one row, which changes with the template, are compared too. */
static void add_checked_bins(const screening *self, const oc_cpu_spectrum *spectrum) {
    const oc_band band = spectrum->transform->sizes.band;
    const uint32_t height = spectrum->plan->spectrum_shape.height;
    const uint32_t width = band.harmonic_end - band.first_bin;
    const uint32_t step = height * (width / height / CHECKED_BINS + 1);
    oc_int16_screen *screen = self->screen;
    for (uint32_t offset = self->task->template_id % oc_min_u32(step, width); offset < width;
         offset += step)
        screen->sums[screen->sum_count++] = (oc_promising_sum){
            0, band.first_bin + offset, oc_cpu_spectrum_power(spectrum, band.first_bin + offset)};
}

static oc_screen_outcome confirm(const screening *self, oc_cpu_spectrum *spectrum, float *cost) {
    const oc_screened_template *task = self->task;
    oc_int16_screen *screen = self->screen;
    const uint32_t promising_count = screen->sum_count;
    add_checked_bins(self, spectrum);
    const oc_promising_sum *sums = screen->sums;
    for (uint32_t index = 0; index < screen->sum_count; index++)
        for (uint32_t k = 1; k <= 1U << sums[index].level; k++)
            oc_cpu_spectrum_want(spectrum,
                                 oc_bin_of_harmonic(sums[index].highest_bin, k, sums[index].level));
    *cost += columns_cost + rows_cost * oc_cpu_spectrum_compute_wanted(spectrum, task->resampling);

    for (uint32_t index = 0; index < screen->sum_count; index++) {
        const oc_promising_sum promising = sums[index];
        const float sum = oc_cpu_sum(spectrum, promising.level, promising.highest_bin);
        if (!oc_is_within_margin(self->margin, promising.estimate, sum))
            return OC_SCREEN_WRONG;
        if (index < promising_count && sum > task->thresholds.sum[promising.level])
            oc_toplist_add(
                task->toplist, promising.level,
                oc_make_peak(sum, task->template_id, promising.level, promising.highest_bin));
    }
    oc_stage_lap(task->times, "confirm", task->since_seconds);
    screen->templates_since_check = 0;
    return OC_SCREEN_CONFIRMED;
}

/* More survivors of the bytes than this would cost more than the screen saves. */
static uint32_t most_survivors(const oc_cpu_spectrum *spectrum, const oc_screened_template *task) {
    return task->is_self_test
               ? UINT32_MAX
               : oc_min_u32(spectrum->transform->sizes.band.harmonic_end / 256 + 4000, 15000);
}

static oc_screen_outcome search(oc_int16_screen *screen, oc_cpu_spectrum *spectrum,
                                const oc_screened_template *task, float *cost) {
    if (!oc_cpu_spectrum_estimate(spectrum, task->series, task->resampling,
                                  oc_screen_scale(task->thresholds), task->times,
                                  task->since_seconds))
        return OC_SCREEN_OVERFLOWED;
    screening self = {screen, task, oc_int16_margin_of(spectrum, task->resampling)};
    oc_thresholds thresholds;
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        thresholds.sum[level] = oc_least_estimate(self.margin, task->thresholds.sum[level]);
    screen->sum_count = 0;
    const bool is_whole = oc_cpu_visit_sums(spectrum, thresholds, most_survivors(spectrum, task),
                                            take_if_promising, &self);
    oc_stage_lap(task->times, "sums", task->since_seconds);
    if (!is_whole)
        return OC_SCREEN_FLOODED;
    if (screen->sum_count > 0 || ++screen->templates_since_check == TEMPLATES_PER_CHECK)
        return confirm(&self, spectrum, cost);
    return OC_SCREEN_CLEARED;
}

oc_screen_outcome oc_screen_template(oc_int16_screen *screen, oc_cpu_spectrum *spectrum,
                                     const oc_screened_template *task) {
    if (oc_screen_is_paused(&screen->pause, 1))
        return OC_SCREEN_PAUSED;
    float cost = spectrum->transform->int16_plan.interpolates ? interpolated_cost : screen_cost;
    const oc_screen_outcome outcome = search(screen, spectrum, task, &cost);
    oc_weigh_screen(&screen->pause, pause_rule, outcome > OC_SCREEN_CONFIRMED ? -cost : 1 - cost);
    return outcome;
}
