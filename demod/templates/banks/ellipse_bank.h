/* Makes template banks for eccentric orbits, which only the halves of a search in stages can
 * afford. It draws random orbits, and keeps each that no earlier one covers. Requests must be
 * complete. */
#ifndef OC_ELLIPSE_BANK_H
#define OC_ELLIPSE_BANK_H

#include "demod/generator.h"
#include "demod/poller.h"
#include "demod/templates/bank.h"
#include "demod/templates/banks/request.h"

/* Favours the orbits that need the most templates: short, wide and eccentric ones that are near
 * periastron in the middle of the data. */
oc_orbit oc_draw_ellipse(const oc_bank_request *request, gsl_rng *generator);

/* Extrapolates from coarser banks, so it may be wrong by a factor of a few. It has no limit. */
oc_status oc_estimate_ellipse_bank(const oc_bank_request *request, double *template_count);

/* The first template is at rest. Release the bank's templates in any case. */
oc_status oc_design_ellipse_bank(const oc_bank_request *request, oc_poller poller, oc_bank *bank);

#endif
