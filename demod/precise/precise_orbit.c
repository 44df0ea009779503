#include "demod/precise/precise_orbit.h"

#include "demod/inputs/bank.h"

static const double most_speed_over_c = 0.5, most_radius_samples = 0x1p36;

static double radius_samples(const oc_sizes *sizes, oc_orbit orbit) {
    return orbit.radius_lt_s / (sizes->sample_us * 1e-6);
}

oc_status oc_check_precise_orbit(const oc_sizes *sizes, oc_orbit orbit) {
    OC_TRY(oc_check_template(&orbit));
    if (!(oc_top_speed_over_c(orbit) < most_speed_over_c))
        return OC_FAIL(OC_ERROR_VALUE,
                       "its speed reaches %.3g c, and the precise method takes less than %g c",
                       oc_top_speed_over_c(orbit), most_speed_over_c);
    if (fabs(radius_samples(sizes, orbit)) > most_radius_samples)
        return OC_FAIL(OC_ERROR_VALUE,
                       "its radius is %.3g samples, and the precise method takes up to %.3g",
                       fabs(radius_samples(sizes, orbit)), most_radius_samples);
    return OC_OK;
}

static uint64_t angle_of(double turns) {
    const double fraction = turns - floor(turns); /* rounds to 1 just below a whole turn */
    return fraction < 1 ? (uint64_t)(fraction * 0x1p64) : 0;
}

/* Keeps the straight line between two knots within 2^-10 samples of the orbit. */
static uint32_t knot_log_for(double size_samples, double sample_rad, double eccentricity) {
    uint32_t knot_log = OC_MOST_KNOT_LOG;
    for (; knot_log > OC_LEAST_KNOT_LOG; knot_log--) {
        const double knot_rad = sample_rad * (1U << knot_log) / (1 - eccentricity);
        if (fabs(size_samples) * (knot_rad * knot_rad) <= 0x1p-7)
            break;
    }
    return knot_log;
}

/* No function of libm that rounds is called, since those differ between machines. */
oc_precise_map oc_make_precise_map(const oc_sizes *sizes, oc_orbit orbit) {
    const double e = orbit.eccentricity, size = radius_samples(sizes, orbit);
    const double sample_turns = sizes->sample_us * 1e-6 / orbit.period_s;
    const uint64_t periastron = e > 0 ? angle_of(orbit.periastron_rad / (2 * M_PI)) : 0;
    const uint32_t knot_log = knot_log_for(size, 2 * M_PI * sample_turns, e);
    oc_precise_map map = {
        .start_angle = angle_of(orbit.phase_rad / (2 * M_PI)) + OC_HALF_TURN - periastron,
        .knot_angle = angle_of(sample_turns * (1U << knot_log)),
        .eccentricity = (int64_t)(e * 0x1p60),
        .eccentricity_angle = (int64_t)(e / (2 * M_PI) * 0x1p64),
        .sine_delay =
            (int64_t)(size * sqrt(1 - e * e) * (double)oc_fixed_cosine(periastron) * 0x1p-36),
        .cosine_delay = (int64_t)(size * (double)oc_fixed_sine(periastron) * 0x1p-36),
        .knot_log = knot_log,
        .sample_count = sizes->sample_count,
    };
    map.offset_delay = (1 << (OC_DELAY_LOG - 1)) - oc_knot_delay(map, 0);
    return map;
}

static int64_t source_of(oc_precise_map map, uint32_t sample) {
    const uint32_t knot = sample >> map.knot_log;
    const oc_knot_pair delays = {oc_knot_delay(map, knot), oc_knot_delay(map, knot + 1)};
    return (int64_t)sample +
           oc_shift_between(delays, map.knot_log, sample - (knot << map.knot_log));
}

uint32_t oc_precise_length(oc_precise_map map) {
    uint32_t low = 1, high = map.sample_count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (source_of(map, middle) < map.sample_count)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
