/* The OpenCL 1.2 functions, loaded at run time, and the state that the OpenCL files share. */
#ifndef OC_OPENCL_CALLS_H
#define OC_OPENCL_CALLS_H

#include "wrappers/gpu/gpu_api.h"
#include "wrappers/gpu/vkfft_plan.h"
#include "wrappers/os/library.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdatomic.h>

// clang-format off
#define OC_OPENCL_FUNCTIONS(X)                                                                     \
    X(clGetPlatformIDs) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateContext)                    \
    X(clReleaseContext) X(clCreateCommandQueue) X(clReleaseCommandQueue) X(clFlush) X(clFinish)    \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram)                    \
    X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clReleaseProgram) X(clCreateKernel)             \
    X(clGetKernelWorkGroupInfo) X(clSetKernelArg) X(clReleaseKernel) X(clEnqueueNDRangeKernel)     \
    X(clCreateBuffer) X(clReleaseMemObject) X(clEnqueueWriteBuffer) X(clEnqueueReadBuffer)         \
    X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) X(clEnqueueMarkerWithWaitList)                \
    X(clGetEventInfo) X(clWaitForEvents) X(clReleaseEvent)
// clang-format on

typedef struct {
    OC_OPENCL_FUNCTIONS(OC_DECLARE_SYMBOL)
} oc_opencl_calls;

/* Valid once oc_opencl_find_devices() has succeeded. */
extern const oc_opencl_calls *const oc_cl;

oc_status oc_opencl_check(const char *call, cl_int code);
#define OC_CL(name, ...) oc_opencl_check(#name, oc_cl->name(__VA_ARGS__))

/* The devices of all platforms; `handles` has room for OC_MAX_DEVICES. */
oc_status oc_opencl_find_devices(oc_device_list *list, cl_device_id *handles);

enum { OC_MAX_KERNELS = 96 };

/* The first error that the driver has sent to the context's callback, from any of its threads. */
typedef struct {
    atomic_bool is_claimed, is_written;
    char text[256];
} oc_opencl_report;

typedef struct {
    oc_gpu gpu;
    cl_device_id device;
    cl_ulong local_bytes;
    cl_context context;
    bool borrows_context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernels[OC_MAX_KERNELS];
    unsigned kernel_count;
    cl_event events[OC_GPU_EVENTS];
    struct oc_vkfft_plan *fft;
    oc_opencl_report report;
} oc_opencl_gpu;

/* A driver may also report a call that fails. Where that is survived, the report must not count as
 * a fault of the next batch. */
static inline void oc_opencl_forget_report(oc_gpu *gpu) {
    oc_opencl_report *report = &((oc_opencl_gpu *)gpu)->report;
    if (atomic_exchange(&report->is_written, false))
        report->is_claimed = false;
}

#endif
