/* The rows of a search in stages. Their templates come from no bank, and rounding can lead two
 * honest searches to different ones for the same pulsar. */
#ifndef OC_STAGED_ROWS_H
#define OC_STAGED_ROWS_H

#include "demod/staged/staging.h"
#include "validator/audit_context.h"

/* Makes the templates that the result claims to have confirmed stand in for the bank of the audit.
 * The first is `at_rest`. Release `*room` with free(), in any case. */
oc_status oc_take_claimed_templates(oc_audit_context *audited, const oc_template *at_rest,
                                    oc_template **room);

/* Whether each of the two results shows every significant signal of the other. */
oc_status oc_compare_signals(const oc_staging *staging, const oc_result_file *a,
                             const oc_result_file *b);

#endif
