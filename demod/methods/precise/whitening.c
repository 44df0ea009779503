#include "demod/methods/precise/whitening.h"

#include "demod/cleaning/centring.h"
#include "demod/cleaning/filtered_bands.h"
#include "demod/cleaning/noise.h"
#include "demod/integers.h"
#include "demod/method.h"
#include "demod/methods/precise/noise_levels.h"
#include "demod/search/series_record.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

enum { FILTERED_NOISE_SEED = OC_ZAPPED_NOISE_SEED + 1 };

typedef struct {
    const oc_task *task;
    oc_sizes sizes; /* of the whitening's own transform */
    oc_cleaned real;
    oc_filtered_bands filtered;
    float *padded;
    oc_complex *spectrum;
    oc_real_fft *fft;
    bool *is_zapped;
} whitener;

/* Leaves zeros in the padding. */
static oc_status centre_stretches(const oc_task *task, float *samples, oc_cleaned *real) {
    const uint32_t count = task->sizes.sample_count,
                   real_end = oc_count_before_padding(task->series, count);
    OC_NEW(real->stretches, task->stretch_count + 1);
    for (uint32_t index = 0; index < oc_max_u32(task->stretch_count, 1); index++) {
        oc_stretch stretch = task->stretch_count ? task->stretches[index] : (oc_stretch){0, count};
        stretch.end = oc_min_u32(stretch.end, real_end);
        if (stretch.end <= stretch.first)
            continue;
        memcpy(samples + stretch.first, task->series + stretch.first,
               (stretch.end - stretch.first) * sizeof *samples);
        oc_subtract_mean(samples + stretch.first, stretch.end - stretch.first);
        real->stretches[real->stretch_count++] = stretch;
    }
    return OC_OK;
}

/* A spike may have set the scale of the series, and left the rest too small to be squared. */
static void restore_scale(float *samples, uint32_t count) {
    const oc_extremes extremes = oc_extremes_of(samples, count);
    const float span = extremes.most - extremes.least;
    const int exponent = span > 0 ? ilogbf(span) : 0;
    for (uint32_t n = 0; n < count && exponent < -10; n++)
        samples[n] = ldexpf(samples[n], -exponent);
}

oc_status oc_take_real_samples(const oc_task *task, float *samples, oc_cleaned *real) {
    if (!oc_task_is_cleaned(task))
        return centre_stretches(task, samples, real);
    OC_TRY(oc_clean_series(oc_raw_series_of(task), task->poller, samples, real));
    restore_scale(samples, task->sizes.sample_count);
    return OC_OK;
}

static void mark_bands(const whitener *work, const oc_zaplist *bands) {
    for (uint32_t band = 0; band < bands->count; band++) {
        const oc_bin_range bins = oc_zapped_bins(&work->sizes, bands->bands[band]);
        memset(work->is_zapped + bins.first, true, bins.count);
    }
}

static oc_status flatten(whitener *work, unsigned thread_count) {
    const oc_settings *settings = &work->task->settings;
    if (settings->method->cleans)
        OC_TRY(oc_find_filtered_bands(work->spectrum, &work->sizes, &work->filtered));
    OC_NEW(work->is_zapped, work->sizes.bin_count);
    mark_bands(work, &work->task->zaplist);
    mark_bands(work, &work->filtered.bands);
    return oc_flatten_spectrum((oc_flattening){work->spectrum, work->is_zapped,
                                               work->sizes.bin_count, settings->box_bins,
                                               settings->method->cleans, work->filtered.least_level,
                                               work->filtered.high_level},
                               thread_count);
}

double oc_zapped_noise_sigma(const oc_sizes *whitening_sizes, const oc_cleaned *real) {
    uint32_t real_count = 0;
    for (uint32_t index = 0; index < real->stretch_count; index++)
        real_count += real->stretches[index].end - real->stretches[index].first;
    return sqrt(whitening_sizes->fft_length / 2.0 / oc_max_u32(real_count, 1));
}

static oc_status fill_bands(const whitener *work) {
    const oc_task *task = work->task;
    const double sigma = oc_zapped_noise_sigma(&work->sizes, &work->real);
    OC_TRY(oc_fill_bands(&task->zaplist, &work->sizes, (oc_zap_noise){OC_ZAPPED_NOISE_SEED, sigma},
                         task->poller, work->spectrum));
    return oc_fill_bands(&work->filtered.bands, &work->sizes,
                         (oc_zap_noise){FILTERED_NOISE_SEED, sigma}, task->poller, work->spectrum);
}

static void take_series(const whitener *work, float *whitened) {
    const oc_task *task = work->task;
    const double gain = sqrt(task->sizes.fft_length) / work->sizes.fft_length;
    memset(whitened, 0, task->sizes.sample_count * sizeof *whitened);
    for (uint32_t index = 0; index < work->real.stretch_count; index++)
        for (uint32_t n = work->real.stretches[index].first; n < work->real.stretches[index].end;
             n++)
            whitened[n] = (float)(work->padded[n] * gain);
}

static oc_status whiten(whitener *work, unsigned thread_count, float *whitened) {
    const oc_task *task = work->task;
    const oc_sizes *sizes = &work->sizes;
    OC_NEW_PAGES(work->spectrum, sizes->bin_count);
    OC_NEW_PAGES(work->padded, sizes->fft_length);
    OC_TRY(
        (task->settings.whitens_in_blocks ? oc_real_fft_plan_in_blocks : oc_real_fft_plan_forward)(
            sizes->fft_length, work->padded, work->spectrum, &work->fft));
    OC_TRY(oc_take_real_samples(task, work->padded, &work->real));
    OC_TRY(oc_poll(task->poller));

    OC_TRY(oc_real_fft_forward(work->fft, work->padded, work->spectrum));
    OC_TRY(oc_poll(task->poller));
    OC_TRY(flatten(work, thread_count));
    OC_TRY(fill_bands(work));
    work->spectrum[0] = work->spectrum[sizes->bin_count - 1] = (oc_complex){0, 0};
    OC_TRY(oc_poll(task->poller));
    OC_TRY(oc_real_fft_inverse(work->fft, sizes->fft_length, work->spectrum, work->padded));
    take_series(work, whitened);
    if (!task->record || !task->settings.method->cleans)
        return OC_OK;
    oc_record_faults(task->record, work->real.summary, &work->filtered.bands);
    return oc_record_slow_series(task, whitened);
}

oc_status oc_whitening_sizes(const oc_task *task, oc_sizes *sizes) {
    oc_settings unpadded = task->settings;
    unpadded.padding = 1;
    return oc_compute_sizes(&unpadded, task->sizes.sample_count, task->sizes.sample_us, sizes);
}

oc_status oc_whiten_precisely(const oc_task *task, unsigned thread_count, float *whitened) {
    whitener work = {task};
    OC_TRY(oc_whitening_sizes(task, &work.sizes));
    const oc_status status = whiten(&work, thread_count, whitened);
    free(work.is_zapped);
    free(work.real.stretches);
    oc_zaplist_free(&work.filtered.bands);
    oc_real_fft_free(work.fft);
    oc_free_pages(work.padded);
    oc_free_pages(work.spectrum);
    return status;
}
