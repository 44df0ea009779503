#include "followup/spin.h"

#include <gsl/gsl_const_mksa.h>

static const double sun_s = 4.925490947e-6; /* G M / c^3 */

double oc_spin_turns(const oc_spin *spin, double arrived_s) {
    return spin->frequency_hz * oc_emission_time_s(&spin->orbit, arrived_s);
}

double oc_top_speed(const oc_orbit *orbit) {
    const double e = orbit->eccentricity;
    return 2 * M_PI * fabs(orbit->radius_lt_s) / orbit->period_s * sqrt((1 + e) / (1 - e));
}

uint32_t oc_straight_run(const oc_orbit *orbit, double sample_s) {
    enum { LONGEST_RUN = 4096 };
    const double bend_per_s =
        fabs(orbit->radius_lt_s) * pow(2 * M_PI / orbit->period_s / (1 - orbit->eccentricity), 2);
    return (uint32_t)fmax(1, fmin(LONGEST_RUN, sqrt(0.08 / (bend_per_s * sample_s))));
}

double oc_mean_acceleration_m_per_s2(const oc_orbit *orbit, double span_s) {
    const double end_s = oc_emission_time_s(orbit, span_s);
    const double bend_s = 2 * oc_emission_time_s(orbit, span_s / 2) - end_s;
    return GSL_CONST_MKSA_SPEED_OF_LIGHT * 4 * bend_s / (end_s * span_s);
}

double oc_least_companion_suns(const oc_orbit *orbit) {
    const double mass_function_suns =
        pow(2 * M_PI / orbit->period_s, 2) * pow(fabs(orbit->radius_lt_s), 3) / sun_s;
    double companion_suns = 0;
    for (int step = 0; step < 100; step++) /* each takes at least a third off the error */
        companion_suns = cbrt(mass_function_suns * pow(companion_suns + oc_pulsar_mass_suns, 2));
    return companion_suns;
}

double oc_edge_on_radius_lt_s(double period_s, double companion_suns) {
    const double total_suns = companion_suns + oc_pulsar_mass_suns;
    return companion_suns * cbrt(sun_s * pow(period_s / (2 * M_PI * total_suns), 2));
}

double oc_periastron_time_s(const oc_orbit *orbit) {
    const double angle_rad = remainder(M_PI + orbit->periastron_rad - orbit->phase_rad, 2 * M_PI);
    /* The pulse of the first sample left one delay before that sample's date. */
    return angle_rad / (2 * M_PI) * orbit->period_s - oc_roemer_delay_s(orbit, 0);
}
