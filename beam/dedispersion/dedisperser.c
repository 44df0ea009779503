/* Dedispersion on the CPU, plain and tuned, and the choice of a back end. */
#include "beam/dedispersion/dedisperser.h"

#include "beam/dedispersion/gpu_dedisperser.h"
#include "beam/dedispersion/subbands.h"
#include "kernels/cpu/cpu.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>

typedef struct {
    oc_dedisperser base;
    unsigned thread_count;
    oc_channel_adder adder; /* only the tuned version has one */
} cpu_dedisperser;

typedef struct {
    const oc_window *window;
    const oc_dedispersion *work;
} plain_sums;

static void sum_trial(void *context, unsigned thread, uint32_t trial) {
    (void)thread;
    const plain_sums *self = context;
    const oc_dedispersion *work = self->work;
    const uint32_t *delays = work->delays + (size_t)trial * self->window->channel_count;
    for (uint32_t sample = 0; sample < work->sample_count; sample++)
        work->series.on_host[trial * work->series_stride + sample] =
            oc_dedisperse_sample(self->window, delays, sample);
}

static oc_status run(oc_dedisperser *base, const oc_window *window, bool is_new,
                     const oc_dedispersion *work) {
    (void)is_new;
    const cpu_dedisperser *self = (cpu_dedisperser *)base;
    if (self->adder.sum_codes)
        return oc_dedisperse_in_subbands(self->adder, self->thread_count, window, work);
    oc_parallel_for(self->thread_count, work->trial_count, sum_trial, &(plain_sums){window, work});
    return OC_OK;
}

static void close_dedisperser(oc_dedisperser *base) {
    free(base);
}

oc_status oc_open_dedisperser(const oc_backend *backend, const oc_engine_options *options,
                              oc_dedisperser **dedisperser) {
    if (oc_runs_on_gpus(backend))
        return oc_open_gpu_dedisperser(backend, options, dedisperser);
    cpu_dedisperser *self;
    OC_NEW(self, 1);
    *dedisperser = &self->base;
    *self = (cpu_dedisperser){{SIZE_MAX, run, close_dedisperser}, options->thread_count};
    if (backend != &oc_cpu_backend)
        return OC_OK;
    return oc_find_channel_adder(options->instruction_set, &self->adder);
}
