/* What is known of a device before it is opened. */
#ifndef OC_DEVICE_H
#define OC_DEVICE_H

#include <stdbool.h>
#include <stdint.h>

enum { OC_MAX_DEVICES = 64 };

typedef struct {
    char name[160], vendor[64], driver[96];
    bool is_gpu;
    /* Its index among CUDA's devices, or among the GPUs and accelerators of its OpenCL platform, as
     * BOINC's client counts. It is -1 for any other OpenCL device. */
    int gpu_index;
    uint64_t memory_bytes;
    double compute_units_times_mhz; /* a rough rank among devices of one back end */
} oc_device;

/* A device's index in the list is its number for --device. */
typedef struct {
    uint32_t count;
    oc_device devices[OC_MAX_DEVICES];
} oc_device_list;

/* Floats in a GPU's memory, from the `first` of a buffer on. All zeros means none. */
typedef struct {
    struct oc_gpu_memory *buffer;
    uint64_t first;
} oc_device_samples;

#endif
