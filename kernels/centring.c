#include "kernels/centring.h"

double oc_sum_series(const float *series, uint32_t count) {
    double sum = 0;
    for (uint32_t n = 0; n < count; n++)
        sum += series[n];
    return sum;
}

void oc_centre_series(const oc_task *task) {
    if (task->settings.whiten)
        return;
    const uint32_t count = task->sizes.sample_count;
    const double mean = oc_sum_series(task->series, count) / count;
    for (uint32_t n = 0; n < count; n++)
        task->series[n] = (float)(task->series[n] - mean);
}
