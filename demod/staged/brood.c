#include "demod/staged/brood.h"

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

void oc_start_brood(oc_brood *brood, oc_child_choice choice) {
    const oc_follower *follower = brood->follower;
    const oc_track_parent track = oc_track_parent_of(follower, brood->parent, choice.parent_step);
    brood->range = follower->ranges[brood->parent->half][choice.step].range;
    brood->plane = UINT32_MAX;
    brood->start_s = track.start_s;
    brood->noise_power = oc_noise_power_in(follower->spectra, brood->range);
    brood->observed_hz = oc_start_track_frame(&follower->planes, follower->spectra, track,
                                              brood->range, brood->frame);
}

void oc_try_child(void *context, uint32_t plane, const double weights[2]) {
    oc_brood *brood = context;
    if (plane != brood->plane)
        oc_set_track_shapes(&brood->follower->planes, plane, brood->start_s, brood->range,
                            brood->frame);
    brood->plane = plane;
    oc_block_sums blocks;
    brood->follower->kernels->sum_blocks(
        brood->frame, (float[]){(float)weights[0], (float)weights[1]}, 1U << brood->level, &blocks);
    brood->assess(brood, weights, &blocks, brood->observed_hz * (1.0 + blocks.spin_excess));
}

void oc_try_children(oc_brood *brood, oc_child_choice choice) {
    oc_start_brood(brood, choice);
    oc_visit_children(brood->follower, brood->parent, choice, oc_try_child, brood);
}

int oc_best_offset(const oc_brood *brood, const oc_block_sums *blocks, float *power) {
    const uint32_t harmonics = 1U << brood->level;
    float powers[OC_FREQUENCY_OFFSETS];
    brood->follower->kernels->sum_powers(blocks, brood->follower->rotations + harmonics, harmonics,
                                         powers);
    int best = 0;
    *power = powers[0];
    for (int offset = 1; offset < OC_FREQUENCY_OFFSETS; offset++) {
        best = powers[offset] > *power ? offset : best;
        *power = powers[offset] > *power ? powers[offset] : *power;
    }
    return best;
}

oc_staged_signal oc_child_of(const oc_brood *brood, const double weights[2], double spin_hz,
                             double power) {
    const oc_planes *planes = &brood->follower->planes;
    return (oc_staged_signal){
        oc_plane_template(planes, &planes->items[brood->plane], weights, brood->start_s), spin_hz,
        brood->parent->half, brood->level, (float)(power / brood->noise_power)};
}
