/* Template banks: text, one orbit a line. */
#ifndef OC_BANK_H
#define OC_BANK_H

#include "demod/orbit.h"

enum { OC_MAX_TEMPLATES = 5000000 };

/* Release `orbits` with free(). */
typedef struct {
    oc_orbit *orbits;
    uint32_t count;
} oc_bank;

/* Refuses an orbit that is faster than light, or past the limits of single precision. */
oc_status oc_check_orbit(double period_s, double radius_lt_s, double phase_rad);

oc_status oc_bank_read(const char *path, oc_bank *bank);
oc_status oc_bank_write(const char *path, const oc_bank *bank);

#endif
