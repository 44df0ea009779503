/* The tuned FFT needs a length with many factors of two. The method brp4 must take its length from
 * the series as it is, and any other length is left to a library, which is far slower. */
#ifndef OC_SLOW_LENGTHS_H
#define OC_SLOW_LENGTHS_H

#include "library/search_plan.h"

/* Names the nearest sample count and padding that are fast. It says nothing about a search that is
 * too small for that to matter. */
void oc_warn_of_slow_length(const oc_planned_series *series);

#endif
