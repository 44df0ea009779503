/* The children of a half's motion must cover, over the whole series, the orbit that it came from.
 */
#include "demod/staged/branching.h"
#include "tests/staged/layout.h"

enum { ORBITS = 300 };

static const double radius_s = 1e-3;

typedef struct {
    const oc_planes *planes;
    oc_segment_range whole;
    double truth[OC_MAX_NODES];
    double nearest_s;
    uint32_t child_count;
} outcome;

static void measure_child(void *context, uint32_t plane, const double weights[2]) {
    outcome *self = context;
    const oc_planes *planes = self->planes;
    const oc_template child = oc_plane_template(planes, &planes->items[plane], weights, 0);
    double gap[OC_MAX_NODES];
    oc_delay_vector(planes, &child, 0, self->whole, gap);
    for (uint32_t node = 0; node < planes->space.node_count; node++)
        gap[node] -= self->truth[node];
    self->nearest_s = fmin(self->nearest_s, sqrt(oc_vector_dot(&planes->space, gap, gap)));
    self->child_count++;
}

static void check_coverage(bool is_anchored) {
    const oc_staging staging = small_staging();
    const uint32_t all = staging.segment_count;
    oc_planes planes;
    oc_plane_vectors half, whole;
    require_ok(oc_make_planes(&staging, radius_s / 3, &planes));
    require_ok(oc_make_plane_vectors(&planes, (oc_segment_range){all / 2, all / 2}, &half));
    require_ok(oc_make_plane_vectors(&planes, (oc_segment_range){0, all}, &whole));
    uint32_t covered_count = 0, child_count = 0;
    for (int draw = 0; draw < ORBITS; draw++) {
        const double period_s = 1 / random_between(1.0 / 2400, 1.0 / 600);
        const double radius_lt_s =
            random_between(0, oc_most_radius_lt_s(&staging.binaries, period_s));
        const oc_template orbit =
            oc_orbit_template((oc_orbit){period_s, radius_lt_s, random_between(0, 2 * M_PI)});
        outcome found = {&planes, whole.range, .nearest_s = INFINITY};
        double parent[OC_MAX_NODES];
        oc_delay_vector(&planes, &orbit, 0, whole.range, found.truth);
        oc_delay_vector(&planes, &orbit, 0, half.range, parent);
        oc_branch(&(oc_branching){&planes, &half, &whole, parent, radius_s, radius_s, measure_child,
                                  &found, is_anchored});
        require(found.nearest_s < 2 * radius_s, "the nearest child is %g s off", found.nearest_s);
        covered_count += found.nearest_s < radius_s;
        child_count += found.child_count;
    }
    assert_in_range(covered_count, 0.9 * ORBITS, ORBITS);
    assert_true(child_count < ORBITS * staging.exhaustive_template_count / 20);
    oc_plane_vectors_free(&half);
    oc_plane_vectors_free(&whole);
    oc_planes_free(&planes);
}

TEST(a_few_children_cover_the_true_orbit_as_a_bank_would) {
    check_coverage(false);
}

TEST(so_do_those_of_an_anchored_lattice) {
    check_coverage(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_children_cover_the_true_orbit_as_a_bank_would),
        cmocka_unit_test(so_do_those_of_an_anchored_lattice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
