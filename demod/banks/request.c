#include "demod/banks/request.h"

#include "demod/settings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double solar_mass_s = 4.925490947e-6;
static const double most_speed_over_c = 0.1, most_orbits_observed = 100;

static oc_bank_options options_for(oc_bank_request *request) {
    return (oc_bank_options){{
        {0, "pb-min", "SECONDS", "make a bank for orbits of this period and longer",
         .real = &request->least_period_s, .least = 1e-3, .most = 1e7},
        {0, "pb-max", "SECONDS", "longest orbital period (10 times the shortest)",
         .real = &request->most_period_s, .least = 1e-3, .most = 1e8},
        {0, "mc-max", "SUNS", "heaviest companion (1.6)", .real = &request->most_companion_mass,
         .least = 1e-9, .most = 1000},
        {0, "mp-min", "SUNS", "lightest pulsar (1.2)", .real = &request->least_pulsar_mass,
         .least = 0.01, .most = 1000},
        {0, "alpha", "A", "largest sine of the inclination (1)",
         .real = &request->most_sine_inclination, .least = 1e-9, .most = 1},
        {0, "mismatch", "SHARE", "power that a covered orbit may lose (0.3)",
         .real = &request->mismatch, .least = 0.001, .most = 0.6},
        {0, "coverage", "SHARE", "orbits that must be covered (0.9)", .real = &request->coverage,
         .least = 0.1, .most = 0.999},
        {0, "tobs", "SECONDS", "length of the data that the bank is for",
         .real = &request->observation_s, .least = 1e-6, .most = 1e8},
    }};
}

oc_bank_options oc_bank_request_options(oc_bank_request *request) {
    *request = (oc_bank_request){0};
    return options_for(request);
}

const char *oc_bank_option_given(const oc_bank_request *request) {
    oc_bank_request copy = *request;
    const oc_bank_options table = options_for(&copy);
    for (const oc_option *option = table.options; option->name; option++)
        if (*option->real != 0)
            return option->name;
    return NULL;
}

static void set_default(double *value, double fallback) {
    if (*value == 0)
        *value = fallback;
}

static void round_to_digits(double *value, int digits) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, *value);
    *value = strtod(text, NULL);
}

static void settle_values(oc_bank_request *request) {
    set_default(&request->frequency_hz, oc_default_precise_settings.max_frequency_hz);
    set_default(&request->most_period_s, 10 * request->least_period_s);
    set_default(&request->most_companion_mass, 1.6);
    set_default(&request->least_pulsar_mass, 1.2);
    set_default(&request->most_sine_inclination, 1);
    set_default(&request->mismatch, 0.3);
    set_default(&request->coverage, 0.9);
    request->seed += request->seed == 0;
    const oc_bank_options table = options_for(request);
    for (const oc_option *option = table.options; option->name; option++)
        round_to_digits(option->real, 12);
    round_to_digits(&request->frequency_hz, 7);
}

oc_status oc_complete_bank_request(oc_bank_request *request) {
    if (request->least_period_s == 0)
        return OC_FAIL(OC_ERROR_VALUE, "a bank needs --pb-min, its shortest orbital period in s");
    if (request->observation_s == 0)
        return OC_FAIL(OC_ERROR_VALUE, "a bank needs --tobs, the length of the data in s");
    settle_values(request);

    const double period_s = request->least_period_s;
    if (request->most_period_s < period_s)
        return OC_FAIL(OC_ERROR_VALUE, "--pb-max (%g s) is below --pb-min (%g s)",
                       request->most_period_s, period_s);
    if (request->observation_s > most_orbits_observed * period_s)
        return OC_FAIL(
            OC_ERROR_VALUE,
            "%g s of data hold %.4g orbits of %g s, and the limit is %g; raise --pb-min, "
            "which is in seconds",
            request->observation_s, request->observation_s / period_s, period_s,
            most_orbits_observed);
    const double speed_over_c = 2 * M_PI * oc_most_radius_lt_s(request, period_s) / period_s;
    if (speed_over_c > most_speed_over_c)
        return OC_FAIL(OC_ERROR_VALUE,
                       "the pulsar would move at %.2g c, and the limit is %g c; raise --pb-min or "
                       "lower --mc-max",
                       speed_over_c, most_speed_over_c);
    return OC_OK;
}

double oc_most_radius_lt_s(const oc_bank_request *request, double period_s) {
    const double total_mass = request->most_companion_mass + request->least_pulsar_mass;
    const double ratio_s = period_s / (2 * M_PI * total_mass);
    return request->most_sine_inclination * request->most_companion_mass *
           cbrt(solar_mass_s * ratio_s * ratio_s);
}
