/* The binaries that a template bank must cover, and how well. docs/banks.md explains them. */
#ifndef OC_BANK_REQUEST_H
#define OC_BANK_REQUEST_H

#include "wrappers/arguments.h"

/* A zero is a value that was not given. Masses are in solar masses. */
typedef struct {
    double observation_s, frequency_hz;
    double least_period_s, most_period_s;
    double most_companion_mass, least_pulsar_mass, most_sine_inclination;
    double mismatch, coverage;
    uint32_t seed;
} oc_bank_request;

/* Clears the request, and returns the options for all of it but the frequency and the seed. */
typedef struct {
    oc_option options[9];
} oc_bank_options;
oc_bank_options oc_bank_request_options(oc_bank_request *request);

/* The name of one of those options that was given, or NULL. */
const char *oc_bank_option_given(const oc_bank_request *request);

/* Fills in the defaults, and refuses what is missing or impossible. It rounds to 12 digits, and the
 * frequency to 7, so that the printed options make the same bank again. */
oc_status oc_complete_bank_request(oc_bank_request *request);

/* The largest projected radius that the masses allow. */
double oc_most_radius_lt_s(const oc_bank_request *request, double period_s);

#endif
