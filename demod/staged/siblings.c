#include "demod/staged/siblings.h"

void oc_visit_children(const oc_follower *follower, const oc_staged_signal *parent,
                       oc_child_choice choice, oc_child_visitor *visit, void *context) {
    const oc_plane_vectors *ranges = follower->ranges[parent->half];
    const oc_track_parent track = oc_track_parent_of(follower, parent, choice.parent_step);
    double vector[OC_MAX_NODES];
    oc_delay_vector(&follower->planes, track.motion, track.start_s, track.range, vector);
    oc_branch(&(oc_branching){&follower->planes, &ranges[choice.parent_step], &ranges[choice.step],
                              vector, choice.reach_s, choice.radius_s, visit, context,
                              choice.is_anchored});
}

void oc_start_siblings(oc_siblings *siblings, oc_child_choice choice) {
    const oc_follower *follower = siblings->follower;
    const oc_track_parent track =
        oc_track_parent_of(follower, siblings->parent, choice.parent_step);
    siblings->range = follower->ranges[siblings->parent->half][choice.step].range;
    siblings->plane = UINT32_MAX;
    siblings->start_s = track.start_s;
    siblings->noise_power = oc_noise_power_in(follower->spectra, siblings->range);
    siblings->observed_hz = oc_start_track_frame(&follower->planes, follower->spectra, track,
                                                 siblings->range, siblings->frame);
}

void oc_try_child(void *context, uint32_t plane, const double weights[2]) {
    oc_siblings *siblings = context;
    if (plane != siblings->plane)
        oc_set_track_shapes(&siblings->follower->planes, plane, siblings->start_s, siblings->range,
                            siblings->frame);
    siblings->plane = plane;
    oc_block_sums blocks;
    siblings->follower->kernels->sum_blocks(siblings->frame,
                                            (float[]){(float)weights[0], (float)weights[1]},
                                            1U << siblings->level, &blocks);
    siblings->assess(siblings, weights, &blocks,
                     siblings->observed_hz * (1.0 + blocks.spin_excess));
}

void oc_try_children(oc_siblings *siblings, oc_child_choice choice) {
    oc_start_siblings(siblings, choice);
    oc_visit_children(siblings->follower, siblings->parent, choice, oc_try_child, siblings);
}

int oc_best_offset(const oc_siblings *siblings, const oc_block_sums *blocks, float *power) {
    const uint32_t harmonics = 1U << siblings->level;
    float powers[OC_FREQUENCY_OFFSETS];
    siblings->follower->kernels->sum_powers(blocks, siblings->follower->rotations + harmonics,
                                            harmonics, powers);
    int best = 0;
    *power = powers[0];
    for (int offset = 1; offset < OC_FREQUENCY_OFFSETS; offset++) {
        best = powers[offset] > *power ? offset : best;
        *power = powers[offset] > *power ? powers[offset] : *power;
    }
    return best;
}

oc_staged_signal oc_child_of(const oc_siblings *siblings, const double weights[2], double spin_hz,
                             double power) {
    const oc_planes *planes = &siblings->follower->planes;
    return (oc_staged_signal){
        oc_plane_template(planes, &planes->items[siblings->plane], weights, siblings->start_s),
        spin_hz, siblings->parent->half, siblings->level, (float)(power / siblings->noise_power)};
}
