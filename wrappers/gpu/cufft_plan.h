/* cuFFT, loaded when a length first needs it. */
#ifndef OC_CUFFT_PLAN_H
#define OC_CUFFT_PLAN_H

#include "wrappers/gpu/gpu_api.h"

/* All zeros is no plan. */
typedef struct {
    int handle;
    bool exists;
} oc_cufft_plan;

oc_status oc_cufft_plan_make(uint32_t length, void *stream, oc_cufft_plan *plan,
                             uint64_t *scratch_bytes);
oc_status oc_cufft_plan_run(oc_cufft_plan plan, oc_gpu_buffer from, oc_gpu_buffer to);
void oc_cufft_plan_drop(oc_cufft_plan *plan);

#endif
