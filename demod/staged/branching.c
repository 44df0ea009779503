#include "demod/staged/branching.h"

#include "wrappers/os/memory.h"

#include <stdlib.h>

enum { REMEMBERED_PLANES = 64 };

/* With this covering radius in a plane, the children are as dense as a bank's templates. */
static const double in_plane_radius_share = 0.92;
/* A child may lie this many radii beyond the limits, to cover the motions just within them. */
static const double margin_in_radii = 0.5;

oc_status oc_make_plane_vectors(const oc_planes *planes, oc_segment_range range,
                                oc_plane_vectors *vectors) {
    const size_t length = 2 * (size_t)planes->space.node_count;
    *vectors = (oc_plane_vectors){range};
    OC_NEW(vectors->vectors, planes->count * length);
    OC_NEW(vectors->metrics, planes->count);
    for (size_t plane = 0; plane < planes->count; plane++) {
        oc_shape_vectors(planes, &planes->items[plane], range, vectors->vectors + plane * length);
        vectors->metrics[plane] = oc_plane_metric(planes, vectors->vectors + plane * length);
    }
    return OC_OK;
}

void oc_plane_vectors_free(oc_plane_vectors *vectors) {
    free(vectors->vectors);
    free(vectors->metrics);
    *vectors = (oc_plane_vectors){0};
}

static const double *vectors_of(const oc_branching *branching, const oc_plane_vectors *vectors,
                                uint32_t plane) {
    return vectors->vectors + 2 * (size_t)plane * branching->planes->space.node_count;
}

/* An ellipse in a plane, which holds the points that are within both the reach and the limits. */
typedef struct {
    uint32_t plane;
    double overlaps[2]; /* of the parent's vector with the shapes' */
    double centre[2];
    oc_form form;
    double edge;          /* the value of the form there */
    double corners[4][2]; /* of a box around it */
} region;

static bool find_region(const oc_branching *branching, double parent_norm, uint32_t plane,
                        region *found) {
    const oc_phase_space *space = &branching->planes->space;
    const double *shapes = vectors_of(branching, branching->of_parent, plane);
    double x = 0, y = 0;
    for (uint32_t node = 0; node < space->node_count; node++) {
        x += branching->parent_vector[node] * shapes[node];
        y += branching->parent_vector[node] * shapes[space->node_count + node];
    }
    const oc_form form = oc_widened_form(branching->of_parent->metrics[plane], branching->reach_s),
                  inverse = oc_inverse_form(form);
    const double corner2 = branching->planes->items[plane].kind == OC_TEMPLATE_ORBIT ? 1 : 2;
    *found = (region){plane,
                      {x, y},
                      {inverse.xx * x + inverse.xy * y, inverse.xy * x + inverse.yy * y},
                      form,
                      branching->reach_s * branching->reach_s * (1 + oc_limit_weight * corner2) -
                          (parent_norm - oc_form_at(inverse, x, y))};
    if (!(found->edge > 0))
        return false;
    /* The box follows the rows of constant second weight, so it is slanted as the ellipse is. */
    const double width = sqrt(found->edge / form.xx), height = sqrt(found->edge * inverse.yy);
    for (int corner = 0; corner < 4; corner++) {
        const double up = corner & 2 ? height : -height;
        found->corners[corner][0] =
            found->centre[0] + (corner & 1 ? width : -width) - up * form.xy / form.xx;
        found->corners[corner][1] = found->centre[1] + up;
    }
    return true;
}

/* Whether the whole region is so close to another plane that the children there stand for it. */
static bool is_near_plane(const oc_branching *branching, const region *area, uint32_t other) {
    const oc_planes *planes = branching->planes;
    const oc_form *metrics = branching->of_children->metrics;
    const double *own_vectors = vectors_of(branching, branching->of_children, area->plane),
                 *other_vectors = vectors_of(branching, branching->of_children, other);
    const double spacing_s = oc_plane_spacing_in_radii * branching->radius_s;
    /* The limits of circles lie within those of the planes before them, but not those of ellipses.
     */
    if (oc_wants_ellipses(&planes->staging->binaries))
        return oc_plane_covers(planes, own_vectors, metrics[area->plane], other_vectors,
                               metrics[other], area->corners, spacing_s);
    const oc_form distance2 = oc_distance_between_planes(planes, own_vectors, metrics[area->plane],
                                                         other_vectors, metrics[other]);
    for (int corner = 0; corner < 4; corner++) {
        const double x = area->corners[corner][0], y = area->corners[corner][1];
        if (oc_form_at(distance2, x, y) > spacing_s * spacing_s * fmax(1, x * x + y * y))
            return false;
    }
    return true;
}

static bool is_child(const oc_branching *branching, double parent_norm, const region *area,
                     const double limits[2], const double weights[2]) {
    const double x = weights[0] / limits[0], y = weights[1] / limits[1];
    const bool is_round = branching->planes->items[area->plane].kind == OC_TEMPLATE_ORBIT;
    if (is_round ? x * x + y * y > 1 : fabs(x) > 1 || fabs(y) > 1)
        return false;
    const double distance2 =
        parent_norm - 2 * (area->overlaps[0] * weights[0] + area->overlaps[1] * weights[1]) +
        oc_form_at(branching->of_parent->metrics[area->plane], weights[0], weights[1]);
    return distance2 <= branching->reach_s * branching->reach_s;
}

/* Lays a hexagonal lattice over the region, in rows of constant second weight. Returns whether
 * any of its points is a child. */
static bool visit_region(const oc_branching *branching, double parent_norm, const region *area) {
    const double radius_s = in_plane_radius_share * branching->radius_s;
    const oc_form metric = oc_widened_form(branching->of_children->metrics[area->plane], radius_s),
                  inverse = oc_inverse_form(metric), form = area->form;
    const double step = sqrt(3 / metric.xx) * radius_s,
                 row_step = 1.5 * sqrt(inverse.yy) * radius_s;
    const double limits[] = {1 + margin_in_radii * radius_s * sqrt(inverse.xx),
                             1 + margin_in_radii * radius_s * sqrt(inverse.yy)};
    const double curvature_across = form.yy - form.xy * form.xy / form.xx;
    const double height = sqrt(area->edge / curvature_across);
    /* The region's centre, as seen from a point of the lattice. */
    const double *centre = branching->is_anchored ? area->centre : (double[2]){0};
    const int last_row = (int)floor((centre[1] + height) / row_step);
    bool has_children = false;
    for (int row = (int)ceil((centre[1] - height) / row_step); row <= last_row; row++) {
        const double y = row * row_step - centre[1], middle = -y * form.xy / form.xx;
        const double half_width = sqrt(fmax(0, area->edge - curvature_across * y * y) / form.xx);
        const double shift =
            (row & 1) * step / 2 - row * row_step * metric.xy / metric.xx - centre[0];
        const int last = (int)floor((middle + half_width - shift) / step);
        for (int column = (int)ceil((middle - half_width - shift) / step); column <= last;
             column++) {
            const double weights[] = {area->centre[0] + shift + column * step, area->centre[1] + y};
            if (is_child(branching, parent_norm, area, limits, weights)) {
                branching->visit(branching->context, area->plane, weights);
                has_children = true;
            }
        }
    }
    return has_children;
}

void oc_branch(const oc_branching *branching) {
    const oc_planes *planes = branching->planes;
    const double parent_norm =
        oc_vector_dot(&planes->space, branching->parent_vector, branching->parent_vector);
    uint32_t used[REMEMBERED_PLANES], used_count = 0;
    for (uint32_t plane = 0; plane < planes->count; plane++) {
        region area;
        if (!find_region(branching, parent_norm, plane, &area))
            continue;
        /* The latest plane is the likeliest to be near. Orbits cannot stand for accelerations,
         * whose limits are others. */
        bool is_needed = true;
        for (uint32_t age = 1; age <= used_count && age <= REMEMBERED_PLANES && is_needed &&
                               planes->items[plane].kind == OC_TEMPLATE_ORBIT;
             age++)
            is_needed =
                !is_near_plane(branching, &area, used[(used_count - age) % REMEMBERED_PLANES]);
        if (is_needed && visit_region(branching, parent_norm, &area))
            used[used_count++ % REMEMBERED_PLANES] = plane;
    }
}
