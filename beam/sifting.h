/* Makes one signal of the rows that it leaves in many DM trials. docs/design/beam.md gives the
 * rules. */
#ifndef OC_BEAM_SIFTING_H
#define OC_BEAM_SIFTING_H

#include "demod/candidates/candidates.h"

/* One row of one trial. */
typedef struct {
    double observed_hz;  /* the mean at the telescope, which no choice of template changes */
    double wander;       /* the share by which its template lets the frequency stray from that */
    double significance; /* as a single test */
    uint32_t harmonics;
    uint32_t trial;  /* its index among the beam's trials */
    uint32_t signal; /* sifting sets this to the index of the signal that it belongs to */
} oc_detection;

/* `span_s` is the length of the series that the row comes from. */
oc_detection oc_detection_of(const oc_candidate *row, double span_s, uint32_t trial);

typedef struct {
    const double *dms; /* of each trial, in any order */
    uint32_t trial_count;
    double span_s;
    double sweep_s_per_dm; /* across the band, or 0 if the band is not known */
    double tolerance_bins; /* between the frequencies of one signal; a bin is 1 / span_s */
    /* A trial lists a signal's harmonics as rows of their own, each at its fundamental's bin. */
    bool has_unsifted_rows;
} oc_trial_layout;

static const double oc_default_tolerance_bins = 1.1;

typedef enum {
    OC_DISPERSED,   /* it is clearly weaker at DM 0, or no trial is near DM 0 */
    OC_UNCLEAR_DM,  /* it is about as strong at DM 0, but the trials cannot place it there */
    OC_UNDISPERSED, /* it is best at DM 0, as interference is */
} oc_dispersion;

typedef struct {
    uint32_t best;        /* the index of its most significant detection */
    uint32_t trial_count; /* in which it was detected */
    double least_dm, most_dm;
    oc_dispersion dispersion;
} oc_signal;

/* Best first. Release `items` with free(), in any case. */
typedef struct {
    oc_signal *items;
    uint32_t count;
} oc_signals;

/* Of equally significant detections, the earlier is the better. */
oc_status oc_sift_across_trials(const oc_trial_layout *layout, oc_detection *detections,
                                uint32_t count, oc_signals *signals);

#endif
