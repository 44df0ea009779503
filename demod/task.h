/* One workunit as a back end receives it. */
#ifndef OC_TASK_H
#define OC_TASK_H

#include "demod/inputs/observation.h"
#include "demod/inputs/zaplist.h"
#include "demod/sizes.h"

typedef struct {
    oc_settings settings;
    oc_sizes sizes;
    oc_zaplist zaplist;
    /* From oc_allocate_pages(). Loading may overwrite it, and it must outlive the search. */
    float *series;
    /* The samples that are no padding, in order; none means all. */
    const oc_stretch *stretches;
    uint32_t stretch_count;
    bool is_self_test; /* then loading must not start another */
    /* Called between the steps of loading, if set. Anything but OC_OK ends the loading. */
    oc_status (*poll)(void *context);
    void *poll_context;
} oc_task;

static inline oc_status oc_task_poll(const oc_task *task) {
    return task->poll ? task->poll(task->poll_context) : OC_OK;
}

#endif
