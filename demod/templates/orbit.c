#include "demod/templates/orbit.h"

#include <math.h>

enum { MAX_STEPS = 64 };

/* Within these, every step of the orbit map is finite in single precision. */
static const double least_period_s = 1e-6, most_period_s = 1e30, most_radius_or_phase = 1e9;
static const double most_eccentricity = 0.99;

/* Newton's method converges for every eccentricity from this start. */
static double eccentric_anomaly_rad(double mean_anomaly_rad, double eccentricity) {
    const double reduced_rad = remainder(mean_anomaly_rad, 2 * M_PI), mean_rad = fabs(reduced_rad);
    double anomaly_rad = fmin(mean_rad + eccentricity, M_PI), step_rad = 1;
    for (int step = 0; step < MAX_STEPS && fabs(step_rad) > 1e-9; step++) {
        step_rad = (anomaly_rad - eccentricity * sin(anomaly_rad) - mean_rad) /
                   (1 - eccentricity * cos(anomaly_rad));
        anomaly_rad -= step_rad;
    }
    return copysign(anomaly_rad, reduced_rad);
}

double oc_roemer_delay_s(const oc_orbit *orbit, double emitted_s) {
    if (orbit->radius_lt_s == 0)
        return 0;
    const double angle_rad = 2 * M_PI * emitted_s / orbit->period_s + orbit->phase_rad;
    const double e = orbit->eccentricity, periastron_rad = orbit->periastron_rad;
    if (e == 0)
        return -orbit->radius_lt_s * sin(angle_rad);
    const double anomaly_rad = eccentric_anomaly_rad(angle_rad - M_PI - periastron_rad, e);
    return orbit->radius_lt_s * (sqrt(1 - e * e) * cos(periastron_rad) * sin(anomaly_rad) +
                                 sin(periastron_rad) * (cos(anomaly_rad) - e));
}

double oc_periastron_speed_over_c(const oc_orbit *orbit) {
    return 2 * M_PI * fabs(orbit->radius_lt_s) / orbit->period_s *
           sqrt((1 + orbit->eccentricity) / (1 - orbit->eccentricity));
}

double oc_projected_radius_lt_s(double period_s, double pulsar_suns, double companion_suns,
                                double sine_inclination) {
    const double ratio_s = period_s / (2 * M_PI * (companion_suns + pulsar_suns));
    return sine_inclination * companion_suns * cbrt(oc_solar_mass_s * ratio_s * ratio_s);
}

static double as_printed(double value) {
    return rint(value * 1e12) / 1e12;
}

oc_orbit oc_orbit_as_printed(oc_orbit orbit) {
    return (oc_orbit){as_printed(orbit.period_s), as_printed(orbit.radius_lt_s),
                      as_printed(orbit.phase_rad), as_printed(orbit.eccentricity),
                      as_printed(orbit.periastron_rad)};
}

static oc_status check_circle(double period_s, double radius_lt_s, double phase_rad) {
    if (!(period_s >= least_period_s && period_s <= most_period_s))
        return OC_FAIL(OC_ERROR_VALUE, "the orbital period is %g s; it must be %g to %g", period_s,
                       least_period_s, most_period_s);
    const double speed_over_c = 2 * M_PI * fabs(radius_lt_s) / period_s;
    if (speed_over_c >= 1)
        return OC_FAIL(OC_ERROR_VALUE,
                       "a radius of %g lt-s with a period of %g s is faster than light (%.3g c)",
                       radius_lt_s, period_s, speed_over_c);
    if (!(fabs(radius_lt_s) <= most_radius_or_phase && fabs(phase_rad) <= most_radius_or_phase))
        return OC_FAIL(OC_ERROR_VALUE, "the radius (%g lt-s) and phase (%g rad) may be at most %g",
                       radius_lt_s, phase_rad, most_radius_or_phase);
    return OC_OK;
}

oc_status oc_check_orbit(const oc_orbit *orbit) {
    OC_TRY(check_circle(orbit->period_s, orbit->radius_lt_s, orbit->phase_rad));
    const double eccentricity = orbit->eccentricity;
    if (!(eccentricity >= 0 && eccentricity <= most_eccentricity))
        return OC_FAIL(OC_ERROR_VALUE, "the eccentricity is %g; it must be 0 to %g", eccentricity,
                       most_eccentricity);
    if (!(fabs(orbit->periastron_rad) <= most_radius_or_phase))
        return OC_FAIL(OC_ERROR_VALUE,
                       "the longitude of periastron is %g rad; it may be at most %g",
                       orbit->periastron_rad, most_radius_or_phase);
    const double speed_over_c = oc_periastron_speed_over_c(orbit);
    if (eccentricity > 0 && speed_over_c >= 0.5)
        return OC_FAIL(OC_ERROR_VALUE, "the speed at periastron is %.3g c; it must be below 0.5 c",
                       speed_over_c);
    return OC_OK;
}
