/* Finds the motion and the number of harmonics that show a finalist best. */
#ifndef OC_REFINEMENT_H
#define OC_REFINEMENT_H

#include "demod/staged/follower.h"

enum { OC_MOST_FITS = 24 };

/* A signal that is this far above the goal is beyond doubt, however many motions were tried. */
static const double oc_clear_margin = 6;

/* The best motions for one number of harmonics, best first. Their sums are of the bins that the
 * search of the whole series will add, so there are none where it adds nothing. */
typedef struct {
    oc_staged_signal items[OC_MOST_FITS];
    uint32_t count;
} oc_fits;

oc_fits oc_refine_signal(const oc_follower *follower, const oc_staged_signal *finalist,
                         oc_track_frame *frame);

/* That of the best fit, or minus infinity. */
double oc_fits_significance(const oc_fits *fits);

#endif
