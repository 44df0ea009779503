/* Lets a header be compiled as C, CUDA and OpenCL. The device preludes define these themselves. */
#ifndef OC_PORTABLE_H
#define OC_PORTABLE_H
#ifndef OC_INLINE

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define OC_INLINE static inline __attribute__((always_inline))
#define OC_GLOBAL
#define OC_UNROLL _Pragma("GCC unroll 64")

/* Single roundings. Host code that uses them is built with -ffp-contract=off. */
#define OC_NO_CONTRACTION
#define OC_MUL(a, b) ((a) * (b))

OC_INLINE int64_t oc_multiply_high(int64_t a, int64_t b) {
    return (int64_t)((__int128)a * b >> 64);
}

OC_INLINE uint32_t oc_count_bits(uint32_t word) {
    return (uint32_t)__builtin_popcount(word);
}

OC_INLINE uint32_t oc_leading_zeros(uint32_t nonzero_word) {
    return (uint32_t)__builtin_clz(nonzero_word);
}

OC_INLINE uint32_t oc_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
#endif
