/* One interface over CUDA and OpenCL. The drivers are loaded at run time.
 *
 * Copies, launches and events join one queue and run in order. No call waits for the device: some
 * drivers spin while they wait, so waiting is left to oc_gpu_wait(). */
#ifndef OC_GPU_API_H
#define OC_GPU_API_H

#include "wrappers/device.h"
#include "wrappers/status.h"

#include <stddef.h>

enum { OC_GPU_EVENTS = 4 };

/* NULL is no buffer. As a kernel's argument, it is passed by its address like any other value. */
typedef struct oc_gpu_memory *oc_gpu_buffer;
typedef struct oc_gpu_function *oc_gpu_kernel;
typedef struct oc_gpu_api oc_gpu_api;

/* An open device. Each API extends it, as the first member of its own state. */
typedef struct oc_gpu {
    const oc_gpu_api *api;
    oc_device device;
    /* Powers of two from 64 to 256. The first may be lowered as far as the second, and the program
     * loaded again. */
    uint32_t group_threads, least_group_threads;
    uint64_t max_buffer_bytes;
    bool is_stalled; /* then any call might hang, and nothing is released */
} oc_gpu;

/* A CUDA fat binary or OpenCL source text. */
typedef struct {
    const void *data;
    size_t size;
    /* For each thread, or 0 for no limit. Only NVIDIA's OpenCL needs it, since that has no launch
     * bounds. */
    uint32_t most_registers;
} oc_gpu_code;

typedef struct {
    const void *value;
    size_t size;
} oc_gpu_argument;

typedef struct {
    uint32_t groups, grid_y, threads;
} oc_gpu_grid;

/* Host memory that the device copies to and from without the host's help. */
typedef struct {
    void *data;
    oc_gpu_buffer owner;
} oc_gpu_pinned;

struct oc_gpu_api {
    oc_status (*list_devices)(oc_device_list *list);
    /* Sets `*gpu` early: close it even after a failure, unless it is NULL. */
    oc_status (*open)(uint32_t device, oc_gpu **gpu);
    void (*close)(oc_gpu *gpu);

    /* The kernels of earlier programs stay valid, but only the latest one's can be found. */
    oc_status (*load_program)(oc_gpu *gpu, oc_gpu_code code);
    /* NULL if the program lacks the kernel, or the device cannot run it with so many threads. The
     * error message then says which. */
    oc_gpu_kernel (*find_kernel)(oc_gpu *gpu, const char *name, uint32_t threads);

    oc_status (*allocate)(oc_gpu *gpu, size_t bytes, oc_gpu_buffer *buffer);
    void (*release)(oc_gpu *gpu, oc_gpu_buffer buffer);
    oc_status (*pin)(oc_gpu *gpu, size_t bytes, oc_gpu_pinned *pinned);
    void (*unpin)(oc_gpu *gpu, oc_gpu_pinned pinned);

    /* The host memory must stay as it is until a later event is reached. */
    oc_status (*write)(oc_gpu *gpu, oc_gpu_buffer to, size_t offset, const void *from,
                       size_t bytes);
    oc_status (*read)(oc_gpu *gpu, oc_gpu_buffer from, void *to, size_t bytes);
    /* This and `run_fft` fail with OC_ERROR_DEVICE_LIMIT if the device has too little for a kernel.
     * Some drivers say the same after a reset, but then their queue fails too. */
    oc_status (*launch)(oc_gpu *gpu, oc_gpu_kernel kernel, oc_gpu_grid grid,
                        const oc_gpu_argument *arguments, unsigned count);
    oc_status (*record_event)(oc_gpu *gpu, unsigned event);
    oc_status (*poll_event)(oc_gpu *gpu, unsigned event, bool *reached);

    /* The vendor's or VkFFT's forward FFT, one plan at a time. It takes `length` real values and
     * gives length / 2 + 1 complex ones, or else, if `*is_complex`, takes and gives `length`
     * complex values. A `length` of 0 only drops the plan. A library that cannot run here is
     * OC_ERROR_NO_DEVICE. */
    oc_status (*plan_fft)(oc_gpu *gpu, uint32_t length, bool *is_complex, uint64_t *scratch_bytes);
    oc_status (*run_fft)(oc_gpu *gpu, oc_gpu_buffer from, oc_gpu_buffer to);

    /* Opens an open device again, with a queue and programs of its own. Each can use the buffers of
     * the other, once that has finished with them. Close the new one first. */
    oc_status (*open_beside)(oc_gpu *first, oc_gpu **gpu);
};

/* In a build without one of them, its `list_devices` says so and nothing else may be called. */
extern const oc_gpu_api oc_cuda_api, oc_opencl_api;

/* The sleeps between the polls for an event. Zeros serve where its time is unknown. */
typedef struct {
    double first_seconds, later_seconds;
} oc_gpu_naps;

/* Sleeps until an event is reached. Fails with OC_ERROR_DEVICE_STALLED after `stall_seconds`. */
oc_status oc_gpu_wait(oc_gpu *gpu, unsigned event, oc_gpu_naps naps, double stall_seconds);

/* Asks drivers to sleep where they would spin. That setting holds for everything that uses the
 * device in this process, so only a program asks for it, at its start. */
void oc_let_gpu_drivers_sleep(void);
bool oc_gpu_drivers_may_sleep(void);

#endif
