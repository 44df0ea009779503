/* Which samples of a series are real, and which are padding. */
#ifndef OC_PADDING_H
#define OC_PADDING_H

#include <stdint.h>

/* The samples from `first` up to `end`. */
typedef struct {
    uint32_t first, end;
} oc_stretch;

enum { OC_LEAST_PADDING_SAMPLES = 64 };

/* Workunits are padded with a constant and do not say so. Returns where a long constant run at the
 * end begins, or else `count`. */
uint32_t oc_count_before_padding(const float *samples, uint32_t count);

/* The same, for a series whose last sample has been repeated since `run_first`. */
uint32_t oc_padding_start(uint32_t run_first, uint32_t count);

#endif
