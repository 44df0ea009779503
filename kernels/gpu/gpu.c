#include "kernels/checks/self_test.h"
#include "kernels/gpu/engine.h"
#include "wrappers/log.h"
#include "wrappers/os/clock.h"
#include "wrappers/os/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_LIBRARY_BATCH = 32 };

oc_status oc_gpu_open(const oc_gpu_platform *platform, const oc_engine_options *options,
                      oc_engine **engine) {
    oc_gpu_engine *self;
    OC_NEW(self, 1);
    *engine = &self->engine;
    /* A third batch waits on the host, for the reason that batches.c gives. */
    self->engine = (oc_engine){.backend = platform->backend,
                               .batch_unit = 1,
                               .max_batch = OC_MAX_GPU_BATCH,
                               .batches_in_flight = OC_GPU_QUEUED_BATCHES + 1};
    self->platform = *platform;
    self->options = *options;
    OC_TRY(options->beside ? platform->api->open_beside(options->beside, &self->gpu)
                           : platform->api->open(options->device, &self->gpu));
    self->engine.device = self->gpu->device;
    OC_TRY(oc_gpu_load_kernels(self));
    return oc_gpu_make_constants(self);
}

/* The test takes the same kind of FFT as the workunit, so it needs no library that the run does
 * not. */
static oc_status test_once(oc_gpu_engine *self, const oc_task *task) {
    const bool is_two_pass = oc_gpu_sizes_for(self, &task->sizes).is_two_pass;
    bool *has_passed = &self->passed_self_test[task->sizes.method->number][is_two_pass];
    if (*has_passed || task->is_self_test)
        return OC_OK;
    const double start_seconds = oc_now_seconds();
    OC_TRY(oc_gpu_blame_screen(
        self, task->test_workunit && is_two_pass
                  ? oc_self_test_on(&self->engine, task->test_workunit, task->poller)
                  : oc_self_test(&self->engine, task->sizes.method, is_two_pass, task->poller)));
    *has_passed = true;
    oc_log(OC_LOG_INFO, "Self-test passed in %.2f s", oc_now_seconds() - start_seconds);
    return OC_OK;
}

static oc_status plan(oc_engine *engine, const oc_task *task) {
    oc_gpu_engine *self = (oc_gpu_engine *)engine;
    OC_TRY(test_once(self, task));
    OC_TRY(oc_gpu_finish(self));
    OC_TRY(oc_gpu_plan(self, &task->sizes));
    /* A library takes several launches for each template, which would overfill the queue. */
    engine->max_batch = self->sizes.is_two_pass ? OC_MAX_GPU_BATCH : MAX_LIBRARY_BATCH;
    return OC_OK;
}

static oc_status load(oc_engine *engine, const oc_task *task) {
    oc_gpu_engine *self = (oc_gpu_engine *)engine;
    OC_TRY(oc_gpu_finish(self));
    self->queued_count = self->collected_count = self->held.count = self->chained_count = 0;
    self->finished_templates = self->queued_templates;
    self->is_self_test = task->is_self_test;
    self->least_witness = 0;
    OC_TRY(oc_gpu_load_series(self, task));
    OC_TRY(oc_gpu_load_screen(self));
    OC_TRY(oc_gpu_make_slots(self));
    /* Two batches must stay within a driver's queue of launches, past whose end it would spin. */
    engine->batch_seconds = oc_chains(self, 0) ? 0.08 : 0.04;
    /* The speed is unknown at first, but a card that chains takes milliseconds a template at most.
     */
    engine->most_first_batch = oc_chains(self, 0) ? 64 : 16;
    return OC_OK;
}

static void close_engine(oc_engine *engine) {
    oc_gpu_engine *self = (oc_gpu_engine *)engine;
    char cause[1024]; /* of the failure that may have led here */
    snprintf(cause, sizeof cause, "%s", oc_error_message());
    if (self->mailboxes && !self->gpu->is_stalled)
        oc_gpu_finish(self);
    if (self->gpu && !self->gpu->is_stalled) {
        oc_gpu_release_any_length(self);
        oc_gpu_release_preparation(self);
        oc_gpu_release_all(self);
        if (self->mailboxes)
            self->platform.api->unpin(self->gpu, self->pinned);
        self->platform.api->close(self->gpu);
    }
    oc_set_error_message("%s", cause);
    oc_free_pages(self->screen.sums);
    free(self);
}

oc_gpu_platform oc_gpu_platform_of(const oc_backend *backend) {
    const bool is_cuda = backend == &oc_cuda_backend;
    return (oc_gpu_platform){backend,
                             is_cuda ? &oc_cuda_api : &oc_opencl_api,
                             is_cuda ? oc_cuda_code : oc_opencl_code,
                             is_cuda ? oc_cuda_16_bit_code : oc_opencl_16_bit_code,
                             .stall_seconds = 30,
                             is_cuda ? oc_cuda_preparation_code : oc_opencl_preparation_code};
}

#define DEFINE_BACKEND(api)                                                                        \
    static oc_status list_##api(oc_device_list *list) {                                            \
        return oc_##api##_api.list_devices(list);                                                  \
    }                                                                                              \
    static oc_status open_##api(const oc_engine_options *options, oc_engine **engine) {            \
        const oc_gpu_platform platform = oc_gpu_platform_of(&oc_##api##_backend);                  \
        return oc_gpu_open(&platform, options, engine);                                            \
    }                                                                                              \
    const oc_backend oc_##api##_backend = {                                                        \
        #api,           list_##api,    open_##api,       plan,                                     \
        load,           oc_gpu_submit, oc_gpu_collect,   oc_gpu_check,                             \
        oc_gpu_inspect, close_engine,  oc_gpu_fall_back, oc_gpu_lend_rest_spectrum}

DEFINE_BACKEND(cuda);
DEFINE_BACKEND(opencl);
