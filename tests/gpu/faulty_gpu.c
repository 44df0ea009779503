#include "tests/gpu/faulty_gpu.h"

#include "tests/support/tested.h"
#include "wrappers/gpu/failure.h"

gpu_faults faults;

static const oc_gpu_api *real_api;
static oc_gpu_api faulty_api;
static oc_backend faulty_backend;
static oc_engine **opened;

static oc_gpu_engine *gpu_engine(void) {
    return (oc_gpu_engine *)*opened;
}

static oc_status open_gpu(uint32_t device, oc_gpu **gpu) {
    if (faults.active == BUSY)
        return oc_gpu_failure(OC_ERROR_DEVICE_BUSY, "open", "injected", 0);
    OC_TRY(real_api->open(device, gpu));
    (*gpu)->api = &faulty_api;
    return OC_OK;
}

static oc_gpu_kernel find_kernel(oc_gpu *gpu, const char *name, uint32_t threads) {
    if (faults.lacks_chain && strcmp(name, "oc_run_chain") == 0)
        return NULL;
    return real_api->find_kernel(gpu, name, threads);
}

static oc_status allocate(oc_gpu *gpu, size_t bytes, oc_gpu_buffer *buffer) {
    if (faults.memory_limit_bytes &&
        (*opened)->device_memory_bytes + bytes > faults.memory_limit_bytes) {
        faults.refused_allocations++;
        return oc_gpu_failure(OC_ERROR_DEVICE_MEMORY, "allocate", "injected", 0);
    }
    return real_api->allocate(gpu, bytes, buffer);
}

static oc_status refuse_launch(void) {
    faults.refused_launches++;
    if (faults.active == RESET)
        faults.active = LOST;
    return oc_gpu_failure(OC_ERROR_DEVICE_LIMIT, "launch", "injected", 0);
}

static bool skips_command(void) {
    return ++faults.command_count == faults.skipped_command;
}

static oc_status write_buffer(oc_gpu *gpu, oc_gpu_buffer to, size_t offset, const void *from,
                              size_t bytes) {
    if (faults.active == GARBLES_SERIES && bytes == gpu_engine()->buffers.series.bytes) {
        faults.active = NO_FAULT;
        OC_TRY(real_api->write(gpu, to, offset, from, bytes));
        return real_api->write(gpu, to, offset + bytes / 8 * 4, from, bytes / 8 * 4);
    }
    return skips_command() ? OC_OK : real_api->write(gpu, to, offset, from, bytes);
}

static oc_status read_buffer(oc_gpu *gpu, oc_gpu_buffer from, void *to, size_t bytes) {
    return skips_command() ? OC_OK : real_api->read(gpu, from, to, bytes);
}

static oc_status launch(oc_gpu *gpu, oc_gpu_kernel kernel, oc_gpu_grid grid,
                        const oc_gpu_argument *arguments, unsigned count) {
    if ((faults.active == REFUSES_KERNEL || faults.active == RESET) &&
        kernel == gpu_engine()->kernels[faults.refused_kernel])
        return refuse_launch();
    if (skips_command() || faults.active == SKIPS_ALL)
        return OC_OK;
    const oc_gpu_kernel *kernels = gpu_engine()->kernels;
    if (faults.active == LOSES_TICKET &&
        (kernel == kernels[OC_RUN_CHAIN] || kernel == kernels[OC_IN_16_BITS + OC_RUN_CHAIN]))
        ((oc_gpu_chain *)arguments[1].value)->first_ticket--;
    return real_api->launch(gpu, kernel, grid, arguments, count);
}

static oc_status run_fft(oc_gpu *gpu, oc_gpu_buffer from, oc_gpu_buffer to) {
    if (faults.refuses_library)
        return refuse_launch();
    return skips_command() ? OC_OK : real_api->run_fft(gpu, from, to);
}

static void corrupt(oc_mailbox *mailbox) {
    if (faults.active == WRONG_LENGTH)
        mailbox->batch.templates[0].length = UINT32_MAX;
    if (faults.active == WRONG_ENERGY)
        mailbox->batch.templates[0].spectrum_energy *= 1.01f;
    if (faults.active == IMPOSSIBLE_PEAK) {
        mailbox->batch.peak_count = 1;
        mailbox->peaks[0] = (oc_gpu_peak){.sum = NAN};
    }
    if (faults.active == LOSES_ESTIMATES && mailbox->is_screened)
        mailbox->batch.peak_count = 0;
    if (faults.active == WRONG_ESTIMATES && mailbox->is_screened)
        for (uint32_t index = 0; index < OC_GPU_PEAK_CAPACITY; index++)
            mailbox->peaks[index].sum *= 1.1f;
    if (faults.active == WRONG_SUMS)
        for (uint32_t index = 0; index < OC_GPU_PEAK_CAPACITY; index++)
            mailbox->peaks[index].sum *= 1.01f;
}

/* Results are corrupted as they arrive in host memory. */
static oc_status poll_event(oc_gpu *gpu, unsigned event, bool *reached) {
    OC_TRY(real_api->poll_event(gpu, event, reached));
    if (*reached && faults.active == LOST)
        return oc_gpu_failure(OC_ERROR_DEVICE_LOST, "poll_mark", "injected", 0);
    if (faults.active == STALLED)
        *reached = false;
    if (*reached && event < OC_MAILBOXES && gpu_engine()->mailboxes)
        corrupt(&gpu_engine()->mailboxes[event]);
    return OC_OK;
}

static oc_status load(oc_engine *engine, const oc_task *task) {
    if (!task->is_self_test && ++faults.load_count > 1 && faults.passes)
        faults.active = NO_FAULT;
    return tested.backend->load(engine, task);
}

/* The short patience starts only with the stall, since a healthy emulator can be slow. */
static oc_status collect(oc_engine *engine, const oc_batch *batch, oc_toplist *toplist) {
    if (faults.active == STALLED)
        gpu_engine()->platform.stall_seconds = 0.1;
    return tested.backend->collect(engine, batch, toplist);
}

static oc_status refuse_plan(oc_gpu *gpu, uint32_t length, bool *is_complex,
                             uint64_t *scratch_bytes) {
    OC_TRY(real_api->plan_fft(gpu, 0, is_complex, scratch_bytes));
    return OC_FAIL(OC_ERROR_NO_DEVICE, "no library for length %u", length);
}

oc_status open_faulty_gpu(gpu_faults initial, oc_engine **engine) {
    oc_gpu_platform platform = oc_gpu_platform_of(tested.backend);
    real_api = platform.api;
    faulty_api = *real_api;
    faulty_api.open = open_gpu;
    faulty_api.find_kernel = find_kernel;
    faulty_api.allocate = allocate;
    if (initial.lacks_library)
        faulty_api.plan_fft = refuse_plan;
    faulty_api.write = write_buffer;
    faulty_api.read = read_buffer;
    faulty_api.launch = launch;
    faulty_api.run_fft = run_fft;
    faulty_api.poll_event = poll_event;
    faulty_backend = *tested.backend;
    faulty_backend.load = load;
    faulty_backend.collect = collect;
    platform.api = &faulty_api;
    platform.backend = &faulty_backend;
    faults = initial;
    opened = engine;
    return oc_gpu_open(&platform, &tested.request.options, engine);
}
