/* A long real transform, made of FFTW's short ones on blocks that fit the cache. FFTW's own plan
 * for millions of points spends most of its time waiting for memory. Only real_fft.c calls these,
 * since it guards and locks all calls to FFTW. */
#ifndef OC_BLOCKED_FFT_H
#define OC_BLOCKED_FFT_H

#include "wrappers/fft/real_fft.h"

typedef struct oc_blocked_fft oc_blocked_fft;

/* Leaves `*fft` NULL for a length that is too short to gain, or has too few factors of two. Free it
 * in any case. */
oc_status oc_blocked_fft_new(uint32_t length, oc_blocked_fft **fft);

/* Makes FFTW's plans, and returns whether it had them. */
bool oc_blocked_fft_plan(oc_blocked_fft *self);

void oc_blocked_fft_run(oc_blocked_fft *self, const float *samples, oc_complex *spectrum);
void oc_blocked_fft_free(oc_blocked_fft *self);

#endif
