#include "demod/search/series_record.h"

#include "demod/cleaning/centring.h"
#include "demod/cleaning/filtered_bands.h"
#include "demod/integers.h"
#include "demod/method.h"
#include "demod/sparse_noise.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

enum { LEAST_SLOW_SAMPLES = 1024, MOST_GLANCED_SAMPLES = 1 << 17 };

void oc_record_faults(oc_series_record *record, oc_cleaning_summary faults,
                      const oc_zaplist *filtered) {
    record->faults = faults;
    record->filtered_count = filtered->count;
    for (uint32_t band = 0; band < oc_min_u32(filtered->count, OC_RECORDED_BANDS); band++)
        record->filtered[band] = filtered->bands[band];
}

/* Ten samples to the highest harmonic's cycle keep nearly all of its power. */
uint32_t oc_slow_run_samples(const oc_sizes *sizes) {
    return oc_max_u32(
        1, oc_min_u32(sizes->fft_length / sizes->band.first_bin / (10 * OC_MOST_HARMONICS),
                      sizes->sample_count / LEAST_SLOW_SAMPLES));
}

/* `*gain` scales a sum. */
static oc_status start_slow_series(const oc_task *task, double event_count, double *gain) {
    const oc_sizes *sizes = &task->sizes;
    oc_series_record *record = task->record;
    record->event_count = event_count;
    record->slow_count = sizes->sample_count / oc_slow_run_samples(sizes);
    record->slow_sample_us = oc_slow_run_samples(sizes) * sizes->sample_us;
    *gain = sqrt((double)record->slow_count / sizes->fft_length);
    free(record->slow_samples);
    OC_NEW(record->slow_samples, record->slow_count);
    return OC_OK;
}

oc_status oc_record_slow_series(const oc_task *task, const float *whitened) {
    const uint32_t run = oc_slow_run_samples(&task->sizes);
    double gain;
    OC_TRY(start_slow_series(task, oc_count_events(whitened, task->sizes.sample_count), &gain));
    for (size_t n = 0; n < task->record->slow_count; n++)
        task->record->slow_samples[n] = (float)(gain * oc_sum_series(whitened + n * run, run));
    return OC_OK;
}

oc_status oc_record_slow_sums(const oc_task *task, const float *sums, double event_count) {
    double gain;
    OC_TRY(start_slow_series(task, event_count, &gain));
    for (size_t n = 0; n < task->record->slow_count; n++)
        task->record->slow_samples[n] = (float)(gain * sums[n]);
    return OC_OK;
}

/* A short piece from the middle shows any wide stop band, for far less than the whole transform.
 * Hann's window keeps the rest of the spectrum from leaking into that band. */
static oc_status glance_at_spectrum(const oc_task *task, float *cleaned,
                                    oc_filtered_bands *filtered) {
    const uint32_t count = task->sizes.sample_count,
                   length = oc_min_u32(1U << ilogb(count), MOST_GLANCED_SAMPLES);
    const oc_sizes sizes =
        oc_sizes_without_band(&task->settings, length, task->sizes.sample_us, length);
    for (uint32_t n = 0; n < length; n++)
        cleaned[n] = cleaned[(count - length) / 2 + n] *
                     (1 - cosf((float)(2 * M_PI) * (float)n / (float)length));
    oc_complex *spectrum;
    OC_NEW_PAGES(spectrum, sizes.bin_count);
    oc_status status = oc_real_fft_once(length, cleaned, spectrum);
    if (status == OC_OK)
        status = oc_find_filtered_bands(spectrum, &sizes, filtered);
    oc_free_pages(spectrum);
    return status;
}

static oc_status diagnose(const oc_task *task, float *scratch) {
    oc_cleaned cleaned;
    oc_filtered_bands filtered = {0};
    oc_status status = oc_clean_series(oc_raw_series_of(task), task->poller, scratch, &cleaned);
    if (status == OC_OK && task->sizes.sample_count >= LEAST_SLOW_SAMPLES)
        status = glance_at_spectrum(task, scratch, &filtered);
    oc_record_faults(task->record, cleaned.summary, &filtered.bands);
    oc_zaplist_free(&filtered.bands);
    free(cleaned.stretches);
    return status;
}

oc_status oc_complete_record(const oc_task *task) {
    const bool cleans = task->settings.method->cleans;
    if (cleans != oc_band_is_empty(task->sizes.band))
        return OC_OK;
    float *scratch;
    OC_NEW_PAGES(scratch, task->sizes.sample_count);
    const oc_status status = cleans ? oc_prepare_series(task, 1, scratch) : diagnose(task, scratch);
    oc_free_pages(scratch);
    return status;
}
