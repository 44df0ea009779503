/* The host for a run from the command line: a progress bar and a summary in a terminal, silence in
 * a pipe, and checkpoints by the clock and on Ctrl-C. */
#ifndef OC_STANDALONE_H
#define OC_STANDALONE_H

#include "app/search/forecast.h"
#include "demod/job/job.h"
#include "demod/trials/trials.h"

typedef struct {
    oc_host host;
    const oc_job *job;
    double checkpoint_interval_seconds, checkpoint_at_seconds;
    bool shows_bar, bar_is_open;
    double drawn_at_seconds;
    /* The rate is measured from the last poll before the first batch. */
    double timed_from_seconds, timed_from_fraction;
    oc_forecast forecast;
    /* Inputs of one length and sample time share their trials. */
    oc_sizes counted_sizes;
    oc_trials trials;
} oc_standalone_host;

oc_standalone_host oc_standalone_host_start(const oc_job *job, double checkpoint_interval_seconds);
void oc_standalone_host_finish(oc_standalone_host *self);

#endif
