/* Arithmetic on counts. */
#ifndef OC_INTEGERS_H
#define OC_INTEGERS_H

#include <stdint.h>

static inline uint32_t oc_min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t oc_max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline uint32_t oc_divide_up(uint32_t count, uint32_t unit) {
    return (count + unit - 1) / unit;
}

static inline uint32_t oc_round_up(uint32_t count, uint32_t unit) {
    return oc_divide_up(count, unit) * unit;
}

/* For qsort() and bsearch(), with the lowest first. */
static inline int oc_compare_u32(const void *first, const void *second) {
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

#endif
