/* Takes a series through as much on the device as it allows. The host cleans one that may have
 * faults, and also whitens one that the kernels are not made for. */
#include "kernels/gpu/preparation/preparation.h"

#include "demod/methods/precise/whitening.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

static oc_status queue_copy(oc_gpu_engine *self, oc_device_samples from, oc_buffer to) {
    const uint32_t count = (uint32_t)(to.bytes / sizeof(float));
    const oc_buffer source = {from.buffer};
    return OC_PREPARE(OC_COPY_FLOATS, oc_looping_groups(count), OC_VALUE(count), OC_HANDLE(source),
                      OC_VALUE(from.first), OC_HANDLE(to));
}

static oc_status upload(oc_gpu_engine *self, const float *samples) {
    return oc_gpu_upload(self, &self->buffers.series, samples, self->buffers.series.bytes);
}

/* Clears the records, and takes the task's series if that is on the device. */
static oc_status start_series(oc_gpu_engine *self, const oc_task *task) {
    const size_t record_count = oc_first_record(task->sizes.band, task->sizes.method->level_count);
    OC_TRY(oc_gpu_resize(self, &self->buffers.records, record_count * sizeof(uint32_t)));
    OC_TRY(oc_gpu_resize(self, &self->buffers.series, task->sizes.sample_count * sizeof(float)));
    OC_TRY(oc_start_round(self, 0));
    OC_TRY(queue_copy(self, (oc_device_samples){0}, self->buffers.records));
    if (task->on_device.buffer)
        OC_TRY(queue_copy(self, task->on_device, self->buffers.series));
    return oc_end_round(self, (oc_buffer){0}, 0);
}

/* Gives the task a series in the host's memory, which lasts until the next round. */
static oc_status bring_to_host(oc_gpu_engine *self, oc_task *task) {
    if (!task->on_device.buffer)
        return OC_OK;
    OC_TRY(oc_start_round(self, 0));
    OC_TRY(queue_copy(self, task->on_device, self->buffers.series));
    task->series = self->preparation.host_results.data;
    return oc_end_round(self, self->buffers.series, task->sizes.sample_count);
}

static oc_status clean_on_host(oc_gpu_engine *self, oc_task task, oc_cleaned *real) {
    OC_TRY(bring_to_host(self, &task));
    float *samples;
    OC_NEW_PAGES(samples, task.sizes.sample_count);
    oc_status status = oc_take_real_samples(&task, samples, real);
    if (status == OC_OK) /* from pinned memory, the copy holds up no other thread */
        memcpy(self->preparation.host_results.data, samples, self->buffers.series.bytes);
    oc_free_pages(samples);
    return status == OC_OK ? upload(self, self->preparation.host_results.data) : status;
}

static bool has_no_padding(const oc_task *task) {
    return task->stretch_count == 0 ||
           task->stretches->end - task->stretches->first == task->sizes.sample_count;
}

static oc_status clean_and_whiten(oc_gpu_engine *self, const oc_task *task, const oc_sizes *sizes) {
    oc_outline_verdict verdict = {0};
    if (oc_task_is_cleaned(task) && has_no_padding(task)) {
        if (!task->on_device.buffer)
            OC_TRY(upload(self, task->series));
        OC_TRY(oc_clean_on_device(self, task, &verdict));
    }
    self->engine.device_cleaned_count += verdict.is_sound;
    if (verdict.is_sound) {
        oc_stretch whole = {0, task->sizes.sample_count};
        return oc_whiten_on_device(self, task, sizes, &(oc_cleaned){&whole, 1, verdict.summary});
    }
    oc_cleaned real = {0};
    oc_status status = clean_on_host(self, *task, &real);
    if (status == OC_OK)
        status = oc_whiten_on_device(self, task, sizes, &real);
    free(real.stretches);
    return status;
}

oc_status oc_gpu_prepare_series(oc_gpu_engine *self, const oc_task *task) {
    oc_sizes sizes;
    OC_TRY(oc_whitening_sizes(task, &sizes));
    OC_TRY(oc_gpu_load_preparation_kernels(self));
    OC_TRY(oc_make_preparation_room(self, sizes.fft_length));
    OC_TRY(start_series(self, task));
    if (oc_can_whiten_on_device(task, &sizes))
        OC_TRY(clean_and_whiten(self, task, &sizes));
    self->engine.device_whitened_count += self->preparation.has_whitened;
    if (self->preparation.has_whitened)
        return OC_OK;
    oc_task on_host = *task;
    OC_TRY(bring_to_host(self, &on_host));
    return oc_gpu_prepare_on_host(self, &on_host);
}
