/* Measures the noise level along a spectrum, and divides the spectrum by it. */
#ifndef OC_NOISE_LEVELS_H
#define OC_NOISE_LEVELS_H

#include "demod/cleaning/zapping.h"

#include <math.h>

/* The count of trials models the noise level from these too. */
enum { OC_SECOND_PASS_BOXES = 8 };
static const double oc_clip_in_means = 4, oc_first_margin_bins = 8, oc_second_margin_bins = 12;

/* A level from few bins scatters, which would cause false alarms, so it is raised by this factor.
 * The strict one is what keeps the chance of a high power right however few the bins are. */
static inline double oc_level_margin(double margin_bins, double bin_count, bool is_strict) {
    const double share = margin_bins / bin_count;
    return is_strict ? expm1(2 * share) / (2 * share) : 1 + share;
}

/* The level is measured around each knot, and the gain is a straight line between them. */
typedef struct {
    uint32_t bin;
    oc_bin_range window;
    uint32_t count;     /* of the bins that its level comes from */
    double clipped_sum; /* of their powers, each at most oc_clip_in_medians() times their median */
    double level;
    float gain;
} oc_knot;

static inline float oc_clip_in_medians(void) {
    return (float)(oc_clip_in_means / M_LN2);
}

/* The two steps that touch every bin, for a spectrum that lies elsewhere. The first sets each
 * knot's count and sum. The second multiplies the bins up to the last knot by their gains, which
 * are 0 below the first. */
typedef struct {
    oc_status (*measure)(void *context, oc_knot *knots, uint32_t count);
    oc_status (*apply)(void *context, const oc_knot *knots, uint32_t count);
    void *context;
} oc_remote_spectrum;

typedef struct {
    oc_complex *spectrum;
    const bool *is_zapped;
    uint32_t bin_count, box_bins;
    /* Strict levels never read zapped bins, and do not fall below `least_level`. Beside an edge in
     * the spectrum they are those of its high side, up to `usual_level`. */
    bool is_strict;
    double least_level, usual_level;
    const oc_remote_spectrum *remote; /* or NULL; it stands in for the two arrays */
} oc_flattening;

oc_status oc_flatten_spectrum(oc_flattening request, unsigned thread_count);

#endif
