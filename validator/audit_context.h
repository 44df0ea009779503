/* A result under audit, beside the search that the server asked for. */
#ifndef OC_AUDIT_CONTEXT_H
#define OC_AUDIT_CONTEXT_H

#include "app/job/job.h"
#include "formats/results/result_reader.h"
#include "validator/part_peaks.h"
#include "validator/rank.h"

typedef struct {
    const oc_job *job;
    /* The member's whole bank, and how many of them were searched over the whole series. In stages,
     * they are those that the result claims, and the second count is of the halves' templates. */
    const oc_template *templates;
    uint32_t template_count, searched_count;
    bool is_staged;
    oc_search_limits limits;

    oc_result_file result;
    oc_part_peaks peaks; /* if the search is a part */
    /* Where each row claims to come from. A index counts from the search's first template. */
    uint32_t row_template_indices[OC_MAX_CANDIDATES], row_bins[OC_MAX_CANDIDATES];

    const char *witness_path; /* or NULL */
    /* One for each index, or NULL. A search in stages has only the second kind. */
    const oc_witness *witnesses, *half_witnesses;
} oc_audit_context;

static inline uint32_t oc_audit_template_id(const oc_audit_context *audited, uint32_t index) {
    return audited->job->scope.first_template_id + index;
}

/* Whether a search that met this sum at a fundamental bin can have ended with the result. */
bool oc_audit_allows(const oc_audit_context *audited, uint32_t level, uint32_t bin, float sum);

#endif
