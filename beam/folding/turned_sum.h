/* Adds up the harmonics of parts of a fold, each turned by a phase of its own. That shows how
 * strong the whole fold would be at a slightly different frequency, acceleration or DM. */
#ifndef OC_TURNED_SUM_H
#define OC_TURNED_SUM_H

#include "followup/fold.h"

#include <complex.h>
#include <math.h>

/* Set the first, and start the totals with zeros. */
typedef struct {
    uint32_t harmonics;
    double complex totals[OC_FOLD_HARMONICS];
} oc_turned_sum;

/* `turns` is the phase that the fundamental gains. */
static inline void oc_add_turned(oc_turned_sum *sum, const double complex *amplitudes,
                                 double turns) {
    const double complex step = cexp(2 * M_PI * I * turns);
    double complex turn = 1;
    for (uint32_t index = 0; index < sum->harmonics; index++) {
        turn *= step;
        sum->totals[index] += amplitudes[index] * turn;
    }
}

static inline double oc_turned_power(const oc_turned_sum *sum) {
    double power = 0;
    for (uint32_t index = 0; index < sum->harmonics; index++)
        power += creal(sum->totals[index] * conj(sum->totals[index]));
    return power;
}

#endif
