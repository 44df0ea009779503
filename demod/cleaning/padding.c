#include "demod/cleaning/padding.h"

#include <stdbool.h>

uint32_t oc_padding_start(uint32_t run_first, uint32_t count) {
    const bool is_long =
        count - run_first >= OC_LEAST_PADDING_SAMPLES && count - run_first >= count / 100;
    return is_long && run_first >= 64 && run_first >= count / 8 ? run_first : count;
}

uint32_t oc_count_before_padding(const float *samples, uint32_t count) {
    uint32_t first = count - 1;
    while (first > 0 && samples[first - 1] == samples[count - 1])
        first--;
    return oc_padding_start(first, count);
}
