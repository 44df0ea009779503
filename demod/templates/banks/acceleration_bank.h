/* Makes the lattice of accelerations and jerks that covers every motion within a request's limits.
 * docs/reference/banks.md has the method. Requests must be complete. */
#ifndef OC_ACCELERATION_BANK_H
#define OC_ACCELERATION_BANK_H

#include "demod/templates/bank.h"
#include "demod/templates/banks/request.h"

/* The count is exact. Past the limit the first fails. */
oc_status oc_count_acceleration_bank(const oc_bank_request *request, double *template_count);
double oc_count_unlimited_acceleration_bank(const oc_bank_request *request);

/* The first template is at rest. The bank equals its file. Release its templates in any case. */
oc_status oc_design_acceleration_bank(const oc_bank_request *request, oc_bank *bank);

#endif
