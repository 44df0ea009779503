#include "demod/methods/brp4/whitening.h"

#include "demod/integers.h"
#include "demod/methods/brp4/running_median.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>

typedef struct {
    const oc_task *task;
    float *padded;
    float *powers; /* in the padded series' room, between the two transforms */
    oc_complex *spectrum;
    oc_real_fft *fft;
    uint32_t window_count, windows_per_block;
    unsigned thread_count;
    oc_running_median *medians[OC_MAX_THREADS];
    float *block_medians; /* `windows_per_block` for each thread */
} whitener;

oc_status oc_fill_zapped_bins(const oc_task *task, oc_complex *spectrum) {
    const oc_zap_noise noise = {(int32_t)oc_float_bits(task->series[0]),
                                sqrt(task->settings.padding / 2.0)};
    return oc_fill_bands(&task->zaplist, &task->sizes, noise, task->poller, spectrum);
}

static void flatten_block(void *context, unsigned thread, uint32_t block) {
    const whitener *work = context;
    const uint32_t first = block * work->windows_per_block;
    const uint32_t count = oc_min_u32(work->windows_per_block, work->window_count - first);
    float *medians = work->block_medians + (size_t)thread * work->windows_per_block;
    oc_running_median_run(work->medians[thread], work->powers + first, count, medians);
    oc_complex *centres = work->spectrum + first + work->task->sizes.band.first_bin;
    for (uint32_t window = 0; window < count; window++) {
        const float gain = medians[window] > 0 ? (float)sqrt(M_LN2 / medians[window]) : 0;
        centres[window].re *= gain;
        centres[window].im *= gain;
    }
}

static oc_status flatten(whitener *work) {
    const uint32_t bin_count = work->task->sizes.bin_count, box = work->task->settings.box_bins;
    work->powers = work->padded;
    work->powers[0] = 0;
    for (uint32_t bin = 1; bin < bin_count; bin++) {
        const oc_complex value = work->spectrum[bin];
        work->powers[bin] = value.re * value.re + value.im * value.im;
    }
    work->window_count = bin_count - box + 1;
    work->windows_per_block = oc_max_u32(4 * box, 1024); /* blocks overlap by one box */
    const uint32_t block_count = oc_divide_up(work->window_count, work->windows_per_block);
    work->thread_count = oc_min_u32(work->thread_count, block_count);
    OC_NEW(work->block_medians, (size_t)work->thread_count * work->windows_per_block);
    for (unsigned thread = 0; thread < work->thread_count; thread++)
        OC_TRY(oc_running_median_new(box, work->windows_per_block, &work->medians[thread]));
    oc_parallel_for(work->thread_count, block_count, flatten_block, work);
    return OC_OK;
}

static oc_status whiten(whitener *work, float *whitened) {
    const oc_task *task = work->task;
    const oc_sizes *sizes = &task->sizes;
    OC_NEW_PAGES(work->spectrum, sizes->bin_count);
    OC_NEW_PAGES(work->padded, sizes->fft_length + 1); /* as many as the bins, however short */
    float *padded = work->padded;
    memcpy(padded, task->series, sizes->sample_count * sizeof *padded);
    OC_TRY((task->settings.whitens_in_blocks
                ? oc_real_fft_plan_in_blocks
                : oc_real_fft_plan_forward)(sizes->fft_length, padded, work->spectrum, &work->fft));
    OC_TRY(oc_poll(task->poller));

    OC_TRY(oc_real_fft_forward(work->fft, padded, work->spectrum));
    OC_TRY(oc_poll(task->poller));
    OC_TRY(flatten(work));
    OC_TRY(oc_fill_zapped_bins(task, work->spectrum));
    for (uint32_t bin = 0; bin < sizes->band.first_bin; bin++)
        work->spectrum[bin] = work->spectrum[sizes->bin_count - 1 - bin] = (oc_complex){0, 0};
    OC_TRY(oc_poll(task->poller));
    OC_TRY(oc_real_fft_inverse(work->fft, sizes->fft_length, work->spectrum, padded));

    const double gain = 1 / sqrt(sizes->fft_length);
    for (uint32_t n = 0; n < sizes->sample_count; n++)
        whitened[n] = (float)(padded[n] * gain);
    return OC_OK;
}

oc_status oc_whiten_by_running_median(const oc_task *task, unsigned thread_count, float *whitened) {
    whitener work = {.task = task, .thread_count = thread_count};
    const oc_status status = whiten(&work, whitened);
    for (unsigned thread = 0; thread < work.thread_count; thread++)
        oc_running_median_free(work.medians[thread]);
    free(work.block_medians);
    oc_real_fft_free(work.fft);
    oc_free_pages(work.padded);
    oc_free_pages(work.spectrum);
    return status;
}
