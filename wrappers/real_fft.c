#include "wrappers/real_fft.h"

#include <errno.h>
#include <fftw3.h>
#include <setjmp.h>
#include <signal.h>

static _Thread_local sigjmp_buf *way_out_of_planner;

static void leave_planner(int number) {
    (void)number;
    if (way_out_of_planner && errno == ENOMEM)
        siglongjmp(*way_out_of_planner, 1);
}

/* FFTW has no way to report a failed allocation: it calls abort(). What it had allocated until then
 * is lost. */
static oc_status plan_or_leave(uint32_t length, float *samples, oc_complex *spectrum,
                               oc_real_fft **plan, sigjmp_buf *way_out) {
    if (sigsetjmp(*way_out, 1))
        return OC_FAIL(OC_ERROR_MEMORY, "out of memory while planning an FFT of length %u", length);
    errno = 0;
    *plan = fftwf_plan_dft_r2c_1d((int)length, samples, (fftwf_complex *)spectrum, FFTW_ESTIMATE);
    return *plan ? OC_OK : OC_FAIL(OC_ERROR_OTHER, "FFTW has no plan for length %u", length);
}

oc_status oc_real_fft_plan_forward(uint32_t length, float *samples, oc_complex *spectrum,
                                   oc_real_fft **plan) {
    sigjmp_buf way_out;
    struct sigaction usual;
    *plan = NULL;
    way_out_of_planner = &way_out;
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = leave_planner}, &usual);
    const oc_status status = plan_or_leave(length, samples, spectrum, plan, &way_out);
    sigaction(SIGABRT, &usual, NULL);
    way_out_of_planner = NULL;
    return status;
}

void oc_real_fft_forward(oc_real_fft *plan, float *samples, oc_complex *spectrum) {
    fftwf_execute_dft_r2c(plan, samples, (fftwf_complex *)spectrum);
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
void oc_real_fft_inverse(oc_real_fft *plan, uint32_t length, oc_complex *spectrum, float *samples) {
    to_hartley(length, spectrum, samples);
    oc_real_fft_forward(plan, samples, spectrum);
    to_hartley(length, spectrum, samples);
}

void oc_real_fft_free(oc_real_fft *plan) {
    if (plan)
        fftwf_destroy_plan(plan);
}
