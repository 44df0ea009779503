#include "wrappers/fft/real_fft.h"

#include "wrappers/fft/blocked_fft.h"
#include "wrappers/os/background.h"
#include "wrappers/os/memory.h"

#include <fftw3.h>
#include <stdlib.h>

/* It has one of the two. */
struct oc_real_fft {
    fftwf_plan whole;
    oc_blocked_fft *blocked;
};

/* Only FFTW's transforms may run in several threads at once, not its planner. */
static oc_lock planner_lock = OC_FREE_LOCK;

static bool call_unguarded(void (*work)(void *context), void *context) {
    work(context);
    return true;
}

static oc_fft_guard *survives = call_unguarded;

void oc_set_fft_guard(oc_fft_guard *guard) {
    survives = guard;
}

typedef struct {
    uint32_t length;
    oc_real_fft *plan;
    float *samples;
    fftwf_complex *spectrum;
    bool is_planned;
} fftw_call;

static void make_plan(void *context) {
    fftw_call *call = context;
    oc_real_fft *plan = call->plan;
    if (!plan->blocked)
        plan->whole =
            fftwf_plan_dft_r2c_1d((int)call->length, call->samples, call->spectrum, FFTW_ESTIMATE);
    call->is_planned = plan->blocked ? oc_blocked_fft_plan(plan->blocked) : plan->whole != NULL;
}

static void execute(void *context) {
    const fftw_call *call = context;
    if (call->plan->blocked)
        oc_blocked_fft_run(call->plan->blocked, call->samples, (oc_complex *)call->spectrum);
    else
        fftwf_execute_dft_r2c(call->plan->whole, call->samples, call->spectrum);
}

static oc_status fill_plan(fftw_call *call, bool wants_blocks) {
    OC_NEW(call->plan, 1);
    if (wants_blocks)
        OC_TRY(oc_blocked_fft_new(call->length, &call->plan->blocked));
    oc_lock_take(&planner_lock);
    const bool had_memory = survives(make_plan, call);
    oc_lock_release(&planner_lock);
    if (!had_memory)
        return OC_FAIL(OC_ERROR_MEMORY, "out of memory while planning an FFT of length %u",
                       call->length);
    return call->is_planned
               ? OC_OK
               : OC_FAIL(OC_ERROR_OTHER, "FFTW has no plan for length %u", call->length);
}

static oc_status new_plan(fftw_call call, bool wants_blocks, oc_real_fft **plan) {
    const oc_status status = fill_plan(&call, wants_blocks);
    if (status != OC_OK)
        oc_real_fft_free(call.plan);
    *plan = status == OC_OK ? call.plan : NULL;
    return status;
}

oc_status oc_real_fft_plan_forward(uint32_t length, float *samples, oc_complex *spectrum,
                                   oc_real_fft **plan) {
    return new_plan((fftw_call){length, NULL, samples, (fftwf_complex *)spectrum}, false, plan);
}

oc_status oc_real_fft_plan_in_blocks(uint32_t length, float *samples, oc_complex *spectrum,
                                     oc_real_fft **plan) {
    return new_plan((fftw_call){length, NULL, samples, (fftwf_complex *)spectrum}, true, plan);
}

oc_status oc_real_fft_failure(void) {
    return OC_FAIL(OC_ERROR_MEMORY, "out of memory during an FFT");
}

oc_status oc_real_fft_forward(oc_real_fft *plan, float *samples, oc_complex *spectrum) {
    fftw_call call = {0, plan, samples, (fftwf_complex *)spectrum};
    return survives(execute, &call) ? OC_OK : oc_real_fft_failure();
}

/* Re X[k] - Im X[k], for all k below `length`. */
static void to_hartley(uint32_t length, const oc_complex *spectrum, float *values) {
    values[0] = spectrum[0].re;
    for (size_t k = 1; 2 * k < length; k++) {
        values[k] = spectrum[k].re - spectrum[k].im;
        values[length - k] = spectrum[k].re + spectrum[k].im;
    }
    if (length % 2 == 0)
        values[length / 2] = spectrum[length / 2].re;
}

/* The Hartley transform is its own inverse. This takes half the time of FFTW's inverse and its
 * plan. */
oc_status oc_real_fft_inverse(oc_real_fft *plan, uint32_t length, oc_complex *spectrum,
                              float *samples) {
    to_hartley(length, spectrum, samples);
    OC_TRY(oc_real_fft_forward(plan, samples, spectrum));
    to_hartley(length, spectrum, samples);
    return OC_OK;
}

void oc_real_fft_free(oc_real_fft *plan) {
    if (!plan)
        return;
    oc_lock_take(&planner_lock);
    fftwf_destroy_plan(plan->whole);
    oc_blocked_fft_free(plan->blocked);
    oc_lock_release(&planner_lock);
    free(plan);
}

oc_status oc_real_fft_once(uint32_t length, float *samples, oc_complex *spectrum) {
    oc_real_fft *plan;
    OC_TRY(oc_real_fft_plan_in_blocks(length, samples, spectrum, &plan));
    const oc_status status = oc_real_fft_forward(plan, samples, spectrum);
    oc_real_fft_free(plan);
    return status;
}
