/* Holds one result to recomputed templates. */
#ifndef OC_AUDIT_H
#define OC_AUDIT_H

#include "app/job/job.h"
#include "demod/candidates/candidates.h"
#include "demod/search/backend.h"

typedef struct {
    uint32_t sample_size;      /* with 0, only the claims are checked */
    const oc_backend *backend; /* where it finds fault, the reference has the last word */
    bool needs_hash;           /* which stock BRP4's results lack */
} oc_audit_request;

typedef struct {
    uint32_t recomputed_templates;
    double largest_difference; /* relative, in power */
} oc_audit_totals;

/* Recomputes a sample of the templates of the job's `member`, or all if it has no more, and adds to
 * the totals. Uses the job's witness file, if it has one. */
oc_status oc_audit(const oc_job *job, uint32_t member, const char *result_path,
                   oc_audit_request request, oc_audit_totals *totals);

/* Recomputes only the rows at `disputed`'s frequencies, for the job's first workunit. The request's
 * sample size does not count. For a search in stages it recomputes every row and peak. */
oc_status oc_audit_rows(const oc_job *job, const char *result_path, oc_audit_request request,
                        const oc_candidates *disputed);

#endif
