/* Recomputes one template, and holds the result and the witness to it. */
#ifndef OC_RECOMPUTATION_H
#define OC_RECOMPUTATION_H

#include "validator/case.h"

/* The engine has loaded the case's task. Raises `*largest_difference` to the largest relative
 * difference between a claimed sum and the recomputed one. */
oc_status oc_recompute_template(const oc_case *audited, oc_engine *engine, uint32_t place,
                                double *largest_difference);

#endif
