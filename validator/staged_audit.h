/* Holds a search in stages to a sample of its halves' templates, which are searched and followed
 * up again. docs/reference/validator.md has the rules. */
#ifndef OC_STAGED_AUDIT_H
#define OC_STAGED_AUDIT_H

#include "demod/staged/track_sums.h"
#include "validator/audit_context.h"

/* `plan` is that of the audited series alone. An index counts from the search's first template, and
 * one that contradicts the result is moved to the front. Afterwards the engine holds the whole
 * series. */
oc_status oc_audit_halves(const oc_audit_context *audited, const oc_search_plan *plan,
                          oc_engine *engine, const oc_track_kernels *kernels, uint32_t *indices,
                          uint32_t count);

#endif
