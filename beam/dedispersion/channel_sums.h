/* The inner loops of dedispersion on a CPU, in each instruction set. They keep the sums of the even
 * samples apart from those of the odd ones, since a vector of codes then never has to be widened.
 */
#ifndef OC_CHANNEL_SUMS_H
#define OC_CHANNEL_SUMS_H

#include "wrappers/status.h"

#include <stddef.h>
#include <stdint.h>

enum {
    OC_MOST_SUMMED_CHANNELS = 256, /* whose codes still add up within 16 bits */
    OC_SUBBAND_CHANNELS = 4,       /* the number that is summed fastest */
    OC_VECTOR_WORDS = 32,          /* of the widest vector */
    OC_ADDED_WORDS = 128,
};

typedef struct {
    /* Sets `even[i]` to the sum of code `2 i` of all the channels, and `odd[i]` to that of the next
     * code. It may go on to the end of a vector. */
    void (*sum_codes)(const uint8_t *const *channels, uint32_t channel_count, uint32_t pair_count,
                      uint16_t *even, uint16_t *odd);
    /* Adds `words[starts[k] + i]` of every `k` to `totals[i]`, for `i` below OC_ADDED_WORDS. */
    void (*add_words)(const uint16_t *words, const uint32_t *starts, uint32_t start_count,
                      uint16_t *totals);
} oc_channel_adder;

/* `instruction_set` is as for the search, where NULL takes the best. */
oc_status oc_find_channel_adder(const char *instruction_set, oc_channel_adder *adder);

#endif
