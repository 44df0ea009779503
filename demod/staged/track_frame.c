#include "demod/staged/track_frame.h"

static uint32_t segment_at(oc_segment_range range, uint32_t index) {
    return range.first + index % OC_BLOCKS * (range.count / OC_BLOCKS) + index / OC_BLOCKS;
}

/* The slope of the best line through values of the range's segments is their sum with these. */
static double slope_weight_per_s(const oc_staging *staging, oc_segment_range range,
                                 uint32_t segment) {
    const double count = range.count;
    if (segment < range.first || segment >= range.first + range.count)
        return 0;
    return 12 * (segment - range.first - (count - 1) / 2) /
           (count * (count * count - 1) * oc_segment_s(staging));
}

/* That is the spin times the slope of the best line through the times of emission. */
double oc_mean_observed_hz(const oc_planes *planes, oc_track_parent parent) {
    const oc_phase_space *space = &planes->space;
    const double first_delay_s = oc_delay_s(parent.motion, 0);
    double moment_s = 0;
    for (uint32_t node = 0; node < space->node_count; node++) {
        /* The lag is the delay at the time of emission, which one secant step finds well enough. */
        const double time_s = oc_node_time_s(planes, parent.range, node) - parent.start_s;
        const double first_s = oc_delay_s(parent.motion, time_s) - first_delay_s;
        const double second_s = oc_delay_s(parent.motion, time_s - first_s) - first_delay_s;
        const double lag_s = first_s == 0 ? 0 : first_s * first_s / (2 * first_s - second_s);
        moment_s +=
            space->root_weights[node] * space->root_weights[node] * space->nodes[node] * lag_s;
    }
    return parent.spin_hz *
           (1 - 6 * moment_s / (parent.range.count * oc_segment_s(planes->staging)));
}

double oc_start_track_frame(const oc_planes *planes, const oc_short_spectra *spectra,
                            oc_track_parent parent, oc_segment_range range, oc_track_frame *frame) {
    const oc_staging *staging = planes->staging;
    const double observed_hz = oc_mean_observed_hz(planes, parent);
    frame->spectra = spectra;
    frame->segment_count = range.count;
    frame->observed_hz = (float)observed_hz;
    for (uint32_t index = 0; index < range.count; index++) {
        const uint32_t segment = segment_at(range, index);
        const double time_s = oc_segment_middle_s(staging, segment) - parent.start_s,
                     turns = observed_hz * time_s;
        frame->first_bins[index] = segment * spectra->bin_count;
        frame->time_s[index] = (float)time_s;
        frame->steady_turns[index] = (float)(turns - (double)(int64_t)turns);
        frame->slope_weights_per_s[index] =
            (float)slope_weight_per_s(staging, parent.range, segment);
    }
    return observed_hz;
}

void oc_set_track_shapes(const oc_planes *planes, uint32_t plane, double start_s,
                         oc_segment_range range, oc_track_frame *frame) {
    const oc_segment_shapes *shapes =
        planes->shapes + (size_t)plane * planes->staging->segment_count;
    double start_delays_s[2];
    oc_plane_delays_s(planes, &planes->items[plane], start_s, start_delays_s);
    for (uint32_t index = 0; index < range.count; index++) {
        const oc_segment_shapes *from = &shapes[segment_at(range, index)];
        for (int shape = 0; shape < 2; shape++) {
            frame->delay_s[shape][index] = from->delay_s[shape] - (float)start_delays_s[shape];
            frame->speed_over_c[shape][index] = from->speed_over_c[shape];
            frame->curvature_per_s[shape][index] = from->curvature_per_s[shape];
        }
    }
}
