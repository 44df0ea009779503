/* Compares an engine with one on the CPU. A difference past the tolerance, or any other choice of
 * sample, is OC_ERROR_DEVICE_WRONG with a message that names the stage. */
#ifndef OC_COMPARISON_H
#define OC_COMPARISON_H

#include "demod/search/backend.h"

typedef struct {
    const oc_backend *trusted;
    const oc_task *task;
    const oc_template *templates;
    uint32_t template_count;
} oc_comparison;

/* The largest relative differences. */
typedef struct {
    double series, powers, sums;
} oc_differences;

/* What the CPU has for one template. */
typedef struct {
    oc_inspection stages;
    oc_toplist best_sums;
    float rounding_power; /* by which any sum may be off */
} oc_expected_template;

/* What the CPU has for a comparison, which needs no other engine. */
typedef struct {
    oc_comparison comparison;
    float *series; /* as it is searched */
    oc_expected_template *templates;
} oc_expectation;

/* Free it even after a failure. */
oc_status oc_expectation_make(const oc_comparison *comparison, oc_expectation *expectation);
void oc_expectation_free(oc_expectation *expectation);

/* Every stage. Load the engine again before using it further. */
oc_status oc_compare_with(oc_engine *engine, const oc_expectation *expectation, oc_poller poller,
                          oc_differences *largest);

/* All three in turn. */
oc_status oc_compare_stages(oc_engine *engine, const oc_comparison *comparison,
                            oc_differences *largest);

/* One template's best sums. `task` has the series that `engine` has loaded, and is not whitened. */
oc_status oc_check_against_cpu(oc_engine *engine, const oc_task *task, const oc_template *motion);

#endif
