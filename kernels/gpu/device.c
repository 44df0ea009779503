#include "kernels/gpu/engine.h"

/* Pass one may read a chunk that starts at the end of a series, and then drops its samples. */
enum { SLACK_BYTES = (OC_CHUNK_SAMPLES + 1) * sizeof(float) };

oc_status oc_gpu_resize(oc_gpu_engine *self, oc_buffer *buffer, size_t bytes) {
    if (buffer->bytes == bytes)
        return OC_OK;
    if (buffer->handle && !self->gpu->is_stalled)
        self->platform.api->release(self->gpu, buffer->handle);
    self->engine.device_memory_bytes -= buffer->bytes;
    *buffer = (oc_buffer){0};
    if (bytes == 0)
        return OC_OK;
    if (bytes + SLACK_BYTES > self->gpu->max_buffer_bytes)
        return OC_FAIL(
            OC_ERROR_DEVICE_MEMORY,
            "the GPU is out of memory: %.0f MB are needed in one piece, and %s allows %.0f",
            (double)bytes / 1e6, self->gpu->device.name, (double)self->gpu->max_buffer_bytes / 1e6);
    OC_TRY(self->platform.api->allocate(self->gpu, bytes + SLACK_BYTES, &buffer->handle));
    buffer->bytes = bytes;
    self->engine.device_memory_bytes += bytes;
    return OC_OK;
}

void oc_gpu_release_all(oc_gpu_engine *self) {
    oc_buffer all[sizeof self->buffers / sizeof(oc_buffer)];
    memcpy(all, &self->buffers, sizeof all);
    memset(&self->buffers, 0, sizeof all);
    for (size_t index = 0; index < OC_COUNT_OF(all); index++)
        oc_gpu_resize(self, &all[index], 0);
}

oc_status oc_gpu_finish(oc_gpu_engine *self) {
    /* Some drivers compile a kernel when it is first launched, hence the patience. */
    OC_TRY(self->platform.api->record_event(self->gpu, OC_SPARE_MAILBOX));
    return oc_gpu_wait(self->gpu, OC_SPARE_MAILBOX, (oc_gpu_naps){0},
                       10 * self->platform.stall_seconds);
}

static const uint32_t unwritten = OC_UNWRITTEN_BITS;

oc_status oc_gpu_mark_unwritten(oc_gpu_engine *self, oc_buffer buffer) {
    return self->platform.api->write(self->gpu, buffer.handle, 0, &unwritten, sizeof unwritten);
}

oc_status oc_gpu_upload(oc_gpu_engine *self, oc_buffer *buffer, const void *data, size_t bytes) {
    OC_TRY(oc_gpu_resize(self, buffer, bytes));
    OC_TRY(oc_gpu_mark_unwritten(self, *buffer));
    OC_TRY(self->platform.api->write(self->gpu, buffer->handle, 0, data, bytes));
    return oc_gpu_check_written(self, *buffer);
}

oc_status oc_gpu_queue_download(oc_gpu_engine *self, oc_buffer buffer, void *data, size_t bytes) {
    memcpy(data, &unwritten, sizeof unwritten);
    return self->platform.api->read(self->gpu, buffer.handle, data, bytes);
}

oc_status oc_gpu_check_download(const void *data) {
    if (memcmp(data, &unwritten, sizeof unwritten) == 0)
        return OC_FAIL(OC_ERROR_DEVICE_WRONG, "it skipped work: a copy or a kernel wrote nothing");
    return OC_OK;
}

oc_status oc_gpu_download(oc_gpu_engine *self, oc_buffer buffer, void *data, size_t bytes) {
    /* A copy to ordinary memory blocks in the driver, so sleep through the kernels first. */
    OC_TRY(oc_gpu_finish(self));
    if (bytes == 0)
        return OC_OK;
    OC_TRY(oc_gpu_queue_download(self, buffer, data, bytes));
    OC_TRY(oc_gpu_finish(self));
    return oc_gpu_check_download(data);
}

oc_status oc_gpu_check_written(oc_gpu_engine *self, oc_buffer buffer) {
    uint32_t first_word;
    return oc_gpu_download(self, buffer, &first_word, sizeof first_word);
}

oc_status oc_gpu_lap(oc_gpu_engine *self, const char *stage) {
    if (!self->options.stage_times)
        return OC_OK;
    /* Only the benchmark gets here. It spins, since a nap would be longer than a stage. */
    OC_TRY(self->platform.api->record_event(self->gpu, OC_SPARE_MAILBOX));
    for (bool reached = false; !reached;)
        OC_TRY(self->platform.api->poll_event(self->gpu, OC_SPARE_MAILBOX, &reached));
    oc_stage_lap(self->options.stage_times, stage, &self->stage_since_seconds);
    return OC_OK;
}
