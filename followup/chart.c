#include "followup/chart.h"

enum { FREQUENCY, ACCELERATION, JERK, LOG_PERIOD, E_COSINE, E_SINE };

oc_chart oc_chart_about(const oc_spin *spin, double span_s) {
    const oc_orbit *orbit = &spin->orbit;
    /* An isolated template's period means nothing. */
    const double period_s = orbit->radius_lt_s == 0 ? 10 * span_s : orbit->period_s;
    const double middle_rad = M_PI * span_s / period_s + orbit->phase_rad;
    const double radius_lt_s =
        fmax(fabs(orbit->radius_lt_s), oc_edge_on_radius_lt_s(period_s, oc_pulsar_mass_suns));
    return (oc_chart){
        .span_s = span_s,
        .period_s = period_s,
        .origin = {{oc_spin_turns(spin, span_s) / span_s, orbit->radius_lt_s * sin(middle_rad),
                    orbit->radius_lt_s * cos(middle_rad), 0,
                    orbit->eccentricity * cos(orbit->periastron_rad),
                    orbit->eccentricity * sin(orbit->periastron_rad)}},
        .width = {{8 / span_s, radius_lt_s, radius_lt_s, 0.5, 0.3, 0.3}},
    };
}

oc_point oc_chart_offset(const oc_chart *chart, double offset_hz) {
    return (oc_point){{[FREQUENCY] = offset_hz / chart->width.along[FREQUENCY]}};
}

static double within_turn_rad(double angle_rad) {
    return angle_rad - 2 * M_PI * floor(angle_rad / (2 * M_PI));
}

oc_spin oc_chart_spin(const oc_chart *chart, const oc_point *point) {
    double value[OC_COORDINATES];
    for (int axis = 0; axis < OC_COORDINATES; axis++)
        value[axis] = chart->origin.along[axis] + point->along[axis] * chart->width.along[axis];
    const double stretch = exp(value[LOG_PERIOD]), period_s = chart->period_s * stretch;
    const double sine_lt_s = value[ACCELERATION] * pow(stretch, 2);
    const double cosine_lt_s = value[JERK] * pow(stretch, 3);
    const double eccentricity = fmin(0.99, hypot(value[E_COSINE], value[E_SINE]));
    const oc_orbit orbit = {
        period_s,
        hypot(sine_lt_s, cosine_lt_s),
        within_turn_rad(atan2(sine_lt_s, cosine_lt_s) - M_PI * chart->span_s / period_s),
        eccentricity,
        eccentricity == 0 ? 0 : within_turn_rad(atan2(value[E_SINE], value[E_COSINE])),
    };
    const double turns = value[FREQUENCY] * chart->span_s;
    return (oc_spin){turns / oc_emission_time_s(&orbit, chart->span_s), orbit};
}
