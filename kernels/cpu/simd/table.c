#include "kernels/cpu/simd/vector.h"

#define TEXT_NOW(word) #word
#define TEXT(word) TEXT_NOW(word)

extern const oc_cpu_passes OC_FOR_SIMD(oc_passes);
#ifdef OC_INT16_SIMD
extern const oc_cpu_passes OC_JOIN(oc_passes, OC_INT16_SIMD);
#endif

const oc_cpu_kernels OC_FOR_SIMD(oc_kernels) = {
    .name = TEXT(OC_SIMD),
    .find_runs = oc_find_runs,
    .float_passes = &OC_FOR_SIMD(oc_passes),
#ifdef OC_INT16_SIMD
    .int16_passes = &OC_JOIN(oc_passes, OC_INT16_SIMD),
#endif
    .quantise = oc_quantise,
    .transpose_bytes = oc_transpose_bytes,
    .screen = oc_screen,
    .screen_pooled = oc_screen_pooled,
    .screen_long_sums = oc_screen_long_sums,
};
