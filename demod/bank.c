#include "demod/bank.h"

#include "demod/text_table.h"
#include "wrappers/files.h"

/* Within these, every step of the orbit map is finite in single precision. */
static const double least_period_s = 1e-6, most_period_s = 1e30, most_radius_or_phase = 1e9;

oc_status oc_check_orbit(double period_s, double radius_lt_s, double phase_rad) {
    if (!(period_s >= least_period_s && period_s <= most_period_s))
        return OC_FAIL(OC_ERROR_VALUE, "the orbital period is %g s; it must be %g to %g", period_s,
                       least_period_s, most_period_s);
    const double speed_over_c = 2 * M_PI * fabs(radius_lt_s) / period_s;
    if (speed_over_c >= 1)
        return OC_FAIL(OC_ERROR_VALUE,
                       "a radius of %g lt-s with a period of %g s is faster than light (%.3g c); "
                       "the order is period, radius, phase",
                       radius_lt_s, period_s, speed_over_c);
    if (!(fabs(radius_lt_s) <= most_radius_or_phase && fabs(phase_rad) <= most_radius_or_phase))
        return OC_FAIL(OC_ERROR_VALUE, "the radius (%g lt-s) and phase (%g rad) may be at most %g",
                       radius_lt_s, phase_rad, most_radius_or_phase);
    return OC_OK;
}

static oc_status store_orbit(const double *values, void *item) {
    OC_TRY(oc_check_orbit(values[0], values[1], values[2]));
    *(oc_orbit *)item = (oc_orbit){values[0], values[1], values[2]};
    return OC_OK;
}

oc_status oc_bank_read(const char *path, oc_bank *bank) {
    static const oc_table_format format = {
        .column_count = 3,
        .column_names = "period in s, radius in lt-s, phase in rad",
        .max_rows = OC_MAX_TEMPLATES,
        .store_row = store_orbit,
        .item_bytes = sizeof(oc_orbit),
    };
    void *orbits;
    OC_TRY(oc_read_table(path, &format, &orbits, &bank->count));
    bank->orbits = orbits;
    return bank->count ? OC_OK : OC_FAIL(OC_ERROR_VALUE, "%s: the bank is empty", path);
}

static void print_bank(FILE *stream, const void *content) {
    const oc_bank *bank = content;
    for (const oc_orbit *orbit = bank->orbits; orbit < bank->orbits + bank->count; orbit++)
        fprintf(stream, "%.12f %.12f %.12f\n", orbit->period_s, orbit->radius_lt_s,
                orbit->phase_rad);
}

oc_status oc_bank_write(const char *path, const oc_bank *bank) {
    return oc_replace_file_printing(path, print_bank, bank);
}
