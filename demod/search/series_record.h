/* What a search learns of its series apart from the peaks, which the user should hear of. */
#ifndef OC_SERIES_RECORD_H
#define OC_SERIES_RECORD_H

#include "demod/search/task.h"

enum { OC_RECORDED_BANDS = 3 }; /* as many as a message names */

/* Start with zeros, and free `slow_samples` with free(). */
struct oc_series_record {
    /* The faults that were removed, or that are left in by a method that does not clean. */
    oc_cleaning_summary faults;
    uint32_t filtered_count;
    oc_zap_band filtered[OC_RECORDED_BANDS]; /* the first of them */

    /* The whitened series, averaged down until it just holds the harmonics of pulsars that are too
     * slow for the search. Its noise has a mean power of 1 at a padding of 1. */
    float *slow_samples;
    uint32_t slow_count;
    double slow_sample_us;
    double event_count; /* see oc_count_events() */
};

/* For a method that cleans. */
void oc_record_faults(oc_series_record *record, oc_cleaning_summary faults,
                      const oc_zaplist *filtered);
oc_status oc_record_slow_series(const oc_task *task, const float *whitened);
/* The same in two steps, from the sums of each whole run of so many whitened samples. */
uint32_t oc_slow_run_samples(const oc_sizes *sizes);
oc_status oc_record_slow_sums(const oc_task *task, const float *sums, double event_count);

/* Fills in the task's record where loading the task has not: for a method that does not clean, and
 * for a task without a frequency to search, which is never loaded. */
oc_status oc_complete_record(const oc_task *task);

#endif
