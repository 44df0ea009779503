/* One wording for each kind of device failure, whichever API reports it. */
#ifndef OC_GPU_FAILURE_H
#define OC_GPU_FAILURE_H

#include "wrappers/status.h"

oc_status oc_gpu_failure(oc_status status, const char *call, const char *error_name, int code);

#endif
