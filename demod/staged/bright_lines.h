/* Dims bright pulsars and interference for the stages before the confirmation. At full strength
 * they would pass the halves' low threshold in every template, and in every sum that touches them.
 */
#ifndef OC_BRIGHT_LINES_H
#define OC_BRIGHT_LINES_H

#include "demod/staged/staging.h"

/* Scales down each band that holds a bright line, until the line is still beyond doubt with the
 * right template but is lost in a wrong one. `*dimmed` is NULL if the series has no such line.
 * Release it with oc_free_pages(), in any case. */
oc_status oc_dim_bright_lines(const oc_staging *staging, const float *whitened, float **dimmed);

#endif
