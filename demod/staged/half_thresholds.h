/* How high the threshold for the halves can be, for a given share of faint pulsars lost. */
#ifndef OC_HALF_THRESHOLDS_H
#define OC_HALF_THRESHOLDS_H

#include "demod/harmonics.h"
#include "wrappers/status.h"

/* Takes pulsars whose sums over the whole series are just above `goal_significance`, and gives the
 * sums that all but the share `loss` of them exceed in at least one half, when that is searched
 * with a bank of this mismatch. The same arguments give the same thresholds. */
oc_status oc_half_thresholds(double goal_significance, double mismatch, double loss,
                             oc_thresholds *thresholds);

#endif
