/* The self-test: every stage of an engine against the CPU, on a small generated workunit. */
#ifndef OC_SELF_TEST_H
#define OC_SELF_TEST_H

#include "kernels/checks/comparison.h"

/* The workunit's length is one for the two-pass FFT, or one for the library's. */
oc_status oc_self_test(oc_engine *engine, const oc_method *method, bool two_pass, oc_poller poller);

/* Most of a GPU's test is to make its workunit and search that on the CPU, which can be done while
 * the driver starts. The length is one for the two-pass FFT. Free it even after a failure. */
struct oc_test_workunit {
    oc_task task;
    float *series;
    oc_expectation expectation;
};
oc_status oc_test_workunit_make(const oc_method *method, oc_test_workunit *workunit);
void oc_test_workunit_free(oc_test_workunit *workunit);
oc_status oc_self_test_on(oc_engine *engine, const oc_test_workunit *workunit, oc_poller poller);

/* Every method, and both lengths. */
oc_status oc_self_test_all(oc_engine *engine);

#endif
