/* The binaries that a template bank must cover, and how well. docs/reference/banks.md explains
 * them. */
#ifndef OC_BANK_REQUEST_H
#define OC_BANK_REQUEST_H

#include "wrappers/status.h"

#include <stdbool.h>
#include <stdint.h>

/* A zero is a value that was not given. Masses are in solar masses. */
typedef struct {
    double observation_s, frequency_hz;
    double least_period_s, most_period_s;
    double most_companion_mass, least_pulsar_mass, most_sine_inclination;
    double most_acceleration_m_s2, most_jerk_m_s3;
    double mismatch, coverage;
    double most_eccentricity; /* only for a search in stages */
    uint32_t seed;
} oc_bank_request;

enum { OC_MAX_DESIGNED_TEMPLATES = 1000000 };

static inline bool oc_wants_orbits(const oc_bank_request *request) {
    return request->least_period_s != 0;
}

static inline bool oc_wants_ellipses(const oc_bank_request *request) {
    return request->most_eccentricity != 0;
}

static inline bool oc_wants_accelerations(const oc_bank_request *request) {
    return request->most_acceleration_m_s2 != 0 || request->most_jerk_m_s3 != 0;
}

bool oc_same_bank_request(const oc_bank_request *a, const oc_bank_request *b);

/* What remains of a value that is printed with this many digits. */
double oc_round_to_digits(double value, int digits);

/* Fills in the defaults of all but the length and the frequency, and refuses what is missing or
 * impossible. It rounds to 12 digits, and the frequency to 7, so that the printed options make the
 * same bank again. */
oc_status oc_complete_bank_request(oc_bank_request *request);

/* Refuses a bank of orbits that is past the limit, and says how to make it smaller. */
oc_status oc_check_orbit_count(double template_count);

/* The largest projected radius that the masses allow. */
double oc_most_radius_lt_s(const oc_bank_request *request, double period_s);

#endif
