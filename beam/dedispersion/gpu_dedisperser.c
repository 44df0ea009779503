#include "beam/dedispersion/gpu_dedisperser.h"

#include "demod/integers.h"
#include "kernels/device/dedispersion_layout.h"
#include "kernels/gpu/gpu.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>
#include <string.h>

/* The build embeds these. Without the CUDA toolkit, the first is empty. */
extern const oc_gpu_code oc_cuda_dedispersion_code, oc_opencl_dedispersion_code;

/* One launch stays short enough for a card that also drives a display. */
static const double most_launch_additions = 0x1p35, stall_seconds = 300;
enum { MOST_LAUNCH_SUMS = 1 << 24 };

typedef struct {
    oc_gpu_buffer handle;
    size_t bytes;
} device_buffer;

typedef struct {
    oc_dedisperser base;
    oc_gpu *gpu;
    oc_gpu_kernel kernel;
    device_buffer codes, delays, sums;
    oc_gpu_pinned fetched; /* room for the sums of one launch */
} gpu_dedisperser;

/* The trials and samples of one launch. */
typedef struct {
    uint32_t trial_count, first_sample, sample_count;
} tile;

static oc_status finish(const gpu_dedisperser *self) {
    OC_TRY(self->gpu->api->record_event(self->gpu, 0));
    return oc_gpu_wait(self->gpu, 0, 0, stall_seconds);
}

static void release(const gpu_dedisperser *self, device_buffer *buffer) {
    if (buffer->handle)
        self->gpu->api->release(self->gpu, buffer->handle);
    *buffer = (device_buffer){0};
}

static oc_status reserve(const gpu_dedisperser *self, device_buffer *buffer, size_t bytes) {
    if (bytes <= buffer->bytes)
        return OC_OK;
    release(self, buffer);
    OC_TRY(self->gpu->api->allocate(self->gpu, bytes, &buffer->handle));
    buffer->bytes = bytes;
    return OC_OK;
}

static oc_status upload(const gpu_dedisperser *self, device_buffer *buffer, const void *data,
                        size_t bytes) {
    OC_TRY(reserve(self, buffer, bytes));
    OC_TRY(self->gpu->api->write(self->gpu, buffer->handle, 0, data, bytes));
    return finish(self);
}

static oc_status launch(gpu_dedisperser *self, const oc_window *window, tile part) {
    const uint64_t stride_words = window->stride / sizeof(uint32_t);
    const uint32_t level_sum = OC_LEVEL_CODE * window->channel_count;
#define ARGUMENT(value)                                                                            \
    { &(value), sizeof(value) }
    // NOLINTBEGIN(bugprone-sizeof-expression): a buffer is passed as its handle
    const oc_gpu_argument arguments[] = {
        ARGUMENT(self->codes.handle),  ARGUMENT(stride_words),      ARGUMENT(window->channel_count),
        ARGUMENT(self->delays.handle), ARGUMENT(part.first_sample), ARGUMENT(part.sample_count),
        ARGUMENT(level_sum),           ARGUMENT(self->sums.handle),
    };
    // NOLINTEND(bugprone-sizeof-expression)
    const oc_gpu_grid grid = {
        part.trial_count,
        oc_divide_up(part.sample_count, OC_DEDISPERSION_THREADS * OC_SAMPLES_PER_THREAD),
        OC_DEDISPERSION_THREADS};
    return self->gpu->api->launch(self->gpu, self->kernel, grid, arguments, OC_COUNT_OF(arguments));
}

/* A few samples of every trial are summed again on the host, so that a device that skips or spoils
 * work does not hide a pulsar in silence. */
static oc_status check(const gpu_dedisperser *self, const oc_window *window, const uint32_t *delays,
                       tile part, const float *sums) {
    for (uint32_t index = 0; index <= 4; index++) {
        const uint32_t sample = (part.sample_count - 1) * index / 4;
        if (sums[sample] != oc_dedisperse_sample(window, delays, part.first_sample + sample))
            return OC_FAIL(OC_ERROR_DEVICE_WRONG,
                           "%s dedisperses wrongly: a sum differs from the CPU's",
                           self->gpu->device.name);
    }
    return OC_OK;
}

static oc_status run_tile(gpu_dedisperser *self, const oc_window *window,
                          const oc_dedispersion *work, tile part) {
    const size_t bytes = (size_t)part.trial_count * part.sample_count * sizeof(float);
    OC_TRY(reserve(self, &self->sums, bytes));
    OC_TRY(launch(self, window, part));
    OC_TRY(self->gpu->api->read(self->gpu, self->sums.handle, self->fetched.data, bytes));
    OC_TRY(finish(self));
    for (size_t trial = 0; trial < part.trial_count; trial++) {
        const float *sums = (const float *)self->fetched.data + trial * part.sample_count;
        OC_TRY(check(self, window, work->delays + trial * window->channel_count, part, sums));
        memcpy(work->series + trial * work->series_stride + part.first_sample, sums,
               part.sample_count * sizeof *sums);
    }
    return OC_OK;
}

static oc_status run(oc_dedisperser *base, const oc_window *window, bool is_new,
                     const oc_dedispersion *work) {
    gpu_dedisperser *self = (gpu_dedisperser *)base;
    if (is_new)
        OC_TRY(upload(self, &self->codes, window->codes, window->channel_count * window->stride));
    OC_TRY(upload(self, &self->delays, work->delays,
                  (size_t)work->trial_count * window->channel_count * sizeof *work->delays));
    const uint32_t most_sums =
        (uint32_t)fmin(MOST_LAUNCH_SUMS, most_launch_additions / window->channel_count);
    for (tile part = {work->trial_count}; part.first_sample < work->sample_count;
         part.first_sample += part.sample_count) {
        part.sample_count =
            oc_min_u32(most_sums / part.trial_count, work->sample_count - part.first_sample);
        OC_TRY(run_tile(self, window, work, part));
    }
    return OC_OK;
}

static void close_dedisperser(oc_dedisperser *base) {
    gpu_dedisperser *self = (gpu_dedisperser *)base;
    if (self->gpu && !self->gpu->is_stalled) {
        release(self, &self->codes);
        release(self, &self->delays);
        release(self, &self->sums);
        if (self->fetched.data)
            self->gpu->api->unpin(self->gpu, self->fetched);
        self->gpu->api->close(self->gpu);
    }
    free(self);
}

oc_status oc_open_gpu_dedisperser(const oc_backend *backend, uint32_t device,
                                  oc_dedisperser **dedisperser) {
    gpu_dedisperser *self;
    OC_NEW(self, 1);
    *dedisperser = &self->base;
    self->base = (oc_dedisperser){.run = run, .close = close_dedisperser};
    const oc_gpu_api *api = oc_gpu_platform_of(backend).api;
    OC_TRY(api->open(device, &self->gpu));
    OC_TRY(api->load_program(self->gpu, backend == &oc_cuda_backend ? oc_cuda_dedispersion_code
                                                                    : oc_opencl_dedispersion_code));
    self->kernel = api->find_kernel(self->gpu, "oc_dedisperse", OC_DEDISPERSION_THREADS);
    if (!self->kernel)
        return OC_FAIL(OC_ERROR_DEVICE_LIMIT, "%s cannot run the kernel oc_dedisperse: %s",
                       self->gpu->device.name, oc_error_message());
    OC_TRY(api->pin(self->gpu, MOST_LAUNCH_SUMS * sizeof(float), &self->fetched));
    /* The searches need the other half of the device's memory. */
    self->base.most_window_bytes = (size_t)fmin((double)self->gpu->max_buffer_bytes,
                                                (double)self->gpu->device.memory_bytes / 2);
    return OC_OK;
}
