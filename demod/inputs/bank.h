/* Template banks: text, one orbit a line. */
#ifndef OC_BANK_H
#define OC_BANK_H

#include "demod/orbit.h"
#include "wrappers/arguments.h"

enum { OC_MAX_TEMPLATES = 5000000 };

typedef enum { OC_BANK_BRP4, OC_BANK_PEASOUP } oc_bank_format;

static const oc_orbit oc_isolated_template = {.period_s = 1000};

/* Release `orbits` with free(). */
typedef struct {
    oc_orbit *orbits;
    uint32_t count;
} oc_bank;

/* Refuses an orbit that is faster than light, or past the limits of single precision. */
oc_status oc_check_orbit(double period_s, double radius_lt_s, double phase_rad);
/* The same, and the limits of eccentric orbits. */
oc_status oc_check_template(const oc_orbit *orbit);

/* The row of --bank-format, for a table of options. */
oc_option oc_bank_format_option(uint32_t *format);

/* Where no format is named it is BRP4's, with two more columns if some template is eccentric. */
oc_status oc_bank_read_as(const char *path, oc_bank_format format, oc_bank *bank);
oc_status oc_bank_read(const char *path, oc_bank *bank);
oc_status oc_bank_write(const char *path, const oc_bank *bank);

#endif
