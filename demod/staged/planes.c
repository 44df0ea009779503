#include "demod/staged/planes.h"

#include "demod/templates/banks/ellipse_bank.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>
#include <string.h>

/* The periods of neighbouring planes differ by at most this share, however close the planes are.
 * The second share is the step with which their distance is measured. */
static const double most_period_step = 0.25, trial_period_step = 1e-3;

enum { DRAWS_IN_ROUND = 500, MOST_ELLIPSE_PLANES = 4096 };

/* The limits of ellipses differ from plane to plane. Each plane's are widened by this factor, so
 * that it can stand for its neighbours. Planes are drawn until only the second share of them is
 * new. */
static const double ellipse_limit_factor = 1.25, least_new_share = 0.02;

static double middle_s(const oc_planes *planes) {
    return oc_half_start_s(planes->staging, 1);
}

oc_template oc_plane_template(const oc_planes *planes, const oc_plane *plane,
                              const double weights[2], double start_s) {
    const oc_bank_request *binaries = &planes->staging->binaries;
    const double epoch_s = middle_s(planes) - start_s;
    if (plane->kind == OC_TEMPLATE_ACCELERATION)
        return oc_acceleration_template(
            (oc_acceleration){weights[0] * binaries->most_acceleration_m_s2,
                              weights[1] * binaries->most_jerk_m_s3, epoch_s});
    const double periastron_rad = M_PI + atan2(weights[1], weights[0]);
    if (plane->eccentricity > 0)
        return oc_orbit_template((oc_orbit){plane->period_s,
                                            plane->most_radius_lt_s * hypot(weights[0], weights[1]),
                                            plane->middle_anomaly_rad + M_PI + periastron_rad -
                                                2 * M_PI * epoch_s / plane->period_s,
                                            plane->eccentricity, periastron_rad});
    return oc_orbit_template(
        (oc_orbit){plane->period_s, plane->most_radius_lt_s * hypot(weights[0], weights[1]),
                   atan2(weights[0], weights[1]) - 2 * M_PI * epoch_s / plane->period_s});
}

void oc_plane_delays_s(const oc_planes *planes, const oc_plane *plane, double time_s,
                       double delays_s[2]) {
    for (int shape = 0; shape < 2; shape++) {
        const oc_template motion =
            oc_plane_template(planes, plane, (double[]){shape == 0, shape == 1}, 0);
        delays_s[shape] = oc_delay_s(&motion, time_s);
    }
}

void oc_delay_vector(const oc_planes *planes, const oc_template *motion, double start_s,
                     oc_segment_range range, double *vector) {
    const oc_phase_space *space = &planes->space;
    for (uint32_t node = 0; node < space->node_count; node++)
        vector[node] = oc_delay_s(motion, oc_node_time_s(planes, range, node) - start_s);
    oc_vector_from_phases(space, vector);
}

void oc_shape_vectors(const oc_planes *planes, const oc_plane *plane, oc_segment_range range,
                      double *vectors) {
    for (size_t shape = 0; shape < 2; shape++) {
        const oc_template motion =
            oc_plane_template(planes, plane, (double[]){shape == 0, shape == 1}, 0);
        oc_delay_vector(planes, &motion, 0, range, vectors + shape * planes->space.node_count);
    }
}

oc_form oc_plane_metric(const oc_planes *planes, const double *vectors) {
    const oc_phase_space *space = &planes->space;
    const double *second = vectors + space->node_count;
    return (oc_form){oc_vector_dot(space, vectors, vectors), oc_vector_dot(space, vectors, second),
                     oc_vector_dot(space, second, second)};
}

static void find_overlaps(const oc_phase_space *space, const double *vectors,
                          const double *other_vectors, double overlaps[2][2]) {
    const double *second = vectors + space->node_count,
                 *other_second = other_vectors + space->node_count;
    double xx = 0, xy = 0, yx = 0, yy = 0;
    for (uint32_t node = 0; node < space->node_count; node++) {
        xx += vectors[node] * other_vectors[node];
        xy += vectors[node] * other_second[node];
        yx += second[node] * other_vectors[node];
        yy += second[node] * other_second[node];
    }
    memcpy(overlaps, (double[2][2]){{xx, xy}, {yx, yy}}, sizeof(double[2][2]));
}

bool oc_plane_covers(const oc_planes *planes, const double *vectors, oc_form metric,
                     const double *other_vectors, oc_form other_metric, const double points[4][2],
                     double distance_s) {
    double overlaps[2][2];
    find_overlaps(&planes->space, vectors, other_vectors, overlaps);
    const oc_form inverse = oc_inverse_form(oc_widened_form(other_metric, distance_s));
    for (int point = 0; point < 4; point++) {
        const double *given = points[point];
        const double size2 = given[0] * given[0] + given[1] * given[1];
        const double shrink = size2 > 1 ? 1 / sqrt(size2) : 1;
        const double x = shrink * given[0], y = shrink * given[1];
        const double along = x * overlaps[0][0] + y * overlaps[1][0],
                     across = x * overlaps[0][1] + y * overlaps[1][1];
        const double u = inverse.xx * along + inverse.xy * across,
                     v = inverse.xy * along + inverse.yy * across;
        const double kept = u * u + v * v > 1 ? 1 / sqrt(u * u + v * v) : 1;
        if (oc_form_at(metric, x, y) - 2 * kept * (u * along + v * across) +
                kept * kept * oc_form_at(other_metric, u, v) >
            distance_s * distance_s)
            return false;
    }
    return true;
}

oc_form oc_distance_between_planes(const oc_planes *planes, const double *vectors, oc_form metric,
                                   const double *other_vectors, oc_form other_metric) {
    double overlaps[2][2];
    find_overlaps(&planes->space, vectors, other_vectors, overlaps);
    const oc_form inverse = oc_inverse_form(other_metric);
    const double *x = overlaps[0], *y = overlaps[1];
    return (oc_form){metric.xx - oc_form_at(inverse, x[0], x[1]),
                     metric.xy - inverse.xx * x[0] * y[0] - inverse.yy * x[1] * y[1] -
                         inverse.xy * (x[0] * y[1] + x[1] * y[0]),
                     metric.yy - oc_form_at(inverse, y[0], y[1])};
}

static oc_plane plane_of_orbits(const oc_planes *planes, double period_s) {
    return (oc_plane){OC_TEMPLATE_ORBIT, period_s,
                      oc_most_radius_lt_s(&planes->staging->binaries, period_s)};
}

static oc_form whole_metric(const oc_planes *planes, const oc_plane *plane, double *vectors) {
    oc_shape_vectors(planes, plane, (oc_segment_range){0, planes->staging->segment_count}, vectors);
    return oc_plane_metric(planes, vectors);
}

static double next_period_s(const oc_planes *planes, const oc_plane *plane, double spacing_s) {
    const oc_plane other = plane_of_orbits(planes, plane->period_s * (1 + trial_period_step));
    double vectors[2 * OC_MAX_NODES], other_vectors[2 * OC_MAX_NODES];
    const oc_form metric = whole_metric(planes, plane, vectors),
                  other_metric = whole_metric(planes, &other, other_vectors);
    const oc_form distance2 =
        oc_distance_between_planes(planes, vectors, metric, other_vectors, other_metric);
    const double farthest_s = sqrt(fmax(0, fmax(distance2.xx, distance2.yy)));
    return plane->period_s *
           (1 + fmin(most_period_step, trial_period_step * spacing_s / farthest_s));
}

typedef struct {
    oc_plane plane;
    double area;
} measured_plane;

static int wider_first(const void *first, const void *second) {
    const measured_plane *a = first, *b = second;
    if (a->area != b->area)
        return a->area < b->area ? 1 : -1;
    return (a->plane.period_s > b->plane.period_s) - (a->plane.period_s < b->plane.period_s);
}

static measured_plane measured(oc_plane plane, oc_form metric) {
    return (measured_plane){plane, sqrt(metric.xx * metric.yy - metric.xy * metric.xy)};
}

static oc_status too_many_planes(void) {
    return OC_FAIL(OC_ERROR_VALUE,
                   "--staged would have to try too many kinds of orbit; narrow the range from "
                   "--pb-min to --pb-max, or lower --f-max, --mc-max or --ecc-max");
}

static oc_status add_circles(oc_planes *planes, double spacing_s, measured_plane *found) {
    const oc_bank_request *binaries = &planes->staging->binaries;
    for (double period_s = binaries->least_period_s; planes->count < OC_MOST_PLANES;) {
        const oc_plane plane = plane_of_orbits(planes, period_s);
        double vectors[2 * OC_MAX_NODES];
        found[planes->count++] = measured(plane, whole_metric(planes, &plane, vectors));
        if (period_s == binaries->most_period_s)
            return OC_OK;
        period_s = fmin(binaries->most_period_s, next_period_s(planes, &plane, spacing_s));
    }
    return too_many_planes();
}

/* The planes of ellipses so far, with room for one more. */
typedef struct {
    gsl_rng *generator;
    uint32_t count;
    double *vectors;
    oc_form *metrics;
} ellipse_planes;

/* Draws a plane, and keeps it unless an earlier one covers its limits. */
static void offer_ellipses(oc_planes *planes, double distance_s, ellipse_planes *kept,
                           measured_plane *found) {
    const oc_orbit orbit = oc_draw_ellipse(&planes->space.request, kept->generator);
    if (orbit.eccentricity == 0)
        return;
    oc_plane plane = plane_of_orbits(planes, orbit.period_s);
    plane.most_radius_lt_s *= ellipse_limit_factor;
    plane.eccentricity = orbit.eccentricity;
    plane.middle_anomaly_rad = orbit.phase_rad - M_PI - orbit.periastron_rad +
                               2 * M_PI * middle_s(planes) / orbit.period_s;
    const size_t length = 2 * (size_t)planes->space.node_count;
    double *vectors = kept->vectors + kept->count * length;
    const oc_form metric = kept->metrics[kept->count] = whole_metric(planes, &plane, vectors);
    const double edge = 1 / ellipse_limit_factor, slant = M_SQRT1_2 * edge;
    const double points[4][2] = {{edge, 0}, {0, edge}, {slant, slant}, {slant, -slant}};
    for (size_t other = 0; other < kept->count; other++)
        if (oc_plane_covers(planes, vectors, metric, kept->vectors + other * length,
                            kept->metrics[other], points, distance_s))
            return;
    kept->count++;
    found[planes->count++] = measured(plane, metric);
}

static oc_status draw_ellipses(oc_planes *planes, double distance_s, ellipse_planes *kept,
                               measured_plane *found) {
    const size_t room = MOST_ELLIPSE_PLANES + DRAWS_IN_ROUND;
    OC_NEW(kept->vectors, room * 2 * planes->space.node_count);
    OC_NEW(kept->metrics, room);
    OC_TRY(oc_new_generator(planes->space.request.seed, &kept->generator));
    while (kept->count < MOST_ELLIPSE_PLANES && planes->count + DRAWS_IN_ROUND <= OC_MOST_PLANES) {
        const uint32_t old_count = kept->count;
        for (int draw = 0; draw < DRAWS_IN_ROUND; draw++)
            offer_ellipses(planes, distance_s, kept, found);
        if (kept->count - old_count <= least_new_share * DRAWS_IN_ROUND)
            return OC_OK;
    }
    return too_many_planes();
}

static oc_status add_orbits(oc_planes *planes, double spacing_s) {
    measured_plane *found;
    OC_NEW(found, OC_MOST_PLANES);
    ellipse_planes kept = {0};
    oc_status status = add_circles(planes, spacing_s, found);
    if (status == OC_OK && oc_wants_ellipses(&planes->staging->binaries))
        status = draw_ellipses(planes, spacing_s, &kept, found);
    qsort(found, planes->count, sizeof *found, wider_first);
    for (uint32_t index = 0; index < planes->count; index++)
        planes->items[index] = found[index].plane;
    gsl_rng_free(kept.generator);
    free(kept.vectors);
    free(kept.metrics);
    free(found);
    return status;
}

/* A parabola through the delays at a segment's edges and middle gives all three values. */
static void tabulate_shapes(const oc_planes *planes, const oc_plane *plane,
                            oc_segment_shapes *shapes) {
    const oc_staging *staging = planes->staging;
    const double length_s = oc_segment_s(staging);
    double before[2], middle[2], after[2];
    oc_plane_delays_s(planes, plane, oc_segment_middle_s(staging, 0) - length_s / 2, after);
    for (uint32_t segment = 0; segment < staging->segment_count; segment++) {
        const double time_s = oc_segment_middle_s(staging, segment);
        memcpy(before, after, sizeof before);
        oc_plane_delays_s(planes, plane, time_s, middle);
        oc_plane_delays_s(planes, plane, time_s + length_s / 2, after);
        for (int shape = 0; shape < 2; shape++) {
            const double bend_s = before[shape] - 2 * middle[shape] + after[shape];
            shapes[segment].delay_s[shape] = (float)(middle[shape] + bend_s / 6);
            shapes[segment].speed_over_c[shape] =
                (float)((after[shape] - before[shape]) / length_s);
            shapes[segment].curvature_per_s[shape] = (float)(4 * bend_s / (length_s * length_s));
        }
    }
}

oc_status oc_make_planes(const oc_staging *staging, double spacing_s, oc_planes *planes) {
    *planes = (oc_planes){staging};
    oc_bank_request request = staging->binaries;
    request.observation_s = 2 * middle_s(planes);
    if (!oc_wants_orbits(&request))
        request.least_period_s = INFINITY;   /* a cubic needs no more than the fewest nodes */
    if (oc_wants_orbits(&staging->binaries)) /* --tobs may be shorter than the series */
        OC_TRY(oc_complete_bank_request(&request));
    OC_TRY(oc_phase_space_make(&request, &planes->space));
    OC_NEW(planes->items, OC_MOST_PLANES + 1);
    if (oc_wants_orbits(&staging->binaries))
        OC_TRY(add_orbits(planes, spacing_s));
    if (oc_wants_accelerations(&staging->binaries))
        planes->items[planes->count++] = (oc_plane){OC_TEMPLATE_ACCELERATION};
    OC_NEW(planes->shapes, (size_t)planes->count * staging->segment_count);
    for (size_t plane = 0; plane < planes->count; plane++)
        tabulate_shapes(planes, &planes->items[plane],
                        planes->shapes + plane * staging->segment_count);
    return OC_OK;
}

void oc_planes_free(oc_planes *planes) {
    free(planes->items);
    free(planes->shapes);
    planes->items = NULL;
    planes->shapes = NULL;
}
