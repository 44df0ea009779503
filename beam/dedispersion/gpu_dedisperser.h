/* Dedispersion with CUDA or OpenCL, whose kernel is in kernels/device/dedispersion.cu. */
#ifndef OC_GPU_DEDISPERSER_H
#define OC_GPU_DEDISPERSER_H

#include "beam/dedispersion/dedisperser.h"

/* As oc_open_dedisperser(). */
oc_status oc_open_gpu_dedisperser(const oc_backend *backend, const oc_engine_options *options,
                                  oc_dedisperser **dedisperser);

#endif
