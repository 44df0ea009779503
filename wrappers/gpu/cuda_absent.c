/* Stands in for cuda.c in a build without the CUDA toolkit. */
#include "wrappers/gpu/gpu_api.h"

static oc_status list_devices(oc_device_list *list) {
    list->count = 0;
    return OC_FAIL(OC_ERROR_NO_DEVICE, "this program was built without the CUDA toolkit");
}

const oc_gpu_api oc_cuda_api = {.list_devices = list_devices};
