/* Removes the bulk of the mean once, so that each template's own mean is small enough to keep in
 * single precision. */
#ifndef OC_CENTRING_H
#define OC_CENTRING_H

#include "demod/task.h"

double oc_sum_series(const float *series, uint32_t count);

/* Does nothing to a task that is whitened, which leaves it no mean to speak of. */
void oc_centre_series(const oc_task *task);

#endif
