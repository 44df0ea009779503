#include "kernels/cpu/kernels.h"

#include <stdio.h>

extern const oc_cpu_kernels oc_kernels_baseline, oc_kernels_avx2, oc_kernels_avx512,
    oc_kernels_neon;

const oc_cpu_kernels *oc_cpu_kernels_at(unsigned rank) {
    const oc_cpu_kernels *usable[4];
    unsigned count = 0;
#if defined(__x86_64__)
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        usable[count++] = &oc_kernels_avx512;
    if (has_avx2)
        usable[count++] = &oc_kernels_avx2;
#elif defined(__aarch64__)
    usable[count++] = &oc_kernels_neon;
#endif
    usable[count++] = &oc_kernels_baseline;
    return rank < count ? usable[rank] : NULL;
}

oc_status oc_cpu_kernels_find(const char *name, const oc_cpu_kernels **kernels) {
    char names[64] = "";
    for (unsigned rank = 0; (*kernels = oc_cpu_kernels_at(rank)); rank++) {
        if (!name || strcmp(name, (*kernels)->name) == 0)
            return OC_OK;
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, " %s", (*kernels)->name);
    }
    return OC_FAIL(OC_ERROR_VALUE, "--simd %s: this CPU runs only these:%s", name, names);
}
