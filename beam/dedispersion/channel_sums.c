/* Two neighbouring codes are added as one 16-bit word. That sum wraps round, but a second sum of
 * the high bytes alone tells what to take away again to leave the sum of the low bytes. So a vector
 * of codes costs a load, a shift and two additions. */
#include "beam/dedispersion/channel_sums.h"

#include "kernels/cpu/kernels.h"

#include <string.h>

/* Without this, GCC loads a vector of codes once for each of its two uses. */
#ifdef __x86_64__
#define KEEP_IN_REGISTER(vector) __asm__("" : "+v"(vector))
#else
#define KEEP_IN_REGISTER(vector)
#endif

#define DEFINE_ADDER(bytes, attribute)                                                             \
    typedef uint16_t words_##bytes __attribute__((vector_size(bytes), aligned(1), may_alias));     \
                                                                                                   \
    static inline __attribute__((always_inline, attribute)) void sum_inline_##bytes(               \
        const uint8_t *const *restrict channels, uint32_t channel_count, uint32_t pair_count,      \
        uint16_t *restrict even, uint16_t *restrict odd) {                                         \
        for (size_t pair = 0; pair < pair_count; pair += (bytes) / 2) {                            \
            words_##bytes both = {0}, high = {0};                                                  \
            for (uint32_t channel = 0; channel < channel_count; channel++) {                       \
                words_##bytes pairs = *(const words_##bytes *)(channels[channel] + 2 * pair);      \
                KEEP_IN_REGISTER(pairs);                                                           \
                both += pairs;                                                                     \
                high += pairs >> 8;                                                                \
            }                                                                                      \
            *(words_##bytes *)(even + pair) = both - (high << 8);                                  \
            *(words_##bytes *)(odd + pair) = high;                                                 \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static __attribute__((attribute)) void sum_codes_##bytes(                                      \
        const uint8_t *const *channels, uint32_t channel_count, uint32_t pair_count,               \
        uint16_t *even, uint16_t *odd) {                                                           \
        if (channel_count == OC_SUBBAND_CHANNELS) /* a constant lets the compiler unroll */        \
            sum_inline_##bytes(channels, OC_SUBBAND_CHANNELS, pair_count, even, odd);              \
        else                                                                                       \
            sum_inline_##bytes(channels, channel_count, pair_count, even, odd);                    \
    }                                                                                              \
                                                                                                   \
    static __attribute__((attribute)) void add_words_##bytes(                                      \
        const uint16_t *words, const uint32_t *starts, uint32_t start_count, uint16_t *totals) {   \
        enum { VECTORS = (bytes) == 64 ? 4 : 8, STEP = VECTORS * (bytes) / 2 };                    \
        for (size_t first = 0; first < OC_ADDED_WORDS; first += STEP) {                            \
            words_##bytes sums[VECTORS], *stored = (words_##bytes *)(totals + first);              \
            for (int vector = 0; vector < VECTORS; vector++)                                       \
                sums[vector] = stored[vector];                                                     \
            for (uint32_t index = 0; index < start_count; index++)                                 \
                for (int vector = 0; vector < VECTORS; vector++)                                   \
                    sums[vector] +=                                                                \
                        ((const words_##bytes *)(words + starts[index] + first))[vector];          \
            for (int vector = 0; vector < VECTORS; vector++)                                       \
                stored[vector] = sums[vector];                                                     \
        }                                                                                          \
    }

DEFINE_ADDER(16, )
#ifdef __x86_64__
DEFINE_ADDER(32, target("avx2"))
DEFINE_ADDER(64, target("avx512bw"))
#endif

oc_status oc_find_channel_adder(const char *instruction_set, oc_channel_adder *adder) {
    const oc_cpu_kernels *kernels;
    OC_TRY(oc_cpu_kernels_find(instruction_set, &kernels));
    *adder = (oc_channel_adder){sum_codes_16, add_words_16};
#ifdef __x86_64__
    if (strcmp(kernels->name, "avx2") == 0)
        *adder = (oc_channel_adder){sum_codes_32, add_words_32};
    if (strcmp(kernels->name, "avx512") == 0)
        *adder = (oc_channel_adder){sum_codes_64, add_words_64};
#endif
    return OC_OK;
}
