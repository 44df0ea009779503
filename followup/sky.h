/* An observation's position as text. */
#ifndef OC_SKY_H
#define OC_SKY_H

#include "demod/inputs/observation.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    char text[24];
} oc_sexagesimal;

/* Files with no position hold zeros. */
static inline bool oc_has_position(const oc_observation *series) {
    const double ascension = series->right_ascension_hhmmss,
                 declination = series->declination_ddmmss;
    return ascension >= 0 && ascension < 240000 && fabs(declination) <= 900000 &&
           (ascension != 0 || declination != 0);
}

/* From hhmmss.s or ddmmss.s. */
static inline oc_sexagesimal oc_sexagesimal_of(double packed) {
    char digits[16];
    snprintf(digits, sizeof digits, "%013.6f", fmin(fabs(packed), 999999));
    oc_sexagesimal angle;
    snprintf(angle.text, sizeof angle.text, "%s%.2s:%.2s:%.7s", packed < 0 ? "-" : "", digits,
             digits + 2, digits + 4);
    return angle;
}

#endif
