#include "demod/kepler.h"

enum { MAX_STEPS = 64 };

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

double oc_arrival_time_s(const oc_orbit *orbit, double emitted_s) {
    return emitted_s + (oc_roemer_delay_s(orbit, emitted_s) - oc_roemer_delay_s(orbit, 0));
}

/* Each step shrinks the error by the pulsar's speed over that of light. */
double oc_emission_time_s(const oc_orbit *orbit, double arrived_s) {
    const double first_delay_s = oc_roemer_delay_s(orbit, 0);
    double delay_s = 0, change_s = 1;
    for (int step = 0; step < MAX_STEPS && fabs(change_s) > 1e-10; step++) {
        change_s = oc_roemer_delay_s(orbit, arrived_s - delay_s) - first_delay_s - delay_s;
        delay_s += change_s;
    }
    return arrived_s - delay_s;
}
