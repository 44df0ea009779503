#include "demod/templates/banks/request.h"

#include "demod/templates/acceleration.h"
#include "demod/templates/orbit.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double most_speed_over_c = 0.1, most_orbits_observed = 100;

static void set_default(double *value, double fallback) {
    if (*value == 0)
        *value = fallback;
}

double oc_round_to_digits(double value, int digits) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, value);
    return strtod(text, NULL);
}

bool oc_same_bank_request(const oc_bank_request *a, const oc_bank_request *b) {
    /* All that comes before the seed is doubles, with no padding between them. */
    return memcmp(a, b, offsetof(oc_bank_request, seed)) == 0 && a->seed == b->seed;
}

static void settle_values(oc_bank_request *request) {
    if (oc_wants_orbits(request)) {
        set_default(&request->most_period_s, 10 * request->least_period_s);
        set_default(&request->most_companion_mass, 1.6);
        set_default(&request->least_pulsar_mass, 1.2);
        set_default(&request->most_sine_inclination, 1);
        set_default(&request->coverage, 0.9);
    }
    /* Accelerations are few enough to afford the finer bank that fast, narrow pulses need. */
    set_default(&request->mismatch, oc_wants_accelerations(request) ? 0.1 : 0.3);
    request->seed += request->seed == 0;
    double *const values[] = {&request->observation_s,
                              &request->least_period_s,
                              &request->most_period_s,
                              &request->most_companion_mass,
                              &request->least_pulsar_mass,
                              &request->most_sine_inclination,
                              &request->most_acceleration_m_s2,
                              &request->most_jerk_m_s3,
                              &request->mismatch,
                              &request->coverage,
                              &request->most_eccentricity};
    for (size_t index = 0; index < OC_COUNT_OF(values); index++)
        *values[index] = oc_round_to_digits(*values[index], 12);
    request->frequency_hz = oc_round_to_digits(request->frequency_hz, 7);
}

static oc_status check_orbits(const oc_bank_request *request) {

    const double period_s = request->least_period_s;
    if (request->most_period_s < period_s)
        return OC_FAIL(OC_ERROR_VALUE, "--pb-max (%g s) is below --pb-min (%g s)",
                       request->most_period_s, period_s);
    if (request->observation_s > most_orbits_observed * period_s)
        return OC_FAIL(
            OC_ERROR_VALUE,
            "%g s of data hold %.4g orbits of %g s, and the limit is %g; raise --pb-min, "
            "which is in seconds unless it has a unit, as in 90m",
            request->observation_s, request->observation_s / period_s, period_s,
            most_orbits_observed);
    const double speed_over_c =
        2 * M_PI * oc_most_radius_lt_s(request, period_s) / period_s *
        sqrt((1 + request->most_eccentricity) / (1 - request->most_eccentricity));
    if (speed_over_c > most_speed_over_c)
        return OC_FAIL(OC_ERROR_VALUE,
                       "the pulsar would move at %.2g c, and the limit is %g c; raise --pb-min or "
                       "lower --mc-max",
                       speed_over_c, most_speed_over_c);
    return OC_OK;
}

static oc_status check_accelerations(const oc_bank_request *request) {
    const oc_acceleration fastest = {request->most_acceleration_m_s2, request->most_jerk_m_s3,
                                     request->observation_s / 2};
    const double speed_over_c = oc_top_accelerated_speed_over_c(&fastest, request->observation_s);
    if (speed_over_c > most_speed_over_c)
        return OC_FAIL(OC_ERROR_VALUE,
                       "the pulsar would reach %.2g c, and the limit is %g c; lower --acc-max (in "
                       "m/s^2) or --jerk-max (in m/s^3)",
                       speed_over_c, most_speed_over_c);
    return OC_OK;
}

oc_status oc_complete_bank_request(oc_bank_request *request) {
    const bool describes_orbits = request->most_period_s != 0 ||
                                  request->most_companion_mass != 0 ||
                                  request->least_pulsar_mass != 0 ||
                                  request->most_sine_inclination != 0 || oc_wants_ellipses(request);
    if (!oc_wants_orbits(request) && (describes_orbits || !oc_wants_accelerations(request)))
        return OC_FAIL(
            OC_ERROR_VALUE, "a bank %s --pb-min, its shortest orbital period in s%s",
            oc_wants_ellipses(request) ? "with --ecc-max needs"
            : describes_orbits         ? "of orbits needs"
                                       : "needs",
            describes_orbits ? "" : ", or an --acc-max above 0, its largest acceleration in m/s^2");
    if (request->observation_s == 0)
        return OC_FAIL(OC_ERROR_VALUE, "a bank needs --tobs, the length of the data in s");
    settle_values(request);
    OC_TRY(check_accelerations(request));
    return oc_wants_orbits(request) ? check_orbits(request) : OC_OK;
}

oc_status oc_check_orbit_count(double template_count) {
    if (template_count <= OC_MAX_DESIGNED_TEMPLATES)
        return OC_OK;
    return OC_FAIL(OC_ERROR_VALUE,
                   "the bank would need about %.2g templates, and the limit is %d; raise --pb-min "
                   "or --mismatch, or lower --f-max, --mc-max, --sin-i-max or --coverage. For data "
                   "that are much shorter than the orbit, --acc-max and --jerk-max need far fewer. "
                   "--staged needs a bank only for half of the data",
                   template_count, OC_MAX_DESIGNED_TEMPLATES);
}

double oc_most_radius_lt_s(const oc_bank_request *request, double period_s) {
    return oc_projected_radius_lt_s(period_s, request->least_pulsar_mass,
                                    request->most_companion_mass, request->most_sine_inclination);
}
