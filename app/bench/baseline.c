#include "app/bench/baseline.h"

#include "kernels/backends.h"
#include "wrappers/fft/real_fft.h"
#include "wrappers/gpu/gpu_api.h"
#include "wrappers/os/clock.h"
#include "wrappers/os/memory.h"

static const double least_gpu_seconds = 0.1, stall_seconds = 600;

/* The series over and over: zeros could run faster than real data. */
static void fill(const oc_task *task, float *values, size_t count) {
    for (size_t n = 0; n < count; n++)
        values[n] = task->series[n % task->sizes.sample_count];
}

static oc_status time_fftw(const oc_task *task, float *samples, oc_complex *spectrum,
                           double *seconds) {
    oc_real_fft *plan;
    OC_TRY(oc_real_fft_plan_forward(task->sizes.fft_length, samples, spectrum, &plan));
    oc_real_fft_forward(plan, samples, spectrum); /* touches the pages */
    const double start_seconds = oc_now_seconds();
    const oc_status status = oc_real_fft_forward(plan, samples, spectrum);
    *seconds = oc_now_seconds() - start_seconds;
    oc_real_fft_free(plan);
    return status;
}

/* Polls without sleeping, so that no nap is counted. */
static oc_status run_transforms(oc_gpu *gpu, const oc_gpu_buffer *buffers, unsigned count,
                                double *seconds) {
    const double start_seconds = oc_now_seconds();
    for (unsigned done = 0; done < count; done++)
        OC_TRY(gpu->api->run_fft(gpu, buffers[0], buffers[1]));
    OC_TRY(gpu->api->record_event(gpu, 0));
    for (bool reached = false; !reached;)
        OC_TRY(gpu->api->poll_event(gpu, 0, &reached));
    *seconds = (oc_now_seconds() - start_seconds) / count;
    return OC_OK;
}

static oc_status time_on_gpu(oc_gpu *gpu, const oc_task *task, const float *samples,
                             oc_gpu_buffer *buffers, double *seconds) {
    bool is_complex;
    uint64_t scratch_bytes;
    OC_TRY(gpu->api->plan_fft(gpu, task->sizes.fft_length, &is_complex, &scratch_bytes));
    const size_t bytes = ((size_t)task->sizes.bin_count << is_complex) * sizeof(oc_complex);
    OC_TRY(gpu->api->allocate(gpu, bytes, &buffers[0]));
    OC_TRY(gpu->api->allocate(gpu, bytes, &buffers[1]));
    OC_TRY(gpu->api->write(gpu, buffers[0], 0, samples, bytes));
    OC_TRY(gpu->api->record_event(gpu, 0));
    OC_TRY(oc_gpu_wait(gpu, 0, (oc_gpu_naps){0}, stall_seconds));
    OC_TRY(run_transforms(gpu, buffers, 1, seconds)); /* loads the library's kernels */
    OC_TRY(run_transforms(gpu, buffers, 1, seconds));
    return run_transforms(gpu, buffers, (unsigned)ceil(least_gpu_seconds / *seconds), seconds);
}

static bool find_device(const oc_gpu_api *api, const char *name, uint32_t *number) {
    oc_device_list list;
    if (api->list_devices(&list) != OC_OK)
        return false;
    for (*number = 0; *number < list.count; ++*number)
        if (strcmp(list.devices[*number].name, name) == 0)
            return true;
    return false;
}

static oc_status time_gpu_library(const oc_gpu_api *api, uint32_t device, const oc_task *task,
                                  const float *samples, double *seconds) {
    oc_gpu *gpu = NULL;
    oc_gpu_buffer buffers[2] = {NULL, NULL};
    oc_status status = api->open(device, &gpu);
    if (status == OC_OK)
        status = time_on_gpu(gpu, task, samples, buffers, seconds);
    for (int index = 0; index < 2 && buffers[index]; index++)
        api->release(gpu, buffers[index]);
    if (gpu)
        api->close(gpu);
    return status;
}

static oc_status time_library(const oc_engine *engine, const oc_task *task, float *samples,
                              oc_complex *spectrum, const char **library, double *seconds) {
    const bool is_on_device = oc_runs_on_gpus(engine->backend);
    uint32_t device;
    if (is_on_device && find_device(&oc_cuda_api, engine->device.name, &device)) {
        *library = "cuFFT";
        const oc_status status = time_gpu_library(&oc_cuda_api, device, task, samples, seconds);
        if (status != OC_ERROR_NO_DEVICE) /* which here means that cuFFT is not installed */
            return status;
    }
    if (is_on_device && find_device(&oc_opencl_api, engine->device.name, &device)) {
        *library = "VkFFT";
        return time_gpu_library(&oc_opencl_api, device, task, samples, seconds);
    }
    *library = "FFTW";
    return time_fftw(task, samples, spectrum, seconds);
}

oc_status oc_time_baseline(const oc_engine *engine, const oc_task *task, const char **library,
                           double *seconds) {
    const size_t most_floats = (size_t)4 * task->sizes.bin_count;
    float *samples = oc_allocate_pages(most_floats, sizeof *samples);
    oc_complex *spectrum = oc_allocate_pages(task->sizes.bin_count, sizeof *spectrum);
    oc_status status = OC_ERROR_MEMORY;
    if (samples && spectrum) {
        fill(task, samples, task->sizes.fft_length);
        status = time_library(engine, task, samples, spectrum, library, seconds);
    }
    oc_free_pages(samples);
    oc_free_pages(spectrum);
    return status;
}
