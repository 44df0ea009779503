#include "demod/templates/banks/design.h"

#include "demod/templates/banks/acceleration_bank.h"
#include "demod/templates/banks/ellipse_bank.h"

#include <stdlib.h>

oc_status oc_estimate_bank(const oc_bank_request *request, double *template_count) {
    double orbit_count = 0, acceleration_count = 0;
    if (oc_wants_orbits(request))
        OC_TRY(oc_estimate_orbit_bank(request, &orbit_count));
    if (oc_wants_accelerations(request))
        OC_TRY(oc_count_acceleration_bank(request, &acceleration_count));
    *template_count = orbit_count + acceleration_count;
    return OC_OK;
}

oc_status oc_estimate_unlimited_bank(const oc_bank_request *request, double *template_count) {
    *template_count = 0;
    if (oc_wants_orbits(request))
        OC_TRY(oc_estimate_unlimited_orbit_bank(request, template_count));
    if (oc_wants_accelerations(request))
        *template_count += oc_count_unlimited_acceleration_bank(request);
    return OC_OK;
}

oc_status oc_design_bank(const oc_bank_request *request, unsigned thread_count, oc_poller poller,
                         oc_bank *bank, oc_coverage *coverage) {
    *bank = (oc_bank){0};
    if (oc_wants_ellipses(request))
        OC_TRY(oc_design_ellipse_bank(request, poller, bank));
    else if (oc_wants_orbits(request))
        OC_TRY(oc_design_orbit_bank(request, thread_count, poller, bank, coverage));
    if (!oc_wants_accelerations(request))
        return OC_OK;
    oc_bank accelerations;
    oc_status status = oc_design_acceleration_bank(request, &accelerations);
    const uint32_t repeated = bank->count > 0; /* each kind starts with a template at rest */
    if (status == OC_OK)
        status = oc_bank_append(bank, accelerations.templates + repeated,
                                accelerations.count - repeated);
    free(accelerations.templates);
    return status;
}
