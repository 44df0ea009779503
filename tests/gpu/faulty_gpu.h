/* The tested GPU behind an API that injects faults. One is open at a time. */
#ifndef OC_TEST_FAULTY_GPU_H
#define OC_TEST_FAULTY_GPU_H

#include "kernels/gpu/engine.h"

typedef enum {
    NO_FAULT,
    WRONG_LENGTH,
    WRONG_ENERGY,
    IMPOSSIBLE_PEAK,
    WRONG_SUMS,      /* by 1%, which breaks no invariant */
    WRONG_ESTIMATES, /* of the screen in 16 bits, by 10% */
    LOSES_ESTIMATES,
    GARBLES_SERIES, /* the next one that is uploaded gets its first half twice */
    LOSES_TICKET,   /* no group of a chain does the first work, so others wait for it in vain */
    SKIPS_ALL,      /* every launch */
    REFUSES_KERNEL, /* the launch of `refused_kernel` */
    RESET,          /* refuses it too, and then is LOST */
    STALLED,
    LOST,
    BUSY,
} fault_kind;

typedef struct {
    fault_kind active;
    bool passes; /* loading the workunit again ends the fault */
    bool lacks_library, lacks_chain;
    bool refuses_library; /* when it is to run */
    oc_kernel_id refused_kernel;
    uint32_t refused_launches;
    uint64_t memory_limit_bytes; /* 0 for none */
    /* Copies, launches and the library's FFTs are commands, and are numbered from 1. */
    uint32_t command_count, skipped_command;
    uint32_t load_count, refused_allocations;
} gpu_faults;

extern gpu_faults faults;

/* Close the engine even after a failure. */
oc_status open_faulty_gpu(gpu_faults initial, oc_engine **engine);

#endif
