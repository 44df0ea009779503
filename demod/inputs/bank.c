#include "demod/inputs/bank.h"

#include "demod/inputs/text_table.h"
#include "wrappers/files.h"

/* Within these, every step of the orbit map is finite in single precision. */
static const double least_period_s = 1e-6, most_period_s = 1e30, most_radius_or_phase = 1e9;
static const double most_eccentricity = 0.99;

oc_status oc_check_orbit(double period_s, double radius_lt_s, double phase_rad) {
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

oc_status oc_check_template(const oc_orbit *orbit) {
    OC_TRY(oc_check_orbit(orbit->period_s, orbit->radius_lt_s, orbit->phase_rad));
    const double eccentricity = orbit->eccentricity;
    if (!(eccentricity >= 0 && eccentricity <= most_eccentricity))
        return OC_FAIL(OC_ERROR_VALUE, "the eccentricity is %g; it must be 0 to %g", eccentricity,
                       most_eccentricity);
    if (!(fabs(orbit->periastron_rad) <= most_radius_or_phase))
        return OC_FAIL(OC_ERROR_VALUE,
                       "the longitude of periastron is %g rad; it may be at most %g",
                       orbit->periastron_rad, most_radius_or_phase);
    const double speed_over_c = oc_top_speed_over_c(*orbit);
    if (eccentricity > 0 && speed_over_c >= 0.5)
        return OC_FAIL(OC_ERROR_VALUE, "the speed at periastron is %.3g c; it must be below 0.5 c",
                       speed_over_c);
    return OC_OK;
}

static double or_zero(double optional) {
    return isnan(optional) ? 0 : optional;
}

static oc_status store_orbit(oc_orbit orbit, void *item) {
    OC_TRY(oc_check_template(&orbit));
    if (orbit.eccentricity == 0) /* a circle has no periastron, and equal orbits must hash alike */
        orbit.eccentricity = orbit.periastron_rad = 0;
    *(oc_orbit *)item = orbit;
    return OC_OK;
}

static oc_status store_brp4(const double *values, void *item) {
    return store_orbit(
        (oc_orbit){values[0], values[1], values[2], or_zero(values[3]), or_zero(values[4])}, item);
}

/* Peasoup's mean anomaly is Omega t - phi, and ours Omega t + psi - pi - periastron. */
static oc_status store_peasoup(const double *values, void *item) {
    if (values[0] <= 0)
        return OC_FAIL(OC_ERROR_VALUE, "the angular velocity is %g rad/s; it must be positive",
                       values[0]);
    const double periastron_rad = or_zero(values[3]);
    const double phase_rad = fmod(M_PI + periastron_rad - values[2], 2 * M_PI);
    return store_orbit((oc_orbit){2 * M_PI / values[0], values[1],
                                  phase_rad < 0 ? phase_rad + 2 * M_PI : phase_rad,
                                  or_zero(values[4]), periastron_rad},
                       item);
}

#define BANK_TABLE                                                                                 \
    .column_count = 3, .longer_counts = 1 << 5, .max_rows = OC_MAX_TEMPLATES,                      \
    .item_bytes = sizeof(oc_orbit)
static const oc_table_format tables[] = {
    [OC_BANK_BRP4] = {BANK_TABLE, .store_row = store_brp4,
                      .column_names = "period in s, radius in lt-s and phase in rad, then "
                                      "optionally eccentricity and periastron in rad"},
    [OC_BANK_PEASOUP] = {BANK_TABLE, .store_row = store_peasoup,
                         .column_names = "angular velocity in rad/s, radius in lt-s and phase in "
                                         "rad, then optionally periastron in rad and eccentricity"},
};
static const char *const format_names[] = {"brp4", "peasoup", NULL};
static const oc_table_formats formats = {"bank-format", format_names, tables};

oc_option oc_bank_format_option(uint32_t *format) {
    return (oc_option){0,
                       formats.option,
                       "NAME",
                       "of the bank: brp4 or peasoup (brp4)",
                       .count = format,
                       .choices = format_names};
}

oc_status oc_bank_read_as(const char *path, oc_bank_format format, oc_bank *bank) {
    void *orbits;
    OC_TRY(oc_read_named_table(path, &formats, format, &orbits, &bank->count));
    bank->orbits = orbits;
    return bank->count ? OC_OK : OC_FAIL(OC_ERROR_VALUE, "%s: the bank is empty", path);
}

oc_status oc_bank_read(const char *path, oc_bank *bank) {
    return oc_bank_read_as(path, OC_BANK_BRP4, bank);
}

static void print_bank(FILE *stream, const void *content) {
    const oc_bank *bank = content;
    const oc_orbit *end = bank->orbits + bank->count;
    bool is_eccentric = false;
    for (const oc_orbit *orbit = bank->orbits; orbit < end; orbit++)
        is_eccentric |= orbit->eccentricity > 0;
    for (const oc_orbit *orbit = bank->orbits; orbit < end; orbit++) {
        fprintf(stream, "%.12f %.12f %.12f", orbit->period_s, orbit->radius_lt_s, orbit->phase_rad);
        if (is_eccentric)
            fprintf(stream, " %.12f %.12f", orbit->eccentricity, orbit->periastron_rad);
        fputc('\n', stream);
    }
}

oc_status oc_bank_write(const char *path, const oc_bank *bank) {
    return oc_replace_file_printing(path, print_bank, bank);
}
