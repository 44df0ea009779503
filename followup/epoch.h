/* Dates as text. One double holds an MJD only to a microsecond, so day and fraction stay apart. */
#ifndef OC_EPOCH_H
#define OC_EPOCH_H

#include "demod/inputs/observation.h"

typedef struct {
    char text[48];
} oc_mjd;

/* "barycentric", "topocentric", or "unknown" for a workunit, which does not say. */
const char *oc_frame_name(const oc_observation *series);

/* The date `offset_s` after the first sample. */
oc_mjd oc_mjd_after_start(const oc_observation *series, double offset_s);

#endif
