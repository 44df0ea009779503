#include "beam/dedispersion/gpu_dedisperser.h"

#include "demod/integers.h"
#include "kernels/device/dedispersion_layout.h"
#include "kernels/gpu/gpu.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>
#include <string.h>

/* The build embeds these. Without the CUDA toolkit, the first is empty. */
extern const oc_gpu_code oc_cuda_dedispersion_code, oc_opencl_dedispersion_code;

/* One launch stays short enough for a card that also drives a display. */
static const double most_launch_additions = 0x1p35, stall_seconds = 300;
enum {
    MOST_LAUNCH_SUMS = 1 << 24,
    PINNED_BYTES = MOST_LAUNCH_SUMS * sizeof(float),
    PIECE_BYTES = 1 << 20
};

typedef struct {
    oc_gpu_buffer handle;
    size_t bytes;
} device_buffer;

typedef struct {
    oc_dedisperser base;
    oc_gpu_kernel summing, picking;
    device_buffer codes, delays, picked, batches[2];
    device_buffer sums;   /* of one launch, on their way to the host */
    oc_gpu_pinned pinned; /* for the sums of one launch, or for codes */
    unsigned thread_count;
} gpu_dedisperser;

/* The trials and samples of one launch. */
typedef struct {
    uint32_t trial_count, first_sample, sample_count;
} tile;

static oc_status finish(const gpu_dedisperser *self) {
    OC_TRY(self->base.gpu->api->record_event(self->base.gpu, 0));
    return oc_gpu_wait(self->base.gpu, 0, (oc_gpu_naps){0}, stall_seconds);
}

static void release(const gpu_dedisperser *self, device_buffer *buffer) {
    if (buffer->handle)
        self->base.gpu->api->release(self->base.gpu, buffer->handle);
    *buffer = (device_buffer){0};
}

static oc_status reserve(const gpu_dedisperser *self, device_buffer *buffer, size_t bytes) {
    if (bytes <= buffer->bytes)
        return OC_OK;
    release(self, buffer);
    OC_TRY(self->base.gpu->api->allocate(self->base.gpu, bytes, &buffer->handle));
    buffer->bytes = bytes;
    return OC_OK;
}

static oc_status upload(const gpu_dedisperser *self, device_buffer *buffer, const void *data,
                        size_t bytes) {
    OC_TRY(reserve(self, buffer, bytes));
    OC_TRY(self->base.gpu->api->write(self->base.gpu, buffer->handle, 0, data, bytes));
    return finish(self);
}

typedef struct {
    uint8_t *to;
    const uint8_t *from;
    size_t bytes;
} host_copy;

static void copy_piece(void *context, unsigned thread, uint32_t item) {
    (void)thread;
    const host_copy *copy = context;
    const size_t first = (size_t)item * PIECE_BYTES, left = copy->bytes - first;
    memcpy(copy->to + first, copy->from + first, left < PIECE_BYTES ? left : PIECE_BYTES);
}

/* A driver copies ordinary memory with one core, which takes several times as long as the bus. So
 * all cores fill one half of the pinned room while the other half is on its way. */
static oc_status upload_window(gpu_dedisperser *self, const oc_window *window) {
    oc_gpu *gpu = self->base.gpu;
    const size_t bytes = window->channel_count * window->stride, half = PINNED_BYTES / 2;
    OC_TRY(reserve(self, &self->codes, bytes));
    for (size_t first = 0; first < bytes; first += half) {
        host_copy copy = {(uint8_t *)self->pinned.data + first % PINNED_BYTES,
                          window->codes + first, bytes - first < half ? bytes - first : half};
        oc_parallel_for(self->thread_count, oc_divide_up((uint32_t)copy.bytes, PIECE_BYTES),
                        copy_piece, &copy);
        OC_TRY(finish(self));
        OC_TRY(gpu->api->write(gpu, self->codes.handle, first, copy.to, copy.bytes));
        OC_TRY(gpu->api->record_event(gpu, 0)); /* this starts an OpenCL queue */
    }
    return finish(self);
}

#define ARGUMENT(value)                                                                            \
    { &(value), sizeof(value) }

/* The trials of a tile go to `sums`, `stride` apart, and a few of each one's to `picked`. */
static oc_status launch(gpu_dedisperser *self, const oc_window *window, tile part,
                        oc_device_samples sums, uint64_t stride) {
    oc_gpu *gpu = self->base.gpu;
    const uint64_t stride_words = window->stride / sizeof(uint32_t);
    const uint32_t level_sum = OC_LEVEL_CODE * window->channel_count;
    // NOLINTBEGIN(bugprone-sizeof-expression): a buffer is passed as its handle
    const oc_gpu_argument summing[] = {
        ARGUMENT(self->codes.handle),
        ARGUMENT(stride_words),
        ARGUMENT(window->channel_count),
        ARGUMENT(self->delays.handle),
        ARGUMENT(part.first_sample),
        ARGUMENT(part.sample_count),
        ARGUMENT(level_sum),
        ARGUMENT(sums.buffer),
        ARGUMENT(sums.first),
        ARGUMENT(stride),
    };
    const oc_gpu_argument picking[] = {ARGUMENT(part.sample_count), ARGUMENT(sums.buffer),
                                       ARGUMENT(sums.first), ARGUMENT(stride),
                                       ARGUMENT(self->picked.handle)};
    // NOLINTEND(bugprone-sizeof-expression)
    oc_gpu_grid grid = {
        part.trial_count,
        oc_divide_up(part.sample_count, OC_DEDISPERSION_THREADS * OC_SAMPLES_PER_THREAD),
        OC_DEDISPERSION_THREADS};
    OC_TRY(gpu->api->launch(gpu, self->summing, grid, summing, OC_COUNT_OF(summing)));
    grid.grid_y = 1;
    return gpu->api->launch(gpu, self->picking, grid, picking, OC_COUNT_OF(picking));
}

/* A few samples of every trial are summed again on the host, so that a device that skips or spoils
 * work does not hide a pulsar in silence. */
static oc_status check(const gpu_dedisperser *self, const oc_window *window, const uint32_t *delays,
                       uint32_t sample, float sum) {
    if (sum != oc_dedisperse_sample(window, delays, sample))
        return OC_FAIL(OC_ERROR_DEVICE_WRONG,
                       "%s dedisperses wrongly: a sum differs from the CPU's",
                       self->base.gpu->device.name);
    return OC_OK;
}

static oc_status run_tile(gpu_dedisperser *self, const oc_window *window,
                          const oc_dedispersion *work, tile part) {
    oc_gpu *gpu = self->base.gpu;
    const oc_sample_room room = oc_room_after(work->series, part.first_sample);
    const size_t stride = room.on_host ? part.sample_count : work->series_stride;
    const size_t count = room.on_host ? part.sample_count : OC_CHECKED_SUMS,
                 bytes = part.trial_count * count * sizeof(float);
    if (room.on_host)
        OC_TRY(reserve(self, &self->sums, bytes));
    OC_TRY(launch(self, window, part,
                  room.on_host ? (oc_device_samples){self->sums.handle} : room.on_device, stride));
    OC_TRY(gpu->api->read(gpu, (room.on_host ? self->sums : self->picked).handle, self->pinned.data,
                          bytes));
    OC_TRY(finish(self));
    for (size_t trial = 0; trial < part.trial_count; trial++) {
        const float *sums = (const float *)self->pinned.data + trial * count;
        for (uint32_t index = 0; index < OC_CHECKED_SUMS; index++) {
            const uint32_t sample = OC_CHECKED_SAMPLE(part.sample_count, index);
            OC_TRY(check(self, window, work->delays + trial * window->channel_count,
                         part.first_sample + sample, sums[room.on_host ? sample : index]));
        }
        if (room.on_host)
            memcpy(room.on_host + trial * work->series_stride, sums, count * sizeof *sums);
    }
    return OC_OK;
}

static oc_status run(oc_dedisperser *base, const oc_window *window, bool is_new,
                     const oc_dedispersion *work) {
    gpu_dedisperser *self = (gpu_dedisperser *)base;
    if (is_new)
        OC_TRY(upload_window(self, window));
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

static oc_status make_batch(oc_dedisperser *base, int number, size_t bytes, oc_sample_room *batch) {
    gpu_dedisperser *self = (gpu_dedisperser *)base;
    OC_TRY(reserve(self, &self->batches[number], bytes));
    *batch = (oc_sample_room){.on_device = {self->batches[number].handle}};
    return OC_OK;
}

static void close_dedisperser(oc_dedisperser *base) {
    gpu_dedisperser *self = (gpu_dedisperser *)base;
    if (self->base.gpu && !self->base.gpu->is_stalled) {
        release(self, &self->codes);
        release(self, &self->delays);
        release(self, &self->sums);
        release(self, &self->picked);
        release(self, &self->batches[0]);
        release(self, &self->batches[1]);
        if (self->pinned.data)
            self->base.gpu->api->unpin(self->base.gpu, self->pinned);
        self->base.gpu->api->close(self->base.gpu);
    }
    free(self);
}

oc_status oc_open_gpu_dedisperser(const oc_backend *backend, const oc_engine_options *options,
                                  oc_dedisperser **dedisperser) {
    gpu_dedisperser *self;
    OC_NEW(self, 1);
    *dedisperser = &self->base;
    self->base = (oc_dedisperser){.run = run, .close = close_dedisperser, .make_batch = make_batch};
    self->thread_count = options->thread_count;
    const oc_gpu_api *api = oc_gpu_platform_of(backend).api;
    OC_TRY(api->open(options->device, &self->base.gpu));
    OC_TRY(api->load_program(self->base.gpu, backend == &oc_cuda_backend
                                                 ? oc_cuda_dedispersion_code
                                                 : oc_opencl_dedispersion_code));
    self->summing = api->find_kernel(self->base.gpu, "oc_dedisperse", OC_DEDISPERSION_THREADS);
    self->picking = api->find_kernel(self->base.gpu, "oc_pick_sums", OC_DEDISPERSION_THREADS);
    if (!self->summing || !self->picking)
        return OC_FAIL(OC_ERROR_DEVICE_LIMIT, "%s cannot run the kernels of dedispersion: %s",
                       self->base.gpu->device.name, oc_error_message());
    OC_TRY(api->pin(self->base.gpu, PINNED_BYTES, &self->pinned));
    OC_TRY(
        reserve(self, &self->picked, sizeof(float) * OC_MOST_DEDISPERSED_TRIALS * OC_CHECKED_SUMS));
    /* The searches need the last quarter of the device's memory. */
    self->base.most_batch_bytes = (size_t)fmin((double)self->base.gpu->max_buffer_bytes,
                                               (double)self->base.gpu->device.memory_bytes / 8);
    self->base.most_window_bytes = (size_t)fmin((double)self->base.gpu->max_buffer_bytes,
                                                (double)self->base.gpu->device.memory_bytes / 2);
    return OC_OK;
}
