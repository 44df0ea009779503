/* A confirmation gives each row that it wants of a template a place, in the order of the rows. For
 * every 32 rows there is a word with a bit for each wanted one, and then the first one's place. The
 * host writes these words, and the first pass reads them. */
#ifndef OC_ROW_PLACES_H
#define OC_ROW_PLACES_H

#include "kernels/device/spectrum_layout.h"

OC_INLINE uint32_t oc_place_words(oc_two_pass_shape shape) {
    return 2 * ((oc_two_pass_row_count(shape) + 31) / 32);
}

OC_INLINE void oc_want_row(uint32_t *words, uint32_t row) {
    words[row / 32 * 2] |= 1U << row % 32;
}

/* Gives the wanted rows of one template the next places, and lists them in `rows`. OpenCL 1.2
 * cannot count trailing zeros, so the lowest set bit is set apart and counted from above. */
OC_INLINE void oc_place_rows(uint32_t *words, uint32_t word_count, uint32_t *rows,
                             uint32_t *place_count) {
    for (uint32_t word = 0; word < word_count; word += 2) {
        words[word + 1] = *place_count;
        for (uint32_t bits = words[word]; bits; bits &= bits - 1)
            rows[(*place_count)++] = word / 2 * 32 + 31 - oc_leading_zeros(bits & -bits);
    }
}

/* That of an unwanted row is past the last. */
OC_INLINE uint32_t oc_place_of_row(OC_GLOBAL const uint32_t *words, uint32_t row) {
    const uint32_t bits = words[row / 32 * 2], first_place = words[row / 32 * 2 + 1];
    return bits >> row % 32 & 1 ? first_place + oc_count_bits(bits & ((1U << row % 32) - 1)) : ~0U;
}

#endif
