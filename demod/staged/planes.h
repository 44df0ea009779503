/* The motions that a search in stages tries, as a list of planes.
 *
 * The delay of a circular orbit is a weighted sum of a cosine and a sine, so the orbits of one
 * period form a plane, with the two weights as its coordinates. So do ellipses of one period,
 * eccentricity and time of periastron. Accelerations and jerks form one more plane, of a square and
 * a cube. The two functions of a plane are its *shapes*. */
#ifndef OC_PLANES_H
#define OC_PLANES_H

#include "demod/staged/screen_layout.h"
#include "demod/staged/short_spectra.h"
#include "demod/templates/banks/phase_vectors.h"

enum { OC_MOST_PLANES = 16384 };

/* The shapes are scaled so that the request's limits are the unit circle for orbits, and the unit
 * square for accelerations. */
typedef struct {
    oc_template_kind kind;
    double period_s, most_radius_lt_s;       /* for orbits */
    double eccentricity, middle_anomaly_rad; /* the mean anomaly in the middle of the series */
} oc_plane;

/* Planes whose limits enclose the most come first. */
typedef struct {
    const oc_staging *staging;
    oc_phase_space space; /* only its nodes and weights count */
    oc_plane *items;
    uint32_t count;
    oc_segment_shapes *shapes; /* for each plane in turn, those of every segment */
} oc_planes;

/* Neighbouring planes of circles are at most `spacing_s` apart, as the standard deviation of the
 * difference in delay, and nearly all ellipses are within that of a plane. Free the planes in any
 * case. */
oc_status oc_make_planes(const oc_staging *staging, double spacing_s, oc_planes *planes);
void oc_planes_free(oc_planes *planes);

/* The two shapes' delays at a time after the first sample of the series. */
void oc_plane_delays_s(const oc_planes *planes, const oc_plane *plane, double time_s,
                       double delays_s[2]);

/* A point of a plane, as a template whose clock starts `start_s` after that of the series. */
oc_template oc_plane_template(const oc_planes *planes, const oc_plane *plane,
                              const double weights[2], double start_s);

/* The time of a phase vector's node in a range of segments, after the start of the series. */
static inline double oc_node_time_s(const oc_planes *planes, oc_segment_range range,
                                    uint32_t node) {
    return (range.first + range.count * (planes->space.nodes[node] + 1) / 2) *
           oc_segment_s(planes->staging);
}

/* Phase vectors (see phase_vectors.h) over a range of segments, in seconds of delay: that of a
 * template whose clock starts at `start_s`, and those of a plane's shapes, one after the other. */
void oc_delay_vector(const oc_planes *planes, const oc_template *motion, double start_s,
                     oc_segment_range range, double *vector);
void oc_shape_vectors(const oc_planes *planes, const oc_plane *plane, oc_segment_range range,
                      double *vectors);

/* A quadratic form of a plane's two weights, or a symmetric matrix. */
typedef struct {
    double xx, xy, yy;
} oc_form;

static inline double oc_form_at(oc_form form, double x, double y) {
    return form.xx * x * x + 2 * form.xy * x * y + form.yy * y * y;
}

static inline oc_form oc_inverse_form(oc_form form) {
    const double determinant = form.xx * form.yy - form.xy * form.xy;
    return (oc_form){form.yy / determinant, -form.xy / determinant, form.xx / determinant};
}

/* Where the data hardly tell a plane's points apart, the limits must decide among them. So the
 * squared weights count too, with this share of the squared distance that matters. */
static const double oc_limit_weight = 0.25;

static inline oc_form oc_widened_form(oc_form form, double distance_s) {
    const double added = oc_limit_weight * distance_s * distance_s;
    return (oc_form){form.xx + added, form.xy, form.yy + added};
}

/* The squared length of a point's phase vector, from the vectors of its plane's shapes. */
oc_form oc_plane_metric(const oc_planes *planes, const double *vectors);

/* The squared distance of a point of one plane from the whole of another. */
oc_form oc_distance_between_planes(const oc_planes *planes, const double *vectors, oc_form metric,
                                   const double *other_vectors, oc_form other_metric);

/* Whether each of these points of a plane is within `distance_s` of a point of another that is
 * within that one's limits. Points outside the unit circle count as if they were on it. */
bool oc_plane_covers(const oc_planes *planes, const double *vectors, oc_form metric,
                     const double *other_vectors, oc_form other_metric, const double points[4][2],
                     double distance_s);

#endif
