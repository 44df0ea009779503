#include "demod/banks/atlas.h"

#include "wrappers/memory.h"

#include <stdlib.h>

/* A chart holds the templates of this many charts on each side. Those further off have gained a
 * whole turn in the observation, and are no nearer than the stillest template is. */
enum { NEARBY_CHARTS = 2, BASIS_LENGTH = OC_KEY_LENGTH - 1 };
static const double chart_width_rad = M_PI / 2;

static double chart_of(const oc_atlas *atlas, double period_s) {
    return floor(oc_sweep_rad(atlas->space, period_s) / chart_width_rad);
}

/* The unit tracks at Chebyshev's points of the chart, made orthonormal. */
static void make_basis(const oc_track_space *space, uint32_t place, oc_chart *chart) {
    for (int row = 0; row < BASIS_LENGTH; row += 2) {
        const double position = (1 - cos(M_PI * (row + 1) / BASIS_LENGTH)) / 2;
        oc_unit_tracks(space, (place + position) * chart_width_rad, chart->basis[row],
                       chart->basis[row + 1]);
    }
    for (int row = 0; row < BASIS_LENGTH; row++) {
        double *track = chart->basis[row];
        for (int pass = 0; pass < 2; pass++) /* they start nearly parallel */
            for (int earlier = 0; earlier < row; earlier++)
                oc_track_reject(space, track, chart->basis[earlier]);
        const double norm = sqrt(oc_track_dot(space, track, track));
        for (uint32_t node = 0; node < space->node_count; node++)
            track[node] /= norm;
    }
}

oc_status oc_atlas_open(const oc_track_space *space, oc_atlas *atlas) {
    *atlas = (oc_atlas){.space = space};
    const uint32_t chart_count = (uint32_t)chart_of(atlas, space->request.least_period_s) + 1;
    OC_NEW(atlas->charts, chart_count);
    for (; atlas->chart_count < chart_count; atlas->chart_count++)
        make_basis(space, atlas->chart_count, &atlas->charts[atlas->chart_count]);
    return OC_OK;
}

void oc_atlas_close(oc_atlas *atlas) {
    for (uint32_t place = 0; place < atlas->chart_count; place++)
        free(atlas->charts[place].tree.points);
    free(atlas->charts);
}

/* The last number is the length of what the basis misses. */
static void make_key(const oc_track_space *space, const oc_chart *chart, const double *track,
                     double *key) {
    double missed2 = oc_track_dot(space, track, track);
    for (int row = 0; row < BASIS_LENGTH; row++) {
        key[row] = oc_track_dot(space, track, chart->basis[row]);
        missed2 -= key[row] * key[row];
    }
    key[BASIS_LENGTH] = sqrt(fmax(0, missed2));
}

static uint32_t stillest_template(const oc_bank *bank) {
    uint32_t stillest = 0;
    for (uint32_t id = 1; id < bank->count; id++)
        if (fabs(bank->orbits[id].radius_lt_s) < fabs(bank->orbits[stillest].radius_lt_s))
            stillest = id;
    return stillest;
}

/* Counts each chart's templates, and where there is room for them enters them too. */
static void enter_templates(oc_atlas *atlas, const oc_bank *bank, bool has_room) {
    const uint32_t stillest = stillest_template(bank);
    for (uint32_t id = 0; id < bank->count; id++) {
        const double home = chart_of(atlas, bank->orbits[id].period_s);
        double track[OC_MAX_NODES];
        if (has_room)
            oc_orbit_track(atlas->space, &bank->orbits[id], track);
        for (uint32_t place = 0; place < atlas->chart_count; place++) {
            if (id != stillest && fabs(place - home) > NEARBY_CHARTS)
                continue;
            oc_chart *chart = &atlas->charts[place];
            if (has_room) {
                chart->tree.points[chart->tree.count].id = id;
                make_key(atlas->space, chart, track, chart->tree.points[chart->tree.count].key);
            }
            chart->tree.count++;
        }
    }
}

oc_status oc_atlas_fill(oc_atlas *atlas, const oc_bank *bank) {
    const oc_chart *end = atlas->charts + atlas->chart_count;
    for (oc_chart *chart = atlas->charts; chart < end; chart++) {
        free(chart->tree.points);
        chart->tree = (oc_kd_tree){0};
    }
    enter_templates(atlas, bank, false);
    for (oc_chart *chart = atlas->charts; chart < end; chart++) {
        OC_NEW(chart->tree.points, chart->tree.count);
        chart->tree.count = 0;
    }
    enter_templates(atlas, bank, true);
    for (oc_chart *chart = atlas->charts; chart < end; chart++)
        oc_kd_sort(&chart->tree);
    return OC_OK;
}

void oc_atlas_find(const oc_atlas *atlas, const oc_orbit *orbit, const double *track,
                   oc_nearest *nearest) {
    const oc_chart *chart =
        &atlas->charts[(uint32_t)fmin(atlas->chart_count - 1, chart_of(atlas, orbit->period_s))];
    double key[OC_KEY_LENGTH];
    make_key(atlas->space, chart, track, key);
    oc_kd_find(&chart->tree, key, nearest);
}
