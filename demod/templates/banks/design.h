/* Makes the bank for a complete request: its orbits, and then its accelerations. */
#ifndef OC_DESIGN_H
#define OC_DESIGN_H

#include "demod/poller.h"
#include "demod/templates/bank.h"
#include "demod/templates/banks/orbit_bank.h"

/* This is quick, and fails if the bank would be past the limit. */
oc_status oc_estimate_bank(const oc_bank_request *request, double *template_count);

/* The same for a bank that will not be made, which may have any size. */
oc_status oc_estimate_unlimited_bank(const oc_bank_request *request, double *template_count);

/* `coverage` is of the orbits, if there are any and they are circles. Release the bank's templates
 * in any case. */
oc_status oc_design_bank(const oc_bank_request *request, unsigned thread_count, oc_poller poller,
                         oc_bank *bank, oc_coverage *coverage);

#endif
