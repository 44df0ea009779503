/* FFTW's unnormalised real transforms. Plans are estimated, never measured, so that one build gives
 * the same bits in every run. */
#ifndef OC_REAL_FFT_H
#define OC_REAL_FFT_H

#include "wrappers/status.h"

#include <stdint.h>

typedef struct {
    float re, im;
} oc_complex;

typedef struct fftwf_plan_s oc_real_fft;

/* `samples` has `length` values and `spectrum` has length / 2 + 1. They are two arrays from
 * oc_allocate_pages(). Planning leaves them untouched, and is for one thread at a time. */
oc_status oc_real_fft_plan_forward(uint32_t length, float *samples, oc_complex *spectrum,
                                   oc_real_fft **plan);

/* Any number of threads may run one plan on their own arrays. The inverse overwrites both. */
oc_status oc_real_fft_forward(oc_real_fft *plan, float *samples, oc_complex *spectrum);
oc_status oc_real_fft_inverse(oc_real_fft *plan, uint32_t length, oc_complex *spectrum,
                              float *samples);

void oc_real_fft_free(oc_real_fft *plan);

/* The one way in which a transform fails, for a thread that reports it for another. */
oc_status oc_real_fft_failure(void);

#endif
