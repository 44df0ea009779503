#include "library/bank_maker.h"

#include "demod/templates/banks/design.h"
#include "wrappers/log.h"

#include <stdlib.h>

oc_status oc_make_bank(oc_bank_maker *maker, const oc_bank_request *binaries,
                       unsigned thread_count) {
    if (maker->bank.count > 0 && oc_same_bank_request(&maker->request, binaries))
        return OC_OK;
    double estimate;
    OC_TRY(oc_estimate_bank(binaries, &estimate));
    oc_log(OC_LOG_INFO, "Making a bank of %s%.0f template%s, for --tobs %.12g and --f-max %.7g",
           oc_wants_orbits(binaries) ? "roughly " : "", estimate, oc_plural(estimate),
           binaries->observation_s, binaries->frequency_hz);
    if (binaries->most_jerk_m_s3 > 0 && binaries->most_acceleration_m_s2 == 0)
        oc_log(OC_LOG_WARNING, "--jerk-max without --acc-max covers only pulsars that have no "
                               "acceleration in the middle of the data");

    free(maker->bank.templates);
    maker->request = *binaries;
    oc_coverage coverage;
    const oc_status status =
        oc_design_bank(binaries, thread_count, maker->poller, &maker->bank, &coverage);
    if (status != OC_OK)
        maker->bank.count = 0;
    else if (oc_wants_ellipses(binaries))
        oc_log(OC_LOG_INFO, "It has %u template%s", maker->bank.count,
               oc_plural(maker->bank.count));
    else if (oc_wants_orbits(binaries))
        oc_log(OC_LOG_INFO, "It has %u, and covers %.1f%% of orbits by the metric and %.1f%% flat",
               maker->bank.count, 100 * coverage.by_metric, 100 * coverage.flat);
    return status;
}
