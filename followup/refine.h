/* From a row of a result to the spin and orbit that fit the data best. */
#ifndef OC_REFINE_H
#define OC_REFINE_H

#include "demod/candidates.h"
#include "followup/fit.h"

typedef struct {
    oc_spin spin;
    uint32_t harmonics;
    double signal_to_noise; /* of a filter matched to the profile */
} oc_solution;

typedef enum {
    OC_SPIN_HZ,
    OC_OBSERVED_HZ, /* the mean over the observation */
    OC_ACCELERATION_M_PER_S2,
    OC_PERIOD_S,
    OC_RADIUS_LT_S,
    OC_ECCENTRICITY,
    OC_COMPANION_SUNS, /* the least */
    OC_QUANTITIES
} oc_quantity;

typedef struct {
    uint32_t row_number; /* from 1 */
    oc_candidate row;
    oc_solution isolated, binary; /* the best of each kind */
    oc_motion motion;             /* the simplest that the data allow */
    /* For that motion. The errors are formal, and one standard deviation. */
    double values[OC_QUANTITIES], errors[OC_QUANTITIES];
    bool is_orbit_measured; /* if not, very different orbits fit as well */
} oc_refined;

static inline const oc_solution *oc_adopted(const oc_refined *refined) {
    return refined->motion == OC_ISOLATED ? &refined->isolated : &refined->binary;
}

/* Whether the data fix the quantity, so that its error means something. */
bool oc_is_measured(const oc_refined *refined, oc_quantity quantity);

/* Fills in all that follows `row`. The series is as oc_fold_series() needs it. */
oc_status oc_refine(const oc_observation *series, oc_refined *refined);

#endif
