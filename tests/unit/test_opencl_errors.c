/* A driver's answers become the statuses and messages that tell a volunteer what to do. */
#include "tests/support/check.h"
#include "wrappers/gpu/opencl_calls.h"

TEST(each_kind_of_failure_has_its_own_status) {
    require_ok(oc_opencl_check("call", CL_SUCCESS));
    require_status(oc_opencl_check("call", CL_MEM_OBJECT_ALLOCATION_FAILURE),
                   OC_ERROR_DEVICE_MEMORY, "the GPU is out of memory");
    require_status(oc_opencl_check("call", CL_OUT_OF_HOST_MEMORY), OC_ERROR_MEMORY, "host memory");
    require_status(oc_opencl_check("call", CL_DEVICE_NOT_AVAILABLE), OC_ERROR_DEVICE_BUSY, "busy");
    require_status(oc_opencl_check("call", CL_INVALID_COMMAND_QUEUE), OC_ERROR_DEVICE_LOST,
                   "vanished");
    require_status(oc_opencl_check("clFlush", CL_INVALID_VALUE), OC_ERROR_OTHER,
                   "clFlush: OpenCL error -30");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_kind_of_failure_has_its_own_status)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
