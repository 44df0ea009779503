#include "demod/methods/brp4/brp4.h"

#include "demod/candidates/candidates.h"
#include "demod/candidates/significance.h"
#include "demod/method.h"
#include "demod/methods/brp4/whitening.h"
#include "demod/resampling/float_map_setup.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

enum { BOX_HZ = 4, LEAST_STEADY_BOX_BINS = 100 };

/* For a short series the box shrinks until half of it is 2 Hz, but stays wide enough for a steady
 * median. */
static void adapt_settings(uint32_t sample_count, double sample_us, bool may_change_box,
                           oc_settings *settings) {
    const double fft_length = settings->padding * (double)sample_count;
    const double wanted = fmax(LEAST_STEADY_BOX_BINS, BOX_HZ * fft_length * sample_us * 1e-6);
    settings->whiten = true;
    if (may_change_box)
        settings->box_bins =
            (uint32_t)fmax(2, fmin(settings->box_bins, fmin(wanted, fft_length / 8)));
}

static oc_status compute_sizes(const oc_settings *settings, uint32_t sample_count, double sample_us,
                               oc_sizes *sizes) {
    const uint32_t fft_length = (uint32_t)trunc(settings->padding * (float)sample_count + 0.5);
    *sizes = oc_sizes_without_band(settings, sample_count, sample_us, fft_length);
    if (sizes->bin_count < settings->box_bins)
        return OC_FAIL(OC_ERROR_VALUE,
                       "its spectrum has %u bins, fewer than the median's box of %u; lower --box",
                       sizes->bin_count, settings->box_bins);

    const uint32_t half_box = (settings->box_bins + 1) / 2;
    const uint32_t limit = sizes->bin_count - half_box;
    const float padded_s = (float)sizes->padded_s;
    sizes->band = (oc_band){
        .first_bin = half_box,
        .fundamental_end = oc_nearest_bin_up_to(settings->max_frequency_hz * padded_s, limit),
        .harmonic_end = oc_nearest_bin_up_to(16.0 * settings->max_frequency_hz * padded_s, limit),
    };
    return OC_OK;
}

static oc_status adopt_template(const oc_sizes *sizes, oc_template *motion) {
    (void)sizes;
    if (motion->kind != OC_TEMPLATE_ORBIT || motion->orbit.eccentricity > 0)
        return OC_FAIL(
            OC_ERROR_VALUE,
            "it is %s, but the method brp4 knows only circular orbits; use --method precise",
            motion->kind == OC_TEMPLATE_ORBIT ? "eccentric" : "an acceleration");
    motion->orbit = oc_orbit_in_single(motion->orbit);
    return OC_OK;
}

static double peak_frequency_hz(const oc_sizes *sizes, uint32_t level, const oc_peak *peak) {
    (void)level;
    return oc_bin_frequency_hz(sizes, peak->bin);
}

static bool has_frequency(const oc_row_list *list, double frequency_hz) {
    for (uint32_t row = 0; row < list->count; row++)
        if (list->rows[row].frequency_hz == frequency_hz)
            return true;
    return false;
}

static oc_status select_rows(const oc_template_peaks *peaks, const oc_sizes *sizes,
                             float false_alarm, oc_row_list *list) {
    (void)false_alarm;
    oc_candidate *all;
    OC_NEW(all, peaks->count + 1);
    for (uint32_t index = 0; index < peaks->count; index++)
        all[index] = oc_candidate_of(sizes, &peaks->items[index]);
    qsort(all, peaks->count, sizeof *all, oc_best_candidate_first);
    for (size_t index = 0; index < peaks->count && list->count < list->capacity; index++)
        if (!has_frequency(list, all[index].frequency_hz))
            list->rows[list->count++] = all[index];
    free(all);
    return OC_OK;
}

const oc_method oc_brp4_method = {
    .name = "brp4",
    .revision = 1,
    .full_name = "brp4",
    .number = 0,
    .defaults = {.max_frequency_hz = 250,
                 .false_alarm = 0.04f,
                 .padding = 1,
                 .box_bins = 1000,
                 .method = &oc_brp4_method},
    .most_samples = OC_MAX_FLOAT_SAMPLES,
    .adapt_settings = adapt_settings,
    .compute_sizes = compute_sizes,
    .empty_band_advice = "raise --f-max or lower --box",
    .level_count = OC_SHORT_LEVELS,
    .whiten = oc_whiten_by_running_median,
    .whitens_on_gpus = true,
    .map_kind = OC_MAP_FLOAT,
    .adopt_template = adopt_template,
    .toplist_length = OC_SHORT_TOPLIST_LENGTH,
    .ranking = OC_RANKING_BY_FREQUENCY,
    .peak_frequency_hz = peak_frequency_hz,
    .significance = oc_significance,
    .select_rows = select_rows,
    .most_result_bytes = 1 << 20,
};
