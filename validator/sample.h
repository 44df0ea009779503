/* Which templates an audit recomputes. */
#ifndef OC_SAMPLE_H
#define OC_SAMPLE_H

#include "validator/audit_context.h"

uint32_t oc_default_sample_size(uint32_t template_count);

/* Fills `indices`, which has room for every template of the search. The sample is its first `size`
 * values: the templates of the strongest rows, of other rows at random, and any at random. */
oc_status oc_draw_sample(const oc_audit_context *audited, uint32_t size, uint32_t *indices);

/* The same for the halves of a search in stages: the templates with the strongest witnesses, and
 * any at random. */
oc_status oc_draw_half_sample(const oc_audit_context *audited, uint32_t size, uint32_t *indices);

/* Fills `indices` with the templates of the rows at `disputed`'s frequencies, and counts them. */
uint32_t oc_templates_of_rows(const oc_audit_context *audited, const oc_candidates *disputed,
                              uint32_t *indices);

#endif
