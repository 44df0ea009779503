/* Tasks of synthetic data. */
#ifndef OC_TEST_TASKS_H
#define OC_TEST_TASKS_H

#include "demod/backend.h"
#include "demod/synthesis.h"

/* White noise. */
oc_recipe noise_recipe(uint32_t sample_count);

/* The series is all zeros. A GPU loads it without a self-test, which has tests of its own. */
oc_task blank_task(oc_settings settings, uint32_t sample_count, double sample_us);
oc_task synthetic_task(oc_settings settings, const oc_recipe *recipe);
void free_task(oc_task *task);

#endif
