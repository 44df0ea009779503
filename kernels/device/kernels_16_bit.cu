/* The GPU program that screens templates in 16 bits: the two passes, the bytes and the sums of the
 * other program, compiled over half precision. */
#define OC_STORED_BITS 16
#include "kernels/device/program.h"

OC_KERNEL(OC_GROUP_THREADS, 1)
oc_round_series(oc_gpu_sizes sizes, float gain, OC_GLOBAL const float *series,
                OC_GLOBAL oc_stored_real *rounded, OC_GLOBAL oc_gpu_batch *batch) {
    if (oc_item() < sizes.sample_count)
        rounded[oc_item()] = oc_to_stored_real(gain * series[oc_item()]);
    oc_sign(batch);
}
