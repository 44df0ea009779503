#include "validator/sample.h"

#include "demod/integers.h"
#include "validator/rank.h"
#include "wrappers/os/entropy.h"

/* The least sample leaves 32 random templates, which miss a skipped tenth with a chance of 3.4%. */
enum { LEAST_SAMPLE = 48, TEMPLATES_PER_SAMPLED = 100, SAMPLED_PER_ROW_KIND = 6 };

uint32_t oc_default_sample_size(uint32_t template_count) {
    return oc_max_u32(LEAST_SAMPLE, template_count / TEMPLATES_PER_SAMPLED);
}

/* The first `taken` values are drawn. */
typedef struct {
    uint32_t *values;
    uint32_t count, taken;
} urn;

static void take_at(urn *from, uint32_t position) {
    const uint32_t value = from->values[position];
    from->values[position] = from->values[from->taken];
    from->values[from->taken++] = value;
}

/* Does nothing if the value is drawn already. */
static void take_value(urn *from, uint32_t value) {
    for (uint32_t position = from->taken; position < from->count; position++) {
        if (from->values[position] == value) {
            take_at(from, position);
            return;
        }
    }
}

static oc_status take_any(urn *from) {
    uint32_t offset;
    OC_TRY(oc_unpredictable_below(from->count - from->taken, &offset));
    take_at(from, from->taken + offset);
    return OC_OK;
}

static urn all_templates(uint32_t count, uint32_t *indices) {
    const urn templates = {indices, count};
    for (uint32_t index = 0; index < templates.count; index++)
        indices[index] = index;
    return templates;
}

uint32_t oc_templates_of_rows(const oc_audit_context *audited, const oc_candidates *disputed,
                              uint32_t *indices) {
    const oc_candidates *list = &audited->result.candidates;
    urn templates = all_templates(audited->template_count, indices);
    for (uint32_t row = 0; row < list->count; row++)
        if (oc_row_at(disputed, list->rows[row].frequency_hz))
            take_value(&templates, audited->row_template_indices[row]);
    return templates.taken;
}

oc_status oc_draw_sample(const oc_audit_context *audited, uint32_t size, uint32_t *indices) {
    uint32_t row_template_indices[OC_MAX_CANDIDATES];
    memcpy(row_template_indices, audited->row_template_indices, sizeof row_template_indices);
    urn rows = {row_template_indices, audited->result.candidates.count};
    urn templates = all_templates(audited->template_count, indices);

    const uint32_t share = size / SAMPLED_PER_ROW_KIND;
    while (rows.taken < rows.count && templates.taken < 2 * share) {
        if (templates.taken < share)
            take_at(&rows, rows.taken);
        else
            OC_TRY(take_any(&rows));
        take_value(&templates, row_template_indices[rows.taken - 1]);
    }
    while (templates.taken < oc_min_u32(size, templates.count))
        OC_TRY(take_any(&templates));
    return OC_OK;
}

oc_status oc_draw_half_sample(const oc_audit_context *audited, uint32_t size, uint32_t *indices) {
    const oc_witness *witnesses = audited->half_witnesses;
    urn templates = all_templates(audited->searched_count, indices);
    while (templates.taken < size / SAMPLED_PER_ROW_KIND) {
        uint32_t strongest = templates.taken;
        for (uint32_t position = strongest; position < templates.count; position++)
            if (witnesses[indices[position]].sum > witnesses[indices[strongest]].sum)
                strongest = position;
        take_at(&templates, strongest);
    }
    while (templates.taken < size)
        OC_TRY(take_any(&templates));
    return OC_OK;
}
