#include "wrappers/gpu/opencl_program.h"

#include "wrappers/gpu/kernel_cache.h"
#include "wrappers/gpu/opencl_calls.h"
#include "wrappers/hash.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool load_cached(oc_opencl_gpu *self, uint64_t hash, const char *options) {
    oc_bytes binary;
    if (!oc_kernel_cache_read(&self->gpu.device, hash, &binary))
        return false;
    const unsigned char *data = binary.data;
    cl_program program = oc_cl->clCreateProgramWithBinary(self->context, 1, &self->device,
                                                          &binary.size, &data, NULL, NULL);
    free(binary.data);
    if (program &&
        oc_cl->clBuildProgram(program, 1, &self->device, options, NULL, NULL) == CL_SUCCESS)
        self->program = program;
    else if (program)
        oc_cl->clReleaseProgram(program);
    return self->program != NULL;
}

static void save_to_cache(const oc_opencl_gpu *self, uint64_t hash) {
    size_t size = 0;
    oc_cl->clGetProgramInfo(self->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size ? oc_allocate(size, 1) : NULL;
    if (binary && oc_cl->clGetProgramInfo(self->program, CL_PROGRAM_BINARIES, sizeof binary,
                                          &binary, NULL) == CL_SUCCESS)
        oc_kernel_cache_write(&self->gpu.device, hash, binary, size);
    free(binary);
}

static oc_status explain_build_failure(const oc_opencl_gpu *self) {
    size_t size = 0;
    oc_cl->clGetProgramBuildInfo(self->program, self->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log;
    OC_NEW(log, size + 1);
    oc_cl->clGetProgramBuildInfo(self->program, self->device, CL_PROGRAM_BUILD_LOG, size, log,
                                 NULL);
    oc_set_error_message("%s (driver %s) cannot compile the kernels: %s", self->gpu.device.name,
                         self->gpu.device.driver, log);
    free(log);
    return OC_ERROR_OTHER;
}

/* The major compute capability, from cl_nv_device_attribute_query. */
static unsigned nvidia_generation(const oc_opencl_gpu *self) {
    enum { COMPUTE_CAPABILITY_MAJOR_NV = 0x4000 };
    cl_uint major = 0;
    if (strcmp(self->gpu.device.vendor, "NVIDIA Corporation") == 0)
        oc_cl->clGetDeviceInfo(self->device, COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major,
                               NULL);
    return major;
}

/* Never -cl-mad-enable or a fast-math option: they would let the orbit map be contracted. */
oc_opencl_options oc_opencl_options_for(uint32_t group_threads, uint64_t local_bytes,
                                        unsigned nvidia_generation) {
    oc_opencl_options options;
    snprintf(
        options.text, sizeof options.text,
        "-cl-std=CL1.2 -w -DOC_GROUP_THREADS=%u -DOC_LOCAL_BYTES=%llu -DOC_NVIDIA_GENERATION=%u",
        group_threads, (unsigned long long)local_bytes, nvidia_generation);
    return options;
}

oc_status oc_opencl_load_program(oc_gpu *gpu, oc_gpu_code code) {
    oc_opencl_gpu *self = (oc_opencl_gpu *)gpu;
    const unsigned generation = nvidia_generation(self);
    oc_opencl_options chosen =
        oc_opencl_options_for(gpu->group_threads, self->local_bytes, generation);
    const size_t used = strlen(chosen.text);
    if (generation >= 7 && code.most_registers > 0)
        snprintf(chosen.text + used, sizeof chosen.text - used, " -cl-nv-maxrregcount=%u",
                 code.most_registers);
    const char *options = chosen.text;
    oc_log(OC_LOG_DEBUG, "kernel options: %s", options);
    const uint64_t hash = oc_hash(oc_hash(0, options, strlen(options)), code.data, code.size);
    if (load_cached(self, hash, options))
        return OC_OK;

    oc_log(OC_LOG_INFO, "Compiling the kernels for %s", gpu->device.name);
    const char *source = code.data;
    cl_int result = CL_SUCCESS;
    self->program =
        oc_cl->clCreateProgramWithSource(self->context, 1, &source, &code.size, &result);
    OC_TRY(oc_opencl_check("clCreateProgramWithSource", result));
    result = oc_cl->clBuildProgram(self->program, 1, &self->device, options, NULL, NULL);
    if (result == CL_BUILD_PROGRAM_FAILURE)
        return explain_build_failure(self);
    OC_TRY(oc_opencl_check("clBuildProgram", result));
    save_to_cache(self, hash);
    return OC_OK;
}
