/* Keeps a device under full load and checks every pass. */
#ifndef OC_BURN_IN_H
#define OC_BURN_IN_H

#include "app/bench/workload.h"

oc_status oc_burn_in(const oc_workload *workload, const oc_engine_request *request, double seconds);

#endif
