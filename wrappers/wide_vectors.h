/* For plain loops that the compiler turns into vectors. */
#ifndef OC_WIDE_VECTORS_H
#define OC_WIDE_VECTORS_H

#include <stdlib.h> /* names the C library */

/* Compiles a function and all that it calls for AVX2 too, and lets the loader choose. No product is
 * fused with a sum, so the bits stay the same. The thread sanitizer is left out, because it starts
 * only after the loader has chosen. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define OC_WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default"), flatten))
#else
#define OC_WITH_WIDE_VECTORS
#endif

#endif
