/* Makes template banks for circular orbits, and measures any bank. docs/reference/banks.md has the
 * method. Requests must be complete. No result depends on the number of threads. */
#ifndef OC_ORBIT_BANK_H
#define OC_ORBIT_BANK_H

#include "demod/poller.h"
#include "demod/templates/bank.h"
#include "demod/templates/banks/request.h"

enum { OC_TEST_ORBITS = 40000 };

/* The shares of OC_TEST_ORBITS orbits from each prior that lose no more than the mismatch. */
typedef struct {
    double by_metric, flat;
} oc_coverage;

/* Quick, and usually right to within a fifth. Past the limit the first fails. */
oc_status oc_estimate_orbit_bank(const oc_bank_request *request, double *template_count);
oc_status oc_estimate_unlimited_orbit_bank(const oc_bank_request *request, double *template_count);

/* The bank equals its file. Release its templates in any case. */
oc_status oc_design_orbit_bank(const oc_bank_request *request, unsigned thread_count,
                               oc_poller poller, oc_bank *bank, oc_coverage *coverage);

oc_status oc_measure_orbit_bank(const oc_bank_request *request, unsigned thread_count,
                                const oc_bank *bank, oc_coverage *coverage);

#endif
