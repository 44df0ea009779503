#include "wrappers/real_fft.h"

#include <errno.h>
#include <fftw3.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

/* FFTW has no way to report a failed allocation: it calls abort(), while it plans and also while it
 * transforms. What it had allocated until then is lost. */
static _Thread_local sigjmp_buf *way_out_of_fftw;

static void leave_fftw(int number) {
    (void)number;
    if (way_out_of_fftw && errno == ENOMEM)
        siglongjmp(*way_out_of_fftw, 1);
}

/* The handler is ours while any thread is in FFTW. */
static void set_way_out(sigjmp_buf *way_out) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static unsigned threads_inside;
    static struct sigaction usual;
    pthread_mutex_lock(&lock);
    way_out_of_fftw = way_out;
    if (way_out && threads_inside++ == 0)
        sigaction(SIGABRT, &(struct sigaction){.sa_handler = leave_fftw}, &usual);
    if (!way_out && --threads_inside == 0)
        sigaction(SIGABRT, &usual, NULL);
    pthread_mutex_unlock(&lock);
    errno = 0;
}

oc_status oc_real_fft_plan_forward(uint32_t length, float *samples, oc_complex *spectrum,
                                   oc_real_fft **plan) {
    sigjmp_buf way_out;
    *plan = NULL;
    if (sigsetjmp(way_out, 1)) {
        set_way_out(NULL);
        return OC_FAIL(OC_ERROR_MEMORY, "out of memory while planning an FFT of length %u", length);
    }
    set_way_out(&way_out);
    *plan = fftwf_plan_dft_r2c_1d((int)length, samples, (fftwf_complex *)spectrum, FFTW_ESTIMATE);
    set_way_out(NULL);
    return *plan ? OC_OK : OC_FAIL(OC_ERROR_OTHER, "FFTW has no plan for length %u", length);
}

oc_status oc_real_fft_failure(void) {
    return OC_FAIL(OC_ERROR_MEMORY, "out of memory during an FFT");
}

oc_status oc_real_fft_forward(oc_real_fft *plan, float *samples, oc_complex *spectrum) {
    sigjmp_buf way_out;
    if (sigsetjmp(way_out, 1)) {
        set_way_out(NULL);
        return oc_real_fft_failure();
    }
    set_way_out(&way_out);
    fftwf_execute_dft_r2c(plan, samples, (fftwf_complex *)spectrum);
    set_way_out(NULL);
    return OC_OK;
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
    if (plan)
        fftwf_destroy_plan(plan);
}
