#include "kernels/staged/track_kernels.h"

#include "kernels/cpu/kernels.h"
#include "kernels/reference/reference.h"

extern const oc_track_kernels oc_track_kernels_baseline, oc_track_kernels_avx2;

oc_status oc_find_track_kernels(const oc_backend *backend, const char *instruction_set,
                                const oc_track_kernels **kernels) {
    const oc_cpu_kernels *chosen;
    OC_TRY(oc_cpu_kernels_find(instruction_set, &chosen));
    *kernels = &oc_track_kernels_baseline; /* which on ARM has NEON */
#if defined(__x86_64__)
    if (strcmp(chosen->name, "baseline") != 0)
        *kernels = &oc_track_kernels_avx2;
#endif
    if (backend == &oc_reference_backend)
        *kernels = &oc_plain_track_kernels;
    return OC_OK;
}
