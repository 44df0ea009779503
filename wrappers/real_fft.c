#include "wrappers/real_fft.h"

#include <fftw3.h>

oc_status oc_real_fft_plan_forward(uint32_t length, float *samples, oc_complex *spectrum,
                                   oc_real_fft **plan) {
    *plan = fftwf_plan_dft_r2c_1d((int)length, samples, (fftwf_complex *)spectrum, FFTW_ESTIMATE);
    return *plan ? OC_OK : OC_FAIL(OC_ERROR_OTHER, "FFTW has no plan for length %u", length);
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
