#include "demod/methods/brp4/whitening.h"
#include "kernels/gpu/engine.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

enum {
    MOST_DEVICE_BOX_BINS = 3 * OC_MEDIAN_SPAN / 4, /* a wider box is left to the host */
    FLATTEN_GROUPS_PER_LAUNCH = 1024,              /* keeps a launch short on a slow card */
    TOTAL_GROUPS = 256,
};

/* The two arrays between which whitening passes the spectrum. They exist only while it runs. */
typedef struct {
    oc_buffer spectrum, spare;
} whitening_buffers;

static oc_status flatten(oc_gpu_engine *self, uint32_t box, const whitening_buffers *room) {
    const uint32_t threads = self->gpu->group_threads;
    const uint32_t groups =
        oc_divide_up(self->sizes.bin_count - box + 1, (OC_MEDIAN_SPAN - box) / threads * threads);
    for (uint32_t first = 0; first < groups; first += FLATTEN_GROUPS_PER_LAUNCH)
        OC_TRY(OC_SIGNED_LAUNCH(
            self, OC_FLATTEN, oc_min_u32(FLATTEN_GROUPS_PER_LAUNCH, groups - first), 1,
            OC_VALUE(self->sizes), OC_VALUE(box), OC_VALUE(first), OC_HANDLE(room->spare),
            OC_HANDLE(room->spectrum), OC_BUFFER(batch)));
    return oc_gpu_finish(self);
}

static oc_status upload_zapped_bins(oc_gpu_engine *self, const oc_task *task, oc_complex *noise,
                                    oc_buffer spectrum) {
    OC_TRY(oc_fill_zapped_bins(task, noise));
    oc_status status = OC_OK;
    for (uint32_t band = 0; band < task->zaplist.count && status == OC_OK; band++) {
        const oc_bin_range bins = oc_zapped_bins(&task->sizes, task->zaplist.bands[band]);
        if (bins.count > 0)
            status =
                self->platform.api->write(self->gpu, spectrum.handle, bins.first * sizeof *noise,
                                          noise + bins.first, bins.count * sizeof *noise);
    }
    OC_TRY(oc_gpu_finish(self));
    return status;
}

static oc_status zap(oc_gpu_engine *self, const oc_task *task, oc_buffer spectrum) {
    oc_complex *noise; /* only the zapped bins are touched, so only they take memory */
    OC_NEW(noise, task->sizes.bin_count);
    const oc_status status = upload_zapped_bins(self, task, noise, spectrum);
    free(noise);
    return status;
}

static oc_status run_hartley(oc_gpu_engine *self, uint32_t count, uint32_t edge_bins, float gain,
                             oc_buffer spectrum, oc_buffer values) {
    OC_TRY(OC_SIGNED_LAUNCH(self, OC_HARTLEY, oc_groups_for(self, count), 1, OC_VALUE(self->sizes),
                            OC_VALUE(count), OC_VALUE(edge_bins), OC_VALUE(gain),
                            OC_HANDLE(spectrum), OC_HANDLE(values), OC_BUFFER(batch)));
    return oc_gpu_finish_with_proof(self, 0);
}

static oc_status whiten_in(oc_gpu_engine *self, const oc_task *task, whitening_buffers *room) {
    const oc_sizes *sizes = &task->sizes;
    const size_t bytes =
        ((size_t)sizes->bin_count << self->sizes.library_is_complex) * sizeof(oc_complex);
    OC_TRY(oc_gpu_resize(self, &room->spectrum, bytes));
    OC_TRY(oc_gpu_resize(self, &room->spare, bytes));
    const oc_buffer series = self->buffers.series, spectrum = room->spectrum, spare = room->spare;

    OC_TRY(oc_gpu_plain_transform(self, series, sizes->sample_count, spare));
    OC_TRY(oc_poll(task->poller));
    OC_TRY(flatten(self, task->settings.box_bins, room));
    OC_TRY(zap(self, task, spectrum));
    OC_TRY(oc_poll(task->poller));
    OC_TRY(run_hartley(self, sizes->fft_length, sizes->band.first_bin, 1, spectrum, spare));
    OC_TRY(oc_gpu_plain_transform(self, spare, sizes->fft_length, spectrum));
    const float gain = (float)(1 / sqrt(sizes->fft_length));
    return run_hartley(self, sizes->sample_count, 0, gain, spectrum, series);
}

static oc_status upload_series(oc_gpu_engine *self, const float *series) {
    return oc_gpu_upload(self, &self->buffers.series, series,
                         self->sizes.sample_count * sizeof *series);
}

static oc_status whiten_on_device(oc_gpu_engine *self, const oc_task *task) {
    OC_TRY(oc_gpu_keep_one_slot(self));
    OC_TRY(upload_series(self, task->series));
    whitening_buffers room = {0};
    const oc_status status = whiten_in(self, task, &room);
    oc_gpu_resize(self, &room.spectrum, 0);
    oc_gpu_resize(self, &room.spare, 0);
    return status;
}

oc_status oc_gpu_prepare_on_host(oc_gpu_engine *self, const oc_task *task) {
    float *prepared;
    OC_NEW_PAGES(prepared, task->sizes.sample_count);
    oc_status status = oc_prepare_centred_series(task, self->options.thread_count, prepared);
    if (status == OC_OK)
        status = upload_series(self, prepared);
    if (!self->gpu->is_stalled) /* or else the copy may still be under way */
        oc_free_pages(prepared);
    return status;
}

static oc_status total_series(oc_gpu_engine *self) {
    const uint32_t groups = TOTAL_GROUPS;
    struct {
        float sum, energy;
    } totals[TOTAL_GROUPS];
    /* The peaks' buffer is free until the search starts. */
    OC_TRY(oc_gpu_mark_unwritten(self, self->buffers.peaks));
    OC_TRY(OC_LAUNCH(self, OC_TOTAL_SERIES, groups, 1, OC_VALUE(self->sizes), OC_VALUE(groups),
                     OC_BUFFER(series), OC_BUFFER(peaks)));
    OC_TRY(oc_gpu_download(self, self->buffers.peaks, totals, sizeof totals));
    double sum = 0, energy = 0;
    for (uint32_t group = 0; group < groups; group++) {
        sum += totals[group].sum;
        energy += totals[group].energy;
    }
    self->sizes.series_sum = (float)sum;
    self->sizes.series_energy = (float)energy;
    return OC_OK;
}

oc_status oc_gpu_load_series(oc_gpu_engine *self, const oc_task *task) {
    const oc_settings *settings = &task->settings;
    const bool has_kernel = settings->whiten && settings->method->whitens_on_gpus &&
                            self->kernels[OC_FLATTEN] && settings->box_bins <= MOST_DEVICE_BOX_BINS;
    self->preparation.has_whitened = false;
    if (task->is_prepared_on_gpus) {
        OC_TRY(oc_gpu_prepare_series(self, task));
    } else {
        OC_TRY(oc_gpu_clear_records(self));
        OC_TRY((has_kernel ? whiten_on_device : oc_gpu_prepare_on_host)(self, task));
    }
    return total_series(self);
}
