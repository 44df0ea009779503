/* Coordinates for the spins near a candidate, in which fitting is well behaved.
 *
 * A part of an orbit tells the mean observed frequency and the first terms of its drift, and hardly
 * the period. So the coordinates are that frequency, the acceleration and jerk in mid-observation,
 * the logarithm of the period, and the eccentricity's two components. Each counts from the
 * candidate in widths of a loose Gaussian prior, which holds whatever the data leave free. */
#ifndef OC_CHART_H
#define OC_CHART_H

#include "followup/spin.h"

/* A kind of pulsar, as the number of coordinates that it leaves free. */
typedef enum { OC_ISOLATED = 1, OC_CIRCULAR = 4, OC_ECCENTRIC = 6 } oc_motion;

enum { OC_COORDINATES = OC_ECCENTRIC };

typedef struct {
    double along[OC_COORDINATES];
} oc_point;

static inline void oc_move_point(oc_point *point, double count, const oc_point *step) {
    for (int axis = 0; axis < OC_COORDINATES; axis++)
        point->along[axis] += count * step->along[axis];
}

typedef struct {
    double span_s, period_s;
    oc_point origin, width;
} oc_chart;

oc_chart oc_chart_about(const oc_spin *spin, double span_s);
/* The candidate, at a frequency that is this much higher. */
oc_point oc_chart_offset(const oc_chart *chart, double offset_hz);
oc_spin oc_chart_spin(const oc_chart *chart, const oc_point *point);

#endif
