/* OpenCL 1.2. */
#include "wrappers/gpu/failure.h"
#include "wrappers/gpu/opencl_calls.h"
#include "wrappers/gpu/opencl_program.h"
#include "wrappers/gpu/vkfft_plan.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_GROUP_THREADS = 64,
    MOST_GROUP_THREADS = 256,
    LEAST_LOCAL_BYTES = 20480,
    MAX_DIMENSIONS = 8
};

static oc_status list_devices(oc_device_list *list) {
    cl_device_id handles[OC_MAX_DEVICES];
    return oc_opencl_find_devices(list, handles);
}

/* The loader exports the calls of 1.2 whatever the driver has, and passes them on unchecked. */
static oc_status check_version(const oc_opencl_gpu *self) {
    char version[1024];
    OC_TRY(OC_CL(clGetDeviceInfo, self->device, CL_DEVICE_VERSION, sizeof version, version, NULL));
    static const char least[] = "OpenCL 1.2";
    if (strncmp(version, least, strlen(least)) < 0)
        return OC_FAIL(OC_ERROR_DEVICE_LIMIT,
                       "the driver of %s offers only %.*s; the kernels need %s",
                       self->gpu.device.name, (int)strlen(least), version, least);
    return OC_OK;
}

static oc_status read_limits(oc_opencl_gpu *self) {
    size_t group_threads = 0, by_dimension[MAX_DIMENSIONS] = {0};
    cl_ulong buffer_bytes = 0;
    OC_TRY(OC_CL(clGetDeviceInfo, self->device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group_threads,
                 &group_threads, NULL));
    OC_TRY(OC_CL(clGetDeviceInfo, self->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof by_dimension,
                 by_dimension, NULL));
    OC_TRY(OC_CL(clGetDeviceInfo, self->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof self->local_bytes,
                 &self->local_bytes, NULL));
    OC_TRY(OC_CL(clGetDeviceInfo, self->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof buffer_bytes,
                 &buffer_bytes, NULL));
    oc_gpu *gpu = &self->gpu;
    gpu->max_buffer_bytes = buffer_bytes;
    gpu->least_group_threads = LEAST_GROUP_THREADS;
    gpu->group_threads = MOST_GROUP_THREADS;
    while (gpu->group_threads > group_threads || gpu->group_threads > by_dimension[0])
        gpu->group_threads /= 2;
    if (gpu->group_threads < LEAST_GROUP_THREADS || self->local_bytes < LEAST_LOCAL_BYTES)
        return OC_FAIL(OC_ERROR_DEVICE_LIMIT,
                       "%s has work-groups of %zu and %llu bytes of local memory; the kernels need "
                       "%d and %d",
                       gpu->device.name, group_threads, (unsigned long long)self->local_bytes,
                       LEAST_GROUP_THREADS, LEAST_LOCAL_BYTES);
    return OC_OK;
}

static void CL_CALLBACK note_error(const char *text, const void *details, size_t detail_bytes,
                                   void *context) {
    (void)details, (void)detail_bytes;
    oc_opencl_report *report = context;
    /* Oclgrind passes our pointer in the wrong place, and NULL here. */
    if (!report || atomic_exchange(&report->is_claimed, true))
        return;
    snprintf(report->text, sizeof report->text, "%s", text);
    oc_make_printable(report->text);
    report->is_written = true;
}

static oc_status create_queue(oc_opencl_gpu *self) {
    cl_int result = CL_SUCCESS;
    self->queue = oc_cl->clCreateCommandQueue(self->context, self->device, 0, &result);
    return oc_opencl_check("clCreateCommandQueue", result);
}

static oc_status open_gpu(uint32_t device, oc_gpu **gpu) {
    oc_device_list list;
    cl_device_id handles[OC_MAX_DEVICES];
    OC_TRY(oc_opencl_find_devices(&list, handles));
    if (device >= list.count)
        return OC_FAIL(OC_ERROR_DEVICE_LOST, "OpenCL device %u has vanished", device);
    oc_opencl_gpu *self;
    OC_NEW(self, 1);
    *gpu = &self->gpu;
    self->gpu = (oc_gpu){.api = &oc_opencl_api, .device = list.devices[device]};
    self->device = handles[device];
    OC_TRY(check_version(self));
    OC_TRY(read_limits(self));

    cl_platform_id platform = NULL;
    OC_TRY(OC_CL(clGetDeviceInfo, self->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                 &platform, NULL));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_int result = CL_SUCCESS;
    self->context =
        oc_cl->clCreateContext(properties, 1, &self->device, note_error, &self->report, &result);
    /* A context itself takes device memory, and NVIDIA reports the lack of it in these ways. */
    if (self->gpu.device.is_gpu &&
        (result == CL_OUT_OF_RESOURCES || result == CL_OUT_OF_HOST_MEMORY))
        result = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    OC_TRY(oc_opencl_check("clCreateContext", result));
    return create_queue(self);
}

/* A report of the driver does not say which queue it is about, so from now on none is taken. */
static oc_status open_beside(oc_gpu *first, oc_gpu **gpu) {
    oc_opencl_gpu *self;
    OC_NEW(self, 1);
    *gpu = &self->gpu;
    self->gpu = (oc_gpu){.api = &oc_opencl_api, .device = first->device};
    self->device = ((oc_opencl_gpu *)first)->device;
    self->context = ((oc_opencl_gpu *)first)->context;
    self->borrows_context = true;
    ((oc_opencl_gpu *)first)->report.is_claimed = true;
    OC_TRY(read_limits(self));
    return create_queue(self);
}

/* Its kernels keep it alive for as long as they need it. */
static void release_program(oc_opencl_gpu *self) {
    if (self->program)
        oc_cl->clReleaseProgram(self->program);
    self->program = NULL;
}

static void close_gpu(oc_gpu *gpu) {
    oc_opencl_gpu *self = (oc_opencl_gpu *)gpu;
    if (self->queue)
        oc_cl->clFinish(self->queue); /* only unmappings are left */
    oc_vkfft_plan(gpu, 0, &(bool){false}, &(uint64_t){0});
    for (int event = 0; event < OC_GPU_EVENTS; event++)
        if (self->events[event])
            oc_cl->clReleaseEvent(self->events[event]);
    while (self->kernel_count > 0)
        oc_cl->clReleaseKernel(self->kernels[--self->kernel_count]);
    release_program(self);
    if (self->queue)
        oc_cl->clReleaseCommandQueue(self->queue);
    if (self->context && !self->borrows_context)
        oc_cl->clReleaseContext(self->context);
    free(self);
}

static oc_status load_program(oc_gpu *gpu, oc_gpu_code code) {
    release_program((oc_opencl_gpu *)gpu);
    return oc_opencl_load_program(gpu, code);
}

static oc_gpu_kernel find_kernel(oc_gpu *gpu, const char *name, uint32_t threads) {
    oc_opencl_gpu *self = (oc_opencl_gpu *)gpu;
    cl_kernel kernel = self->kernel_count < OC_MAX_KERNELS
                           ? oc_cl->clCreateKernel(self->program, name, NULL)
                           : NULL;
    oc_opencl_forget_report(gpu); /* of a missing kernel, or from the build before it */
    if (!kernel) {
        oc_set_error_message("the program lacks it");
        return NULL;
    }
    self->kernels[self->kernel_count++] = kernel;
    size_t most_threads = 0;
    cl_ulong local_bytes = 0;
    oc_cl->clGetKernelWorkGroupInfo(kernel, self->device, CL_KERNEL_WORK_GROUP_SIZE,
                                    sizeof most_threads, &most_threads, NULL);
    oc_cl->clGetKernelWorkGroupInfo(kernel, self->device, CL_KERNEL_LOCAL_MEM_SIZE,
                                    sizeof local_bytes, &local_bytes, NULL);
    /* NVIDIA's driver names no more than 256, though it runs larger groups or refuses their launch.
     */
    const bool is_understated =
        most_threads == MOST_GROUP_THREADS && strcmp(gpu->device.vendor, "NVIDIA Corporation") == 0;
    if ((threads <= most_threads || is_understated) && local_bytes <= self->local_bytes)
        return (oc_gpu_kernel)kernel;
    oc_set_error_message("it needs work-groups of %u and %llu bytes of local memory, and the "
                         "driver allows it %zu and %llu",
                         threads, (unsigned long long)local_bytes, most_threads,
                         (unsigned long long)self->local_bytes);
    return NULL;
}

static oc_status create_buffer(oc_gpu *gpu, cl_mem_flags flags, size_t bytes,
                               oc_gpu_buffer *buffer) {
    cl_int result = CL_SUCCESS;
    *buffer = (oc_gpu_buffer)oc_cl->clCreateBuffer(((oc_opencl_gpu *)gpu)->context, flags, bytes,
                                                   NULL, &result);
    if (result != CL_SUCCESS)
        oc_opencl_forget_report(gpu);
    return oc_opencl_check("clCreateBuffer", result);
}

static void release(oc_gpu *gpu, oc_gpu_buffer buffer) {
    (void)gpu;
    oc_cl->clReleaseMemObject((cl_mem)buffer);
}

/* Drivers allocate at first use. Using the buffer now lets the caller try again with less. */
static oc_status allocate(oc_gpu *gpu, size_t bytes, oc_gpu_buffer *buffer) {
    static const uint8_t zero;
    OC_TRY(create_buffer(gpu, CL_MEM_READ_WRITE, bytes, buffer));
    cl_int result = oc_cl->clEnqueueWriteBuffer(((oc_opencl_gpu *)gpu)->queue, (cl_mem)*buffer,
                                                CL_TRUE, 0, 1, &zero, 0, NULL, NULL);
    if (result == CL_OUT_OF_RESOURCES)
        result = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (result != CL_SUCCESS) {
        release(gpu, *buffer);
        *buffer = NULL;
        oc_opencl_forget_report(gpu);
    }
    return oc_opencl_check("clEnqueueWriteBuffer", result);
}

static oc_status pin(oc_gpu *gpu, size_t bytes, oc_gpu_pinned *pinned) {
    OC_TRY(create_buffer(gpu, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, &pinned->owner));
    cl_int result = CL_SUCCESS;
    pinned->data =
        oc_cl->clEnqueueMapBuffer(((oc_opencl_gpu *)gpu)->queue, (cl_mem)pinned->owner, CL_TRUE,
                                  CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &result);
    if (result != CL_SUCCESS)
        release(gpu, pinned->owner);
    return oc_opencl_check("clEnqueueMapBuffer", result);
}

static void unpin(oc_gpu *gpu, oc_gpu_pinned pinned) {
    oc_cl->clEnqueueUnmapMemObject(((oc_opencl_gpu *)gpu)->queue, (cl_mem)pinned.owner, pinned.data,
                                   0, NULL, NULL);
    release(gpu, pinned.owner);
}

static oc_status write_buffer(oc_gpu *gpu, oc_gpu_buffer to, size_t offset, const void *from,
                              size_t bytes) {
    return OC_CL(clEnqueueWriteBuffer, ((oc_opencl_gpu *)gpu)->queue, (cl_mem)to, CL_FALSE, offset,
                 bytes, from, 0, NULL, NULL);
}

static oc_status read_buffer(oc_gpu *gpu, oc_gpu_buffer from, void *to, size_t bytes) {
    return OC_CL(clEnqueueReadBuffer, ((oc_opencl_gpu *)gpu)->queue, (cl_mem)from, CL_FALSE, 0,
                 bytes, to, 0, NULL, NULL);
}

static oc_status launch(oc_gpu *gpu, oc_gpu_kernel kernel, oc_gpu_grid grid,
                        const oc_gpu_argument *arguments, unsigned count) {
    for (unsigned index = 0; index < count; index++)
        OC_TRY(OC_CL(clSetKernelArg, (cl_kernel)kernel, index, arguments[index].size,
                     arguments[index].value));
    const size_t all[] = {(size_t)grid.groups * grid.threads, grid.grid_y},
                 group[] = {grid.threads, 1};
    const cl_int result = oc_cl->clEnqueueNDRangeKernel(
        ((oc_opencl_gpu *)gpu)->queue, (cl_kernel)kernel, 2, NULL, all, group, 0, NULL, NULL);
    if (result != CL_OUT_OF_RESOURCES && result != CL_INVALID_WORK_GROUP_SIZE)
        return oc_opencl_check("clEnqueueNDRangeKernel", result);
    oc_opencl_forget_report(gpu);
    return oc_gpu_failure(OC_ERROR_DEVICE_LIMIT, "clEnqueueNDRangeKernel", "OpenCL error", result);
}

static oc_status record_event(oc_gpu *gpu, unsigned event) {
    oc_opencl_gpu *self = (oc_opencl_gpu *)gpu;
    if (self->events[event])
        oc_cl->clReleaseEvent(self->events[event]);
    self->events[event] = NULL;
    OC_TRY(OC_CL(clEnqueueMarkerWithWaitList, self->queue, 0, NULL, &self->events[event]));
    return OC_CL(clFlush, self->queue);
}

static oc_status poll_event(oc_gpu *gpu, unsigned event, bool *reached) {
    const oc_opencl_gpu *self = (oc_opencl_gpu *)gpu;
    cl_int state = CL_QUEUED;
    OC_TRY(OC_CL(clGetEventInfo, self->events[event], CL_EVENT_COMMAND_EXECUTION_STATUS,
                 sizeof state, &state, NULL));
    *reached = state == CL_COMPLETE;
    if (!*reached)
        return state < 0 ? oc_opencl_check("a queued command", state) : OC_OK;
    /* Only a wait makes sure that the host sees what the commands wrote. It returns at once. */
    OC_TRY(OC_CL(clWaitForEvents, 1, &self->events[event]));
    if (!self->report.is_written)
        return OC_OK;
    oc_set_error_message("its driver reports \"%s\"", self->report.text);
    oc_opencl_forget_report(gpu);
    return OC_ERROR_DEVICE_WRONG;
}

const oc_gpu_api oc_opencl_api = {
    list_devices, open_gpu,   close_gpu,     load_program, find_kernel, allocate,
    release,      pin,        unpin,         write_buffer, read_buffer, launch,
    record_event, poll_event, oc_vkfft_plan, oc_vkfft_run, open_beside,
};
