/* Takes a series through as much on the device as it allows. The host cleans one that may have
 * faults, and also whitens one that the kernels are not made for. */
#include "kernels/gpu/preparation/preparation.h"

#include "demod/methods/precise/whitening.h"
#include "wrappers/log.h"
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

static bool are_alike(const float *found, const float *expected, uint32_t count) {
    const double tolerance = 0.02; /* which would cost a pulsar under a thousandth of its power */
    double errors = 0, squares = 0;
    for (uint32_t n = 0; n < count; n++) {
        errors += ((double)found[n] - expected[n]) * ((double)found[n] - expected[n]);
        squares += (double)expected[n] * expected[n];
    }
    return errors <= tolerance * tolerance * squares;
}

/* `room` is for two series. An input on the device comes to the host through the series buffer, so
 * the whitened series is put back afterwards. */
static oc_status compare_with_host(oc_gpu_engine *self, oc_task task, float *room) {
    const uint32_t count = task.sizes.sample_count;
    OC_TRY(oc_gpu_download(self, self->buffers.series, room, count * sizeof *room));
    OC_TRY(bring_to_host(self, &task));
    task.record = NULL;
    OC_TRY(oc_prepare_series(&task, 1, room + count));
    self->preparation.is_checked = true;
    if (are_alike(room, room + count, count))
        return upload(self, room);
    oc_log(OC_LOG_WARNING, "%s whitens differently from the CPU, which will do that from now on",
           self->engine.device.name);
    self->preparation.is_distrusted = true;
    self->preparation.has_whitened = false;
    return OC_OK;
}

/* The other checks of a GPU start from the series that it holds. So they cannot see a fault in its
 * cleaning or whitening. */
static oc_status check_first_series(oc_gpu_engine *self, const oc_task *task) {
    float *room;
    OC_NEW_PAGES(room, 2 * (size_t)task->sizes.sample_count);
    const oc_status status = compare_with_host(self, *task, room);
    if (!self->gpu->is_stalled) /* or else a copy may still be under way */
        oc_free_pages(room);
    return status;
}

oc_status oc_gpu_prepare_series(oc_gpu_engine *self, const oc_task *task) {
    oc_sizes sizes;
    OC_TRY(oc_whitening_sizes(task, &sizes));
    OC_TRY(oc_gpu_load_preparation_kernels(self));
    OC_TRY(oc_make_preparation_room(self, sizes.fft_length));
    OC_TRY(start_series(self, task));
    if (!self->preparation.is_distrusted && oc_can_whiten_on_device(task, &sizes))
        OC_TRY(clean_and_whiten(self, task, &sizes));
    if (self->preparation.has_whitened && !self->preparation.is_checked)
        OC_TRY(check_first_series(self, task));
    self->engine.device_whitened_count += self->preparation.has_whitened;
    if (self->preparation.has_whitened)
        return OC_OK;
    oc_task on_host = *task;
    OC_TRY(bring_to_host(self, &on_host));
    return oc_gpu_prepare_on_host(self, &on_host);
}
