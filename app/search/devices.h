/* --list-devices and --self-test. */
#ifndef OC_DEVICES_H
#define OC_DEVICES_H

#include "kernels/backends.h"

void oc_print_devices(void);

/* Tests each device that the request allows, and prints a verdict for each. */
oc_status oc_test_devices(const oc_engine_request *request);

#endif
