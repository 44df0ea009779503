/* A series rounded to 16 bits, for the screen that docs/design/16-bit.md describes. */
#ifndef OC_INT16_SERIES_H
#define OC_INT16_SERIES_H

#include "kernels/cpu/plan.h"

typedef struct {
    int16_t *values;
    double gain; /* by which the samples were multiplied; 0 if they are not in `values` */
} oc_int16_series;

/* The gain that gives noise the most bits with which `plan` does not overflow. It is 0 for a series
 * of zeros. */
double oc_int16_best_gain(const float *series, uint32_t count, const oc_cpu_plan *plan);

/* `rounded->values` has room for `count`. */
void oc_int16_round(const float *series, uint32_t count, double gain, oc_int16_series *rounded);

#endif
