#include "boinc/outcome.h"

#include "kernels/gpu/gpu.h"

enum { CUDA_EXIT_CODES = 1000, OPENCL_EXIT_CODES = 2000 }; /* stock's ranges */

oc_outcome oc_outcome_of(oc_status status, const oc_backend *backend) {
    const bool is_cuda = backend == &oc_cuda_backend;
    if (status < OC_ERROR_OTHER || !(is_cuda || backend == &oc_opencl_backend))
        return (oc_outcome){.exit_code = (int)status};
    return (oc_outcome){
        .is_temporary = status == OC_ERROR_NO_DEVICE || status == OC_ERROR_DEVICE_MEMORY ||
                        status == OC_ERROR_DEVICE_BUSY || status == OC_ERROR_DEVICE_LOST,
        .exit_code = (is_cuda ? CUDA_EXIT_CODES : OPENCL_EXIT_CODES) + (int)status,
    };
}
