/* The self-test: every stage of an engine against the CPU, on a small generated workunit. */
#ifndef OC_SELF_TEST_H
#define OC_SELF_TEST_H

#include "demod/backend.h"

/* The workunit's length is one for the two-pass
 * FFT or one for the library. `caller`, if not NULL, is polled meanwhile. */
oc_status oc_self_test(oc_engine *engine, oc_method method, bool two_pass, const oc_task *caller);

/* Both lengths. */
oc_status oc_self_test_all(oc_engine *engine);

#endif
