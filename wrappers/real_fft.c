#include "wrappers/real_fft.h"

#include <fftw3.h>

static oc_status check_plan(const oc_real_fft *plan, uint32_t length) {
    return plan ? OC_OK : OC_FAIL(OC_ERROR_OTHER, "FFTW has no plan for length %u", length);
}

oc_status oc_real_fft_plan_forward(uint32_t length, float *samples, oc_complex *spectrum,
                                   oc_real_fft **plan) {
    *plan = fftwf_plan_dft_r2c_1d((int)length, samples, (fftwf_complex *)spectrum, FFTW_ESTIMATE);
    return check_plan(*plan, length);
}

oc_status oc_real_fft_plan_inverse(uint32_t length, oc_complex *spectrum, float *samples,
                                   oc_real_fft **plan) {
    *plan = fftwf_plan_dft_c2r_1d((int)length, (fftwf_complex *)spectrum, samples, FFTW_ESTIMATE);
    return check_plan(*plan, length);
}

void oc_real_fft_forward(oc_real_fft *plan, float *samples, oc_complex *spectrum) {
    fftwf_execute_dft_r2c(plan, samples, (fftwf_complex *)spectrum);
}

void oc_real_fft_inverse(oc_real_fft *plan, oc_complex *spectrum, float *samples) {
    fftwf_execute_dft_c2r(plan, (fftwf_complex *)spectrum, samples);
}

void oc_real_fft_free(oc_real_fft *plan) {
    if (plan)
        fftwf_destroy_plan(plan);
}
