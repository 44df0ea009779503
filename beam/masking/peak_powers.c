#include "beam/masking/peak_powers.h"

#include "kernels/two_pass/two_pass.h"
#include "wrappers/os/memory.h"
#include "wrappers/wide_vectors.h"

#include <string.h>

/* Half of the channels are real parts, and the others imaginary ones. */
enum { LANES = OC_TILE_CHANNELS / 2 };
typedef float lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));
typedef struct {
    lanes re, im;
} point;

/* Root `k` has the bits of `k` reversed, as a share of half a turn. */
oc_status oc_make_tile_roots(uint32_t length, oc_complex **roots) {
    OC_NEW(*roots, length / 2);
    const uint32_t bits = (uint32_t)__builtin_ctz(length) - 1;
    for (uint32_t index = 0; index < length / 2; index++)
        (*roots)[index] = oc_root_of_unity(oc_reverse_bits(index, bits), length);
    return OC_OK;
}

static inline void butterfly(point *low, point *high, oc_complex root) {
    const point turned = {high->re * root.re - high->im * root.im,
                          high->re * root.im + high->im * root.re};
    *high = (point){low->re - turned.re, low->im - turned.im};
    *low = (point){low->re + turned.re, low->im + turned.im};
}

/* Two steps of the FFT, which cut part `number` of those that are this long into four. */
static inline void split_in_four(const oc_complex *roots, size_t number, size_t length,
                                 point *all) {
    const oc_complex root = roots[number], low_root = roots[2 * number],
                     high_root = roots[2 * number + 1];
    const size_t quarter = length / 4;
    for (point *at = all + number * length, *end = at + quarter; at < end; at++) {
        point a = at[0], b = at[quarter], c = at[2 * quarter], d = at[3 * quarter];
        butterfly(&a, &c, root);
        butterfly(&b, &d, root);
        butterfly(&a, &b, low_root);
        butterfly(&c, &d, high_root);
        at[0] = a, at[quarter] = b, at[2 * quarter] = c, at[3 * quarter] = d;
    }
}

/* Each part is finished before the next is begun, and so stays in the cache. The bins end in the
 * order of their reversed bits. */
static void transform(const oc_complex *roots, size_t length, point *all) {
    size_t longest_log = (size_t)__builtin_ctzll(length);
    for (size_t index = 0; longest_log % 2 && index < length / 2; index++)
        butterfly(all + index, all + length / 2 + index, *roots);
    longest_log -= longest_log % 2;
    for (size_t first = 0; first < length; first += 4)
        for (size_t log = (size_t)__builtin_ctzll(first | (size_t)1 << longest_log) / 2 * 2;
             log > 0; log -= 2)
            split_in_four(roots, first >> log, (size_t)1 << log, all);
}

/* In that order, a bin's mirror image is as far from the end of its octave as it is from the start.
 * Their sum and their difference tell the two channels apart. */
OC_WITH_WIDE_VECTORS static void find(const oc_complex *roots, size_t length, point *all,
                                      float *powers) {
    transform(roots, length, all);
    float highest[OC_TILE_CHANNELS] = {0};
    for (size_t octave = 2; octave < length; octave *= 2)
        for (const point *a = all + octave, *b = a + octave - 1; a < b; a++, b--) {
            const point sum = {a->re + b->re, a->im - b->im}, rest = {a->re - b->re, a->im + b->im};
            const point both = {sum.re * sum.re + sum.im * sum.im,
                                rest.re * rest.re + rest.im * rest.im};
            float own[OC_TILE_CHANNELS];
            memcpy(own, &both, sizeof own);
#pragma GCC unroll 1 /* the vectoriser needs a loop */
            for (int channel = 0; channel < OC_TILE_CHANNELS; channel++)
                highest[channel] =
                    own[channel] > highest[channel] ? own[channel] : highest[channel];
        }
    for (int channel = 0; channel < OC_TILE_CHANNELS; channel++)
        powers[channel] = highest[channel] / 4;
}

void oc_find_peak_powers(const oc_complex *roots, uint32_t length, float *tile,
                         float powers[OC_TILE_CHANNELS]) {
    find(roots, length, (point *)tile, powers);
}
