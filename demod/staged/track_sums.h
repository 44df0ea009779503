/* The inner loops of the follow-up, which add the short spectra along the track that one child's
 * frequency and phase take through them. This folder has the plain form, and kernels/staged/ the
 * tuned ones. */
#ifndef OC_TRACK_SUMS_H
#define OC_TRACK_SUMS_H

#include "demod/staged/screen_layout.h"
#include "demod/staged/short_spectra.h"

/* What the children of one parent in one plane share. The arrays hold the first segment of every
 * block, then the second of every block, and so on, so that each block is one lane of a vector. */
typedef struct {
    const oc_short_spectra *spectra;
    uint32_t segment_count;
    /* Each child gets the spin for which the mean of its observed frequency, over the parent's
     * segments, is the parent's. */
    float observed_hz;
    uint32_t first_bins[OC_MOST_SEGMENTS];       /* of the segment's spectrum, in `amplitudes` */
    float time_s[OC_MOST_SEGMENTS];              /* since the children's clock started */
    float steady_turns[OC_MOST_SEGMENTS];        /* the fraction of `observed_hz * time_s` */
    float slope_weights_per_s[OC_MOST_SEGMENTS]; /* fit a line over the parent's segments */
    /* The plane's two shapes. Their delays are 0 when the clock starts. */
    float delay_s[2][OC_MOST_SEGMENTS], speed_over_c[2][OC_MOST_SEGMENTS],
        curvature_per_s[2][OC_MOST_SEGMENTS];
} oc_track_frame;

typedef struct {
    float spin_excess; /* the child's spin over `observed_hz`, less 1 */
    struct {
        float re[OC_BLOCKS], im[OC_BLOCKS];
    } harmonics[OC_MOST_HARMONICS];
} oc_block_sums;

typedef struct {
    const char *name;
    void (*sum_blocks)(const oc_track_frame *frame, const float weights[2], uint32_t harmonics,
                       oc_block_sums *sums);
    /* For each offset, adds the powers of the harmonics. `rotations` has one item for each. */
    void (*sum_powers)(const oc_block_sums *sums, const oc_block_rotations *rotations,
                       uint32_t harmonics, float powers[OC_FREQUENCY_OFFSETS]);
} oc_track_kernels;

extern const oc_track_kernels oc_plain_track_kernels;

#endif
