/* The screen of children on CUDA and OpenCL. */
#ifndef OC_GPU_CHILD_SCREEN_H
#define OC_GPU_CHILD_SCREEN_H

#include "demod/search/backend.h"
#include "demod/staged/child_screen.h"

/* Opens it on the device of a GPU's engine. Close it in any case, unless it is NULL. */
oc_status oc_open_gpu_child_screen(const oc_engine *engine, oc_child_screen **screen);

#endif
