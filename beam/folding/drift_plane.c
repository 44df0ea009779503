#include "beam/folding/drift_plane.h"

#include "beam/folding/turned_sum.h"

#include <math.h>
#include <stdlib.h>

/* Each slice is turned by the phase that the offsets add at its middle. An acceleration away from
 * us lowers the frequency, by f a t / c. */
static double power_at(const oc_fold *fold, const oc_solution *solution, double span_s,
                       double offset_hz, double offset_m_s2) {
    const double drift_hz_s = -solution->spin.frequency_hz * offset_m_s2 / oc_light_speed_m_s;
    oc_turned_sum sum = {solution->harmonics};
    for (const oc_slice *slice = fold->slices; slice < fold->slices + fold->slice_count; slice++) {
        const double time_s = slice->middle_s - span_s / 2;
        oc_add_turned(&sum, slice->amplitudes, -time_s * (offset_hz + drift_hz_s * time_s / 2));
    }
    return oc_turned_power(&sum);
}

oc_status oc_scan_drift(const oc_observation *series, const oc_solution *solution,
                        oc_drift_plane *plane) {
    oc_fold fold;
    OC_TRY(oc_fold_new(series, &solution->spin, &fold));
    oc_fold_series(series, &solution->spin, &fold);
    /* At the edges the pulse drifts by a few of its widths during the observation. */
    const double span_s = oc_span_s(series), turns = fmin(2.5, 8.0 / solution->harmonics);
    plane->reach_hz = turns / span_s;
    plane->reach_m_s2 =
        8 * turns / (span_s * span_s) * oc_light_speed_m_s / solution->spin.frequency_hz;
    for (int row = 0; row < OC_PLANE_STEPS; row++)
        for (int column = 0; column < OC_PLANE_STEPS; column++) {
            const double power =
                power_at(&fold, solution, span_s,
                         plane->reach_hz * ((2.0 * column + 1) / OC_PLANE_STEPS - 1),
                         plane->reach_m_s2 * ((2.0 * row + 1) / OC_PLANE_STEPS - 1));
            plane->signal_to_noise[row][column] = sqrt(2 * fmax(0, power - solution->harmonics));
        }
    free(fold.slices);
    return OC_OK;
}
