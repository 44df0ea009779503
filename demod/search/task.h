/* One series as a back end receives it. */
#ifndef OC_TASK_H
#define OC_TASK_H

#include "demod/cleaning/cleaning.h"
#include "demod/cleaning/zapping.h"
#include "wrappers/device.h"

typedef struct oc_series_record oc_series_record;
typedef struct oc_test_workunit oc_test_workunit;

typedef struct oc_task {
    oc_settings settings;
    oc_sizes sizes;
    oc_zaplist zaplist;
    const float *series;   /* an engine needs it only while it loads the task */
    const float *prepared; /* NULL, or what oc_prepare_series() has already made of it */
    /* The samples that are no padding, in order; none means all. */
    const oc_stretch *stretches;
    uint32_t stretch_count;
    bool is_self_test;                     /* then planning must not start another */
    const oc_test_workunit *test_workunit; /* NULL, or one that is ready for that test */
    oc_poller poller;                      /* called between the steps of loading */
    oc_series_record *record; /* NULL, or where preparing the series notes what it found */
    /* A GPU may then clean and whiten by itself, which can change a power's last digits. The method
     * must be one that cleans. */
    bool is_prepared_on_gpus;
    oc_device_samples on_device; /* if that is so, these may stand in for `series` */
} oc_task;

bool oc_task_is_cleaned(const oc_task *task);

static inline oc_raw_series oc_raw_series_of(const oc_task *task) {
    return (oc_raw_series){task->series, task->sizes.sample_count, task->sizes.sample_us,
                           task->stretches, task->stretch_count};
}

/* Writes the series that is searched: the task's, whitened if its settings ask for that. */
oc_status oc_prepare_series(const oc_task *task, unsigned thread_count, float *prepared);

/* The same, less the bulk of its mean if whitening has not removed that. Each template's own mean
 * is then small enough to keep in single precision. */
oc_status oc_prepare_centred_series(const oc_task *task, unsigned thread_count, float *prepared);

#endif
