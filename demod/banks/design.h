/* Makes template banks for circular orbits, and measures any bank. docs/banks.md has the method.
 * Requests must be complete. No result depends on the number of threads. */
#ifndef OC_DESIGN_H
#define OC_DESIGN_H

#include "demod/banks/request.h"
#include "demod/inputs/bank.h"

enum { OC_MAX_DESIGNED_TEMPLATES = 1000000, OC_TEST_ORBITS = 40000 };

/* The shares of OC_TEST_ORBITS orbits from each prior that lose no more than the mismatch. */
typedef struct {
    double by_metric, flat;
} oc_coverage;

/* Quick, and usually right to within a fifth. Past the limit it fails. */
oc_status oc_estimate_bank(const oc_bank_request *request, double *template_count);

/* The bank equals its file. Release its orbits in any case. */
oc_status oc_design_bank(const oc_bank_request *request, unsigned thread_count, oc_bank *bank,
                         oc_coverage *coverage);

oc_status oc_measure_bank(const oc_bank_request *request, unsigned thread_count,
                          const oc_bank *bank, oc_coverage *coverage);

#endif
