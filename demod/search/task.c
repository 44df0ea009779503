#include "demod/search/task.h"

#include "demod/cleaning/centring.h"
#include "demod/method.h"

bool oc_task_is_cleaned(const oc_task *task) {
    return task->settings.method->cleans && !task->settings.skips_cleaning;
}

oc_status oc_prepare_series(const oc_task *task, unsigned thread_count, float *prepared) {
    if (task->settings.whiten && !task->prepared)
        return task->settings.method->whiten(task, thread_count, prepared);
    memcpy(prepared, task->prepared ? task->prepared : task->series,
           task->sizes.sample_count * sizeof *prepared);
    return OC_OK;
}

oc_status oc_prepare_centred_series(const oc_task *task, unsigned thread_count, float *prepared) {
    OC_TRY(oc_prepare_series(task, thread_count, prepared));
    if (!task->settings.whiten)
        oc_subtract_mean(prepared, task->sizes.sample_count);
    return OC_OK;
}
