/* CUDA through its driver API. */
#include "wrappers/gpu/cufft_plan.h"
#include "wrappers/gpu/failure.h"
#include "wrappers/os/library.h"
#include "wrappers/os/memory.h"

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

/* By their exported names, since cuda.h redirects the plain ones to whatever is newest. Driver 470,
 * the last for Kepler, has them all. */
// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName)                                              \
    X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetAttribute)                  \
    X(cuDeviceTotalMem_v2) X(cuDevicePrimaryCtxSetFlags_v2) X(cuDevicePrimaryCtxRetain)            \
    X(cuDevicePrimaryCtxRelease_v2) X(cuCtxPushCurrent_v2) X(cuCtxPopCurrent_v2)                   \
    X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuLaunchKernel)                 \
    X(cuMemAlloc_v2) X(cuMemFree_v2) X(cuMemHostAlloc) X(cuMemFreeHost)                            \
    X(cuMemcpyHtoDAsync_v2) X(cuMemcpyDtoHAsync_v2) X(cuStreamCreate) X(cuStreamDestroy_v2)        \
    X(cuEventCreate) X(cuEventDestroy_v2) X(cuEventRecord) X(cuEventQuery)
// clang-format on

static struct { FUNCTIONS(OC_DECLARE_SYMBOL) } loaded;

enum { MAX_ARGUMENTS = 16, MAX_MODULES = 4 };

typedef struct {
    oc_gpu gpu;
    CUdevice device;
    CUcontext context;
    CUstream stream;
    CUmodule modules[MAX_MODULES];
    unsigned module_count;
    CUevent events[OC_GPU_EVENTS];
    oc_cufft_plan fft;
} cuda_gpu;

static oc_status status_of(CUresult code) {
    switch (code) {
    case CUDA_ERROR_OUT_OF_MEMORY:
        return OC_ERROR_DEVICE_MEMORY;
    case 46: /* CUDA_ERROR_DEVICE_UNAVAILABLE, which CUDA 11.4 does not name */
    case CUDA_ERROR_CONTEXT_ALREADY_IN_USE:
        return OC_ERROR_DEVICE_BUSY;
    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_INVALID_DEVICE:
    case CUDA_ERROR_STUB_LIBRARY:
    case CUDA_ERROR_SYSTEM_NOT_READY:
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
    case CUDA_ERROR_DEVICE_NOT_LICENSED:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
        return OC_ERROR_NO_DEVICE;
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
        return OC_ERROR_DEVICE_LIMIT;
    case CUDA_ERROR_DEINITIALIZED:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_UNKNOWN:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    /* After these, only a new process can use the card again. */
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
        return OC_ERROR_DEVICE_LOST;
    default:
        return OC_ERROR_OTHER;
    }
}

static oc_status check(const char *call, CUresult code) {
    if (code == CUDA_SUCCESS)
        return OC_OK;
    const char *name = NULL;
    loaded.cuGetErrorName(code, &name);
    return oc_gpu_failure(status_of(code), call, name ? name : "CUDA error", (int)code);
}

#define CALL(name, ...) check(#name, loaded.name(__VA_ARGS__))

/* The device's context is current only during our calls. So any thread may use the device, and a
 * program that uses CUDA itself keeps the context that it has chosen. */
static void enter(const oc_gpu *gpu) {
    loaded.cuCtxPushCurrent_v2(((const cuda_gpu *)gpu)->context);
}

static oc_status leave(oc_status status) {
    loaded.cuCtxPopCurrent_v2(&(CUcontext){NULL});
    return status;
}

#define CALL_ON(gpu, name, ...) (enter(gpu), leave(CALL(name, __VA_ARGS__)))

static oc_status describe(int number, CUdevice *handle, oc_device *device) {
    int version = 0, units = 0, clock_khz = 0;
    size_t memory_bytes = 0;
    *device = (oc_device){.vendor = "NVIDIA", .is_gpu = true, .gpu_index = number};
    OC_TRY(CALL(cuDriverGetVersion, &version));
    OC_TRY(CALL(cuDeviceGet, handle, number));
    OC_TRY(CALL(cuDeviceGetName, device->name, (int)sizeof device->name, *handle));
    OC_TRY(CALL(cuDeviceTotalMem_v2, &memory_bytes, *handle));
    OC_TRY(CALL(cuDeviceGetAttribute, &units, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, *handle));
    OC_TRY(CALL(cuDeviceGetAttribute, &clock_khz, CU_DEVICE_ATTRIBUTE_CLOCK_RATE, *handle));
    snprintf(device->driver, sizeof device->driver, "CUDA %d.%d", version / 1000,
             version / 10 % 100);
    device->memory_bytes = memory_bytes;
    device->compute_units_times_mhz = units * (clock_khz / 1e3);
    return OC_OK;
}

static oc_status start_driver(void) {
    static const oc_symbol symbols[] = {FUNCTIONS(OC_LIST_SYMBOL)};
    if (oc_load_library(OC_CUDA_LIBRARY, symbols, OC_COUNT_OF(symbols)) != OC_OK)
        return OC_FAIL(OC_ERROR_NO_DEVICE, "no NVIDIA driver (%s)", oc_error_message());
    return CALL(cuInit, 0);
}

static oc_status list_devices(oc_device_list *list) {
    int count = 0;
    OC_TRY(start_driver());
    OC_TRY(CALL(cuDeviceGetCount, &count));
    for (list->count = 0; (int)list->count < count && list->count < OC_MAX_DEVICES; list->count++) {
        CUdevice handle;
        OC_TRY(describe((int)list->count, &handle, &list->devices[list->count]));
    }
    return count ? OC_OK : OC_FAIL(OC_ERROR_NO_DEVICE, "the NVIDIA driver lists no device");
}

static oc_status open_gpu(uint32_t device, oc_gpu **gpu) {
    OC_TRY(start_driver());
    cuda_gpu *self;
    OC_NEW(self, 1);
    *gpu = &self->gpu;
    self->gpu = (oc_gpu){.api = &oc_cuda_api,
                         .group_threads = 256,
                         .least_group_threads = 256,
                         .max_buffer_bytes = UINT64_MAX};
    OC_TRY(describe((int)device, &self->device, &self->gpu.device));
    /* For the waits within the driver and cuFFT. It may be refused if the context is in use. */
    if (oc_gpu_drivers_may_sleep())
        loaded.cuDevicePrimaryCtxSetFlags_v2(self->device, CU_CTX_SCHED_BLOCKING_SYNC);
    OC_TRY(CALL(cuDevicePrimaryCtxRetain, &self->context, self->device));

    OC_TRY(CALL_ON(*gpu, cuStreamCreate, &self->stream, CU_STREAM_NON_BLOCKING));
    for (int event = 0; event < OC_GPU_EVENTS; event++)
        OC_TRY(CALL_ON(*gpu, cuEventCreate, &self->events[event], CU_EVENT_DISABLE_TIMING));
    return OC_OK;
}

/* Every opening has the device's primary context. */
static oc_status open_beside(oc_gpu *first, oc_gpu **gpu) {
    return open_gpu((uint32_t)first->device.gpu_index, gpu);
}

static void release_context(cuda_gpu *self) {
    enter(&self->gpu);
    oc_cufft_plan_drop(&self->fft);
    for (int event = 0; event < OC_GPU_EVENTS && self->events[event]; event++)
        loaded.cuEventDestroy_v2(self->events[event]);
    while (self->module_count > 0)
        loaded.cuModuleUnload(self->modules[--self->module_count]);
    if (self->stream)
        loaded.cuStreamDestroy_v2(self->stream);
    leave(OC_OK);
    loaded.cuDevicePrimaryCtxRelease_v2(self->device);
}

static void close_gpu(oc_gpu *gpu) {
    cuda_gpu *self = (cuda_gpu *)gpu;
    if (self->context)
        release_context(self);
    free(self);
}

static oc_status load_program(oc_gpu *gpu, oc_gpu_code code) {
    cuda_gpu *self = (cuda_gpu *)gpu;
    if (self->module_count == MAX_MODULES)
        return OC_FAIL(OC_ERROR_OTHER, "a device can hold at most %d programs", MAX_MODULES);
    const oc_status status =
        CALL_ON(gpu, cuModuleLoadData, &self->modules[self->module_count], code.data);
    self->module_count += status == OC_OK;
    if (status == OC_ERROR_NO_DEVICE)
        return OC_FAIL(status, "%s or its driver (%s) is too old for a build with CUDA %d.%d",
                       gpu->device.name, gpu->device.driver, CUDA_VERSION / 1000,
                       CUDA_VERSION / 10 % 100);
    return status;
}

static oc_gpu_kernel find_kernel(oc_gpu *gpu, const char *name, uint32_t threads) {
    (void)threads; /* every CUDA device meets the kernels' launch bounds */
    const cuda_gpu *self = (cuda_gpu *)gpu;
    CUfunction function = NULL;
    enter(gpu);
    loaded.cuModuleGetFunction(&function, self->modules[self->module_count - 1], name);
    leave(OC_OK);
    if (!function)
        oc_set_error_message("the program lacks it");
    return (oc_gpu_kernel)function;
}

static oc_status allocate(oc_gpu *gpu, size_t bytes, oc_gpu_buffer *buffer) {
    CUdeviceptr address = 0;
    OC_TRY(CALL_ON(gpu, cuMemAlloc_v2, &address, bytes));
    *buffer = (oc_gpu_buffer)address; // NOLINT(performance-no-int-to-ptr): an opaque handle
    return OC_OK;
}

static void release(oc_gpu *gpu, oc_gpu_buffer buffer) {
    enter(gpu);
    loaded.cuMemFree_v2((CUdeviceptr)buffer);
    leave(OC_OK);
}

static oc_status pin(oc_gpu *gpu, size_t bytes, oc_gpu_pinned *pinned) {
    return CALL_ON(gpu, cuMemHostAlloc, &pinned->data, bytes, 0);
}

static void unpin(oc_gpu *gpu, oc_gpu_pinned pinned) {
    enter(gpu);
    loaded.cuMemFreeHost(pinned.data);
    leave(OC_OK);
}

static oc_status write_buffer(oc_gpu *gpu, oc_gpu_buffer to, size_t offset, const void *from,
                              size_t bytes) {
    return CALL_ON(gpu, cuMemcpyHtoDAsync_v2, (CUdeviceptr)to + offset, from, bytes,
                   ((cuda_gpu *)gpu)->stream);
}

static oc_status read_buffer(oc_gpu *gpu, oc_gpu_buffer from, void *to, size_t bytes) {
    return CALL_ON(gpu, cuMemcpyDtoHAsync_v2, to, (CUdeviceptr)from, bytes,
                   ((cuda_gpu *)gpu)->stream);
}

static oc_status launch(oc_gpu *gpu, oc_gpu_kernel kernel, oc_gpu_grid grid,
                        const oc_gpu_argument *arguments, unsigned count) {
    void *values[MAX_ARGUMENTS];
    for (unsigned index = 0; index < count; index++)
        values[index] = (void *)arguments[index].value;
    return CALL_ON(gpu, cuLaunchKernel, (CUfunction)kernel, grid.groups, grid.grid_y, 1,
                   grid.threads, 1, 1, 0, ((cuda_gpu *)gpu)->stream, values, NULL);
}

static oc_status record_event(oc_gpu *gpu, unsigned event) {
    const cuda_gpu *self = (cuda_gpu *)gpu;
    return CALL_ON(gpu, cuEventRecord, self->events[event], self->stream);
}

static oc_status poll_event(oc_gpu *gpu, unsigned event, bool *reached) {
    enter(gpu);
    const CUresult code = loaded.cuEventQuery(((cuda_gpu *)gpu)->events[event]);
    *reached = code == CUDA_SUCCESS;
    return leave(code == CUDA_ERROR_NOT_READY ? OC_OK : check("cuEventQuery", code));
}

static oc_status plan_fft(oc_gpu *gpu, uint32_t length, bool *is_complex, uint64_t *scratch_bytes) {
    cuda_gpu *self = (cuda_gpu *)gpu;
    enter(gpu);
    oc_cufft_plan_drop(&self->fft);
    *is_complex = false;
    *scratch_bytes = 0;
    return leave(length ? oc_cufft_plan_make(length, self->stream, &self->fft, scratch_bytes)
                        : OC_OK);
}

static oc_status run_fft(oc_gpu *gpu, oc_gpu_buffer from, oc_gpu_buffer to) {
    enter(gpu);
    return leave(oc_cufft_plan_run(((cuda_gpu *)gpu)->fft, from, to));
}

const oc_gpu_api oc_cuda_api = {
    list_devices, open_gpu,   close_gpu, load_program, find_kernel, allocate,
    release,      pin,        unpin,     write_buffer, read_buffer, launch,
    record_event, poll_event, plan_fft,  run_fft,      open_beside,
};
