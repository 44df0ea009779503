/* The trials of a search with a bank that is never made. */
#ifndef OC_ESTIMATED_TRIALS_H
#define OC_ESTIMATED_TRIALS_H

#include "demod/templates/banks/request.h"
#include "demod/trials/trials.h"

/* Counts the trials of a random sample of the templates that the complete request asks for, and
 * scales them up to `template_count`. The sample has fewer related tests than the
 * bank, so the count errs high. Afterwards the cache holds it. */
oc_status oc_estimate_trials_once(const oc_sizes *sizes, const oc_bank_request *request,
                                  double template_count, oc_trials_cache *cache);

#endif
