#include "demod/whitening.h"
#include "kernels/centring.h"
#include "kernels/gpu/engine.h"
#include "wrappers/memory.h"

#include <stdlib.h>

enum {
    MOST_DEVICE_BOX_BINS = 3 * OC_MEDIAN_SPAN / 4, /* a wider box is left to the host */
    FLATTEN_GROUPS_PER_LAUNCH = 1024,              /* keeps a launch short on a slow card */
    TOTAL_GROUPS = 256,
};

static oc_status flatten(oc_gpu_engine *self, uint32_t box) {
    const uint32_t threads = self->gpu->group_threads;
    const uint32_t groups =
        oc_divide_up(self->sizes.bin_count - box + 1, (OC_MEDIAN_SPAN - box) / threads * threads);
    for (uint32_t first = 0; first < groups; first += FLATTEN_GROUPS_PER_LAUNCH)
        OC_TRY(OC_LAUNCH(self, OC_FLATTEN, oc_min_u32(FLATTEN_GROUPS_PER_LAUNCH, groups - first), 1,
                         OC_VALUE(self->sizes), OC_VALUE(box), OC_VALUE(first), OC_BUFFER(spare),
                         OC_BUFFER(spectrum)));
    return oc_gpu_finish(self);
}

static oc_status upload_zapped_bins(oc_gpu_engine *self, const oc_task *task, oc_complex *noise) {
    OC_TRY(oc_fill_zapped_bins(task, noise));
    oc_status status = OC_OK;
    for (uint32_t band = 0; band < task->zaplist.count && status == OC_OK; band++) {
        const oc_bin_range bins = oc_zapped_bins(&task->sizes, task->zaplist.bands[band]);
        if (bins.count > 0)
            status = self->platform.api->write(self->gpu, self->buffers.spectrum.handle,
                                               bins.first * sizeof *noise, noise + bins.first,
                                               bins.count * sizeof *noise);
    }
    OC_TRY(oc_gpu_finish(self));
    return status;
}

static oc_status zap(oc_gpu_engine *self, const oc_task *task) {
    oc_complex *noise; /* only the zapped bins are touched, so only they take memory */
    OC_NEW(noise, task->sizes.bin_count);
    const oc_status status = upload_zapped_bins(self, task, noise);
    free(noise);
    return status;
}

static oc_status queue_hartley(oc_gpu_engine *self, uint32_t count, uint32_t edge_bins, float gain,
                               oc_buffer values) {
    return OC_LAUNCH(self, OC_HARTLEY, oc_groups_for(self, count), 1, OC_VALUE(self->sizes),
                     OC_VALUE(count), OC_VALUE(edge_bins), OC_VALUE(gain), OC_BUFFER(spectrum),
                     OC_HANDLE(values));
}

static oc_status whiten(oc_gpu_engine *self, const oc_task *task) {
    const oc_sizes *sizes = &task->sizes;
    const size_t bytes =
        ((size_t)sizes->bin_count << self->sizes.library_is_complex) * sizeof(oc_complex);
    OC_TRY(oc_gpu_resize(self, &self->buffers.spectrum, bytes));
    OC_TRY(oc_gpu_resize(self, &self->buffers.spare, bytes));
    const oc_buffer series = self->buffers.series, spare = self->buffers.spare;

    OC_TRY(oc_gpu_plain_transform(self, series, sizes->sample_count, spare));
    OC_TRY(oc_task_poll(task));
    OC_TRY(flatten(self, task->settings.box_bins));
    OC_TRY(zap(self, task));
    OC_TRY(oc_task_poll(task));
    OC_TRY(queue_hartley(self, sizes->fft_length, sizes->band.first_bin, 1, spare));
    OC_TRY(oc_gpu_plain_transform(self, spare, sizes->fft_length, self->buffers.spectrum));
    OC_TRY(
        queue_hartley(self, sizes->sample_count, 0, (float)(1 / sqrt(sizes->fft_length)), series));
    return oc_gpu_finish(self);
}

static oc_status total_series(oc_gpu_engine *self) {
    const uint32_t groups = TOTAL_GROUPS;
    struct {
        float sum, energy;
    } totals[TOTAL_GROUPS];
    /* The peaks' buffer is free until the search starts. */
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
    const bool whitens_on_device =
        task->settings.whiten && task->settings.method == OC_METHOD_BRP4 &&
        self->kernels[OC_FLATTEN] && task->settings.box_bins <= MOST_DEVICE_BOX_BINS;
    if (!whitens_on_device)
        OC_TRY(oc_whiten(task, self->host_threads));
    oc_centre_series(task);
    OC_TRY(oc_gpu_upload(self, &self->buffers.series, task->series,
                         task->sizes.sample_count * sizeof *task->series));
    if (whitens_on_device)
        OC_TRY(whiten(self, task));
    OC_TRY(oc_gpu_resize(self, &self->buffers.spectrum, 0));
    OC_TRY(oc_gpu_resize(self, &self->buffers.spare, 0));
    return total_series(self);
}
