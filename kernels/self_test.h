/* Checks of an engine against the CPU. A difference is OC_ERROR_DEVICE_WRONG, with a message that
 * names the stage. */
#ifndef OC_SELF_TEST_H
#define OC_SELF_TEST_H

#include "demod/backend.h"

/* Runs every stage on a small workunit, which is left loaded. Its length is one for the two-pass
 * FFT or one for the library. `caller`, if not NULL, is polled meanwhile. */
oc_status oc_self_test(oc_engine *engine, bool two_pass, const oc_task *caller);

/* Both lengths. */
oc_status oc_self_test_all(oc_engine *engine);

/* Compares one template's best sums. `task` has the series that `engine` has loaded. */
oc_status oc_check_against_cpu(oc_engine *engine, const oc_task *task, oc_orbit orbit);

#endif
