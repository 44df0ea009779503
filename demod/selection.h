/* Medians and other order statistics of single-precision values. */
#ifndef OC_SELECTION_H
#define OC_SELECTION_H

#include <stddef.h>

/* The value that would stand at `rank`, from 0, if they were sorted. It reorders them so that no
 * value before that place is larger, and none after it is smaller. */
float oc_select(float *values, size_t count, size_t rank);

/* For an even count, it lies halfway between the middle two. It reorders the values, of which there
 * is at least one. */
double oc_median(float *values, size_t count);

#endif
