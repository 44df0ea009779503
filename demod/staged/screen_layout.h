/* What the host and the GPU's screen of children must agree on. It compiles as C, CUDA and OpenCL.
 */
#ifndef OC_SCREEN_LAYOUT_H
#define OC_SCREEN_LAYOUT_H

#include "demod/portable.h"

/* A range of segments is added up in equal blocks. Turning the blocks against each other then
 * tries several offsets of the frequency at little cost. */
#define OC_BLOCKS 8
#define OC_FREQUENCY_OFFSETS 8

#define OC_CHILD_SCREEN_THREADS 64

/* For one harmonic, the factor on each block that each offset of the frequency needs. */
typedef struct {
    float re[OC_BLOCKS][OC_FREQUENCY_OFFSETS], im[OC_BLOCKS][OC_FREQUENCY_OFFSETS];
} oc_block_rotations;

/* A plane's two shapes in one segment: their mean delays, and the first two derivatives of those.
 */
typedef struct {
    float delay_s[2], speed_over_c[2], curvature_per_s[2];
} oc_segment_shapes;

/* What all the survivors of one half share in their first step. */
typedef struct {
    uint32_t segment_count, bin_count;                             /* of the short spectra */
    uint32_t parent_first, parent_count, child_first, child_count; /* the two ranges of segments */
    float first_time_s; /* of the children's first segment, by the half's clock */
    float segment_s, bins_per_hz;
} oc_screened_step;

typedef struct {
    float observed_hz;
    /* The phase of that frequency in the children's first segment, and what it gains in each. The
     * unit is 2^-32 turns. */
    uint32_t first_phase, phase_step;
    uint32_t harmonics;
    /* Parents share their children, but each has its own powers for them. Those of the next parent
     * follow. */
    uint32_t first_child, first_power;
} oc_screened_parent;

typedef struct {
    uint32_t plane;
    float weights[2];
    float start_delay_s; /* when the half's clock starts */
} oc_screened_child;

/* A phase in turns, in the unit above. */
#ifndef OC_KERNEL
OC_INLINE uint32_t oc_fixed_phase(double turns) {
    return (uint32_t)(int64_t)((turns - (double)(int64_t)turns) * 0x1p32);
}
#endif

#endif
