/* The local fit of a spin to a fold. Summed harmonic power is the logarithm of its likelihood. */
#ifndef OC_FIT_H
#define OC_FIT_H

#include "followup/chart.h"
#include "followup/fold.h"

typedef struct {
    oc_chart chart;
    uint32_t found_harmonics; /* in which the search saw the signal */
    oc_motion motion;
    oc_point point;
    uint32_t harmonics; /* as many as give the highest merit */
    double power;       /* their sum */
    double merit;       /* that sum, less penalties for the harmonics and from the prior */
} oc_fit;

static inline oc_spin oc_fit_spin(const oc_fit *fit) {
    return oc_chart_spin(&fit->chart, &fit->point);
}

/* Sets the last three fields for the fit's point. */
void oc_fit_judge(const oc_fold *fold, oc_fit *fit);

/* Moves the point to the nearest peak of this many harmonics, and judges it. */
oc_status oc_fit_climb(const oc_fold *fold, uint32_t harmonics, oc_fit *fit);

/* One step for each free coordinate, which shifts this harmonic by a radian at most. */
void oc_fit_strides(const oc_fold *fold, const oc_fit *fit, uint32_t harmonic,
                    oc_point steps[OC_COORDINATES]);

/* One step for each free coordinate, with independent errors of one standard deviation. They come
 * from the data alone: where those say nothing, a step is many widths of the prior. */
void oc_fit_errors(const oc_fold *fold, const oc_fit *fit, oc_point steps[OC_COORDINATES]);

#endif
