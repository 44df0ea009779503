/* The CUDA and OpenCL back ends: one host pipeline and one set of kernels, over either API. */
#ifndef OC_GPU_H
#define OC_GPU_H

#include "demod/search/backend.h"
#include "wrappers/gpu/gpu_api.h"

extern const oc_backend oc_cuda_backend, oc_opencl_backend;

/* The build embeds these. Without the CUDA toolkit, those for CUDA are empty. */
extern const oc_gpu_code oc_cuda_code, oc_opencl_code, oc_cuda_16_bit_code, oc_opencl_16_bit_code,
    oc_cuda_preparation_code, oc_opencl_preparation_code;

/* What a GPU back end runs on. Tests put their own faults in here. */
typedef struct {
    const oc_backend *backend;
    const oc_gpu_api *api;
    oc_gpu_code code, code_16_bit;
    double stall_seconds; /* a batch may take this much longer than expected */
    oc_gpu_code preparation_code;
} oc_gpu_platform;

oc_gpu_platform oc_gpu_platform_of(const oc_backend *backend);

/* A back end's `open`. */
oc_status oc_gpu_open(const oc_gpu_platform *platform, const oc_engine_options *options,
                      oc_engine **engine);

/* Loads now what the first task that is prepared on GPUs would load. Engines that do so in turn
 * compile those programs only once. */
oc_status oc_gpu_load_later_programs(oc_engine *engine);

#endif
