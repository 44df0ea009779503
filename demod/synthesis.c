#include "demod/synthesis.h"

#include "demod/generator.h"
#include "demod/inputs/presto.h"
#include "demod/kepler.h"
#include "wrappers/memory.h"

#include <stdlib.h>

enum { START_MJD = 60000, CENTRE_MHZ = 1400 };

static const double red_noise_memory_s = 0.05;
static const double most_speed_over_c = 1.5e-3; /* the production bank's fastest orbits */

oc_orbit oc_pulsar_orbit(const oc_pulsar *pulsar) {
    return (oc_orbit){pulsar->period_s, pulsar->radius_lt_s, pulsar->phase_rad,
                      pulsar->eccentricity, pulsar->periastron_rad};
}

/* Solves the light's travel time exactly, and owes nothing to the search's sample map. */
static double pulse(const oc_pulsar *pulsar, double arrived_s, double first_delay_s,
                    double *delay_s) {
    const oc_orbit orbit = oc_pulsar_orbit(pulsar);
    /* The last sample's delay is so near that few steps are needed. */
    for (int step = 0; step < 3; step++)
        *delay_s = oc_roemer_delay_s(&orbit, arrived_s - *delay_s) - first_delay_s;
    const double turns = pulsar->frequency_hz * (arrived_s - *delay_s);
    const double widths = (turns - rint(turns)) / pulsar->duty_cycle;
    return pulsar->amplitude * exp(-4 * M_LN2 * widths * widths);
}

oc_status oc_synthesise_series(const oc_recipe *recipe, float *series) {
    gsl_rng *generator;
    OC_TRY(oc_new_generator(recipe->seed, &generator));
    const double sample_s = recipe->sample_us * 1e-6;
    const double kept = exp(-sample_s / red_noise_memory_s);
    double red = 0, delays_s[OC_MAX_SIGNALS] = {0}, first_delays_s[OC_MAX_SIGNALS] = {0};
    for (uint32_t pulsar = 0; pulsar < recipe->pulsar_count; pulsar++) {
        const oc_orbit orbit = oc_pulsar_orbit(&recipe->pulsars[pulsar]);
        first_delays_s[pulsar] = oc_roemer_delay_s(&orbit, 0);
    }
    for (uint32_t n = 0; n < recipe->sample_count; n++) {
        const double time_s = n * sample_s;
        if (recipe->red_noise > 0)
            red = kept * red + gsl_ran_gaussian_ziggurat(generator, sqrt(1 - kept * kept));
        double value =
            gsl_ran_gaussian_ziggurat(generator, 1) + recipe->red_noise * red + recipe->offset;
        for (const oc_tone *tone = recipe->tones; tone < recipe->tones + recipe->tone_count; tone++)
            value += tone->amplitude * sin(2 * M_PI * tone->frequency_hz * time_s);
        for (uint32_t pulsar = 0; pulsar < recipe->pulsar_count; pulsar++)
            value +=
                pulse(&recipe->pulsars[pulsar], time_s, first_delays_s[pulsar], &delays_s[pulsar]);
        series[n] = (float)value;
    }
    gsl_rng_free(generator);
    return OC_OK;
}

/* Returns the scale. 4-bit codes are unsigned, so they are centred on 7.5. */
static double quantise(const oc_recipe *recipe, const float *series, int8_t *codes) {
    const bool narrow = recipe->bits_per_sample == 4;
    const double scale = narrow ? 2 : 4, centre = narrow ? 7.5 : 0;
    const double least = narrow ? 0 : INT8_MIN, most = narrow ? 15 : INT8_MAX;
    for (uint32_t n = 0; n < recipe->sample_count; n++)
        codes[n] = (int8_t)fmin(most, fmax(least, rint(series[n] * scale + centre)));
    return scale;
}

oc_status oc_synthesise_workunit(const oc_recipe *recipe, const char *path) {
    oc_workunit_header header = {
        .sample_us = recipe->sample_us,
        .observation_s = recipe->sample_count * recipe->sample_us * 1e-6,
        .start_mjd = START_MJD,
        .centre_mhz = CENTRE_MHZ,
        .dm_pc_per_cm3 = recipe->dm_pc_per_cm3,
        .sample_count = recipe->sample_count,
        .channel_count = 1,
        .if_count = 1,
        .project = "Orbitcomb",
    };
    snprintf(header.source, sizeof header.source, "%s", recipe->source_name);
    snprintf(header.original_file, sizeof header.original_file, "seed %u", recipe->seed);
    float *series = oc_allocate(recipe->sample_count, sizeof *series);
    int8_t *codes = oc_allocate(recipe->sample_count, sizeof *codes);
    oc_status status = series && codes ? oc_synthesise_series(recipe, series) : OC_ERROR_MEMORY;
    if (status == OC_OK) {
        header.scale = quantise(recipe, series, codes);
        status = oc_workunit_write(path, &header, recipe->bits_per_sample, codes);
    }
    free(series);
    free(codes);
    return status;
}

oc_status oc_synthesise_presto(const oc_recipe *recipe, const char *path) {
    oc_observation observation = {
        .sample_count = recipe->sample_count,
        .sample_us = recipe->sample_us,
        .start_mjd_day = START_MJD,
        .is_barycentred = true, /* the pulses owe no delay to the Earth's motion */
        .dm_pc_per_cm3 = recipe->dm_pc_per_cm3,
        .centre_mhz = CENTRE_MHZ,
    };
    snprintf(observation.source, sizeof observation.source, "%s", recipe->source_name);
    OC_NEW_PAGES(observation.samples, recipe->sample_count);
    oc_status status = oc_synthesise_series(recipe, observation.samples);
    if (status == OC_OK)
        status = oc_presto_write(path, &observation);
    oc_observation_free(&observation);
    return status;
}

oc_status oc_synthesise_bank(const oc_recipe *recipe, uint32_t count, oc_bank *bank) {
    const double observation_s = recipe->sample_count * recipe->sample_us * 1e-6;
    bank->count = count;
    OC_NEW(bank->orbits, count);
    gsl_rng *generator;
    OC_TRY(oc_new_generator(~recipe->seed, &generator));
    bank->orbits[0] = oc_isolated_template;
    for (uint32_t place = 1; place < count; place++) {
        const double period_s = observation_s / gsl_ran_flat(generator, 0.1, 0.4);
        const double radius_lt_s =
            gsl_ran_flat(generator, 0, most_speed_over_c) * period_s / 2 / M_PI;
        bank->orbits[place] = (oc_orbit){(float)period_s, (float)radius_lt_s,
                                         (float)gsl_ran_flat(generator, 0, 2 * M_PI)};
    }
    gsl_rng_free(generator);
    for (uint32_t place = 0; place < recipe->pulsar_count; place++) {
        const oc_orbit orbit = oc_pulsar_orbit(&recipe->pulsars[place]);
        const bool is_for_brp4 = recipe->bits_per_sample != 32 && orbit.eccentricity == 0;
        bank->orbits[(count / 2 + place) % count] = is_for_brp4 ? oc_orbit_in_single(orbit) : orbit;
    }
    return OC_OK;
}
