/* The back end under test, as the command line names it:
 *
 *     test_NAME BACKEND [PATTERN]
 *
 * BACKEND is reference, cpu, cpu-SIMD (such as cpu-avx2), cuda or opencl; the best device is taken,
 * so a GPU comes before PoCL. PATTERN picks tests by name, with * and ?. */
#ifndef OC_TEST_TESTED_H
#define OC_TEST_TESTED_H

#include "kernels/backends.h"
#include "tests/support/check.h"

typedef struct {
    oc_engine_request request;
    const oc_backend *backend;
    oc_device device;
} tested_backend;

extern tested_backend tested;

/* Ends the process if there is no such device: as skipped, or with ORBITCOMB_REQUIRE_GPU set in the
 * environment, as failed. */
void choose_backend(int argc, char **argv);

/* An OpenCL device that is no GPU, on which large cases would take too long. */
bool tested_is_emulated(void);

/* Opened at first use and kept, so that loading over an earlier task is tested too. */
oc_engine *tested_engine(void);
int close_tested_engine(void **state);

#endif
