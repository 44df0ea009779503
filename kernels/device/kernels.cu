/* The GPU program in single precision, which can do a whole search. */
#define OC_STORED_BITS 32
#include "kernels/device/program.h"

// clang-format off
#include "kernels/device/resampling.h"
#include "kernels/device/fixed_resampling.h"
#include "kernels/device/library_fft.h"
#include "kernels/device/chirp.h"
#include "kernels/device/whitening.h"
// clang-format on

/* Replaces each of `count` words, which are places in the slots, by the power that lies there. */
OC_KERNEL(OC_GROUP_THREADS, 1)
oc_gather_powers(oc_gpu_sizes sizes, uint32_t first, uint32_t count, uint32_t last_place,
                 OC_GLOBAL const float *slots, OC_GLOBAL uint32_t *words,
                 OC_GLOBAL oc_gpu_batch *batch) {
    if (oc_item() < count)
        words[first + oc_item()] = oc_float_bits(
            oc_normalised_power(sizes, slots[min(words[first + oc_item()], last_place)]));
    oc_sign(batch);
}
