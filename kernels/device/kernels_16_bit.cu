/* The GPU program that screens templates in 16 bits: the two passes, the bytes and the sums of the
 * other program, compiled over half precision. */
#define OC_STORED_BITS 16
#include "kernels/device/program.h"

/* Rounds the series to half precision. It also counts the samples in faint, constant gaps: those
 * that are below `faint`, though not 0, and round to the same half as the next sample. */
OC_KERNEL(OC_GROUP_THREADS, 1)
oc_round_series(oc_gpu_sizes sizes, float gain, float faint, OC_GLOBAL const float *series,
                OC_GLOBAL oc_stored_real *rounded, OC_GLOBAL oc_gpu_batch *batch) {
    if (oc_item() < sizes.sample_count) {
        const float sample = series[oc_item()];
        const float next = series[(oc_item() + 1) % sizes.sample_count];
        const oc_stored_real stored = oc_to_stored_real(gain * sample);
        rounded[oc_item()] = stored;
        if (sample != 0 && fabsf(sample) < faint && stored == oc_to_stored_real(gain * next))
            oc_atomic_increment(&batch->faint_count);
    }
    oc_sign(batch);
}
