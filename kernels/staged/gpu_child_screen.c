#include "kernels/staged/gpu_child_screen.h"

#include "demod/integers.h"
#include "kernels/gpu/gpu.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* The build embeds these. Without the CUDA toolkit, the first is empty. */
extern const oc_gpu_code oc_cuda_child_screen_code, oc_opencl_child_screen_code;

/* The kernel may have to wait for a whole round of the search on the same device. */
static const double stall_seconds = 300;

enum { AMPLITUDES, SHAPES, ROTATIONS, PARENTS, CHILDREN, POWERS, BUFFER_COUNT };

typedef struct {
    oc_child_screen base;
    oc_gpu *gpu;
    oc_gpu_kernel kernel;
    oc_gpu_buffer buffers[BUFFER_COUNT];
    oc_gpu_pinned fetched; /* room for the powers */
} gpu_screen;

/* Queued copies use the caller's memory, so this comes even after a failure. */
static oc_status finish(const gpu_screen *self, oc_status earlier) {
    oc_status status = self->gpu->api->record_event(self->gpu, 0);
    if (status == OC_OK)
        status = oc_gpu_wait(self->gpu, 0, (oc_gpu_naps){0}, stall_seconds);
    return earlier == OC_OK ? status : earlier;
}

static oc_status upload_table(gpu_screen *self, int buffer, const void *data, size_t bytes) {
    const oc_gpu_api *api = self->gpu->api;
    if (!self->buffers[buffer]) /* a second load, after a fault, has the same sizes */
        OC_TRY(api->allocate(self->gpu, bytes, &self->buffers[buffer]));
    return finish(self, api->write(self->gpu, self->buffers[buffer], 0, data, bytes));
}

static oc_status load(oc_child_screen *base, const oc_follower *follower) {
    gpu_screen *self = (gpu_screen *)base;
    const size_t segment_count = follower->staging->segment_count;
    OC_TRY(upload_table(self, AMPLITUDES, follower->spectra->amplitudes,
                        segment_count * follower->spectra->bin_count * sizeof(oc_short_amplitude)));
    OC_TRY(upload_table(self, SHAPES, follower->planes.shapes,
                        segment_count * follower->planes.count * sizeof(oc_segment_shapes)));
    return upload_table(self, ROTATIONS, follower->rotations, sizeof follower->rotations);
}

static oc_status launch(gpu_screen *self, oc_screen_call call) {
    oc_gpu_argument arguments[BUFFER_COUNT + 3] = {{&call.step, sizeof call.step},
                                                   {&call.parent_count, sizeof call.parent_count},
                                                   {&call.power_count, sizeof call.power_count}};
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
        arguments[3 + buffer] = (oc_gpu_argument){&self->buffers[buffer], sizeof(oc_gpu_buffer)};
    const oc_gpu_grid grid = {oc_divide_up(call.power_count, OC_CHILD_SCREEN_THREADS), 1,
                              OC_CHILD_SCREEN_THREADS};
    return self->gpu->api->launch(self->gpu, self->kernel, grid, arguments, OC_COUNT_OF(arguments));
}

static oc_status run(oc_child_screen *base, const oc_screen_call *call, const float **powers) {
    gpu_screen *self = (gpu_screen *)base;
    oc_gpu *gpu = self->gpu;
    oc_status status = gpu->api->write(gpu, self->buffers[PARENTS], 0, call->parents,
                                       call->parent_count * sizeof *call->parents);
    if (status == OC_OK)
        status = gpu->api->write(gpu, self->buffers[CHILDREN], 0, call->children,
                                 call->child_count * sizeof *call->children);
    if (status == OC_OK)
        status = launch(self, *call);
    if (status == OC_OK)
        status = gpu->api->read(gpu, self->buffers[POWERS], self->fetched.data,
                                call->power_count * sizeof **powers);
    *powers = self->fetched.data;
    return finish(self, status);
}

static void close_screen(oc_child_screen *base) {
    gpu_screen *self = (gpu_screen *)base;
    if (self->gpu && !self->gpu->is_stalled) {
        for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
            if (self->buffers[buffer])
                self->gpu->api->release(self->gpu, self->buffers[buffer]);
        if (self->fetched.data)
            self->gpu->api->unpin(self->gpu, self->fetched);
        self->gpu->api->close(self->gpu);
    }
    free(self);
}

/* It has a context of its own. OpenCL reports errors for a whole context without naming the queue,
 * so an engine that shares its context has to ignore those reports. */
static oc_status open_same_device(const oc_engine *engine, const oc_gpu_api *api, oc_gpu **gpu) {
    oc_device_list list;
    OC_TRY(api->list_devices(&list));
    for (uint32_t index = 0; index < list.count; index++)
        if (list.devices[index].gpu_index == engine->device.gpu_index &&
            strcmp(list.devices[index].name, engine->device.name) == 0)
            return api->open(index, gpu);
    return OC_FAIL(OC_ERROR_NO_DEVICE, "%s is no longer listed", engine->device.name);
}

oc_status oc_open_gpu_child_screen(const oc_engine *engine, oc_child_screen **screen) {
    *screen = NULL;
    gpu_screen *self;
    OC_NEW(self, 1);
    *screen = &self->base;
    self->base = (oc_child_screen){load, run, close_screen};
    const oc_gpu_api *api = oc_gpu_platform_of(engine->backend).api;
    OC_TRY(open_same_device(engine, api, &self->gpu));
    OC_TRY(api->load_program(self->gpu, engine->backend == &oc_cuda_backend
                                            ? oc_cuda_child_screen_code
                                            : oc_opencl_child_screen_code));
    self->kernel = api->find_kernel(self->gpu, "oc_screen_children", OC_CHILD_SCREEN_THREADS);
    if (!self->kernel)
        return OC_FAIL(OC_ERROR_DEVICE_LIMIT, "%s cannot run the kernel oc_screen_children: %s",
                       self->gpu->device.name, oc_error_message());
    const size_t power_bytes = OC_MOST_SCREENED_POWERS * sizeof(float);
    OC_TRY(api->allocate(self->gpu, OC_MOST_SCREENED_PARENTS * sizeof(oc_screened_parent),
                         &self->buffers[PARENTS]));
    OC_TRY(api->allocate(self->gpu, OC_MOST_SCREENED_CHILDREN * sizeof(oc_screened_child),
                         &self->buffers[CHILDREN]));
    OC_TRY(api->allocate(self->gpu, power_bytes, &self->buffers[POWERS]));
    return api->pin(self->gpu, power_bytes, &self->fetched);
}
