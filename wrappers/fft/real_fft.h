/* FFTW's unnormalised real transforms. Plans are estimated, never measured, so that one build gives
 * the same bits in every run. */
#ifndef OC_REAL_FFT_H
#define OC_REAL_FFT_H

#include "wrappers/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    float re, im;
} oc_complex;

typedef struct oc_real_fft oc_real_fft;

/* `samples` has `length` values and `spectrum` has length / 2 + 1. They are two arrays from
 * oc_allocate_pages(). Planning leaves them untouched. */
oc_status oc_real_fft_plan_forward(uint32_t length, float *samples, oc_complex *spectrum,
                                   oc_real_fft **plan);

/* The same, but a long transform is done in blocks that fit the cache, which is a few times faster
 * and rounds differently. Only one thread at a time may run this plan. */
oc_status oc_real_fft_plan_in_blocks(uint32_t length, float *samples, oc_complex *spectrum,
                                     oc_real_fft **plan);

/* Any number of threads may run a plain plan on their own arrays. The inverse overwrites both. */
oc_status oc_real_fft_forward(oc_real_fft *plan, float *samples, oc_complex *spectrum);
oc_status oc_real_fft_inverse(oc_real_fft *plan, uint32_t length, oc_complex *spectrum,
                              float *samples);

void oc_real_fft_free(oc_real_fft *plan);

/* Plans in blocks, transforms and releases the plan. */
oc_status oc_real_fft_once(uint32_t length, float *samples, oc_complex *spectrum);

/* The one way in which a transform fails, for a thread that reports it for another. */
oc_status oc_real_fft_failure(void);

/* FFTW calls abort() when an allocation fails. Surviving that takes a signal handler, which only a
 * program may install, so a program can lend a guard at its start. The guard calls `work`, and
 * returns false if that ran out of memory. */
typedef bool oc_fft_guard(void (*work)(void *context), void *context);
void oc_set_fft_guard(oc_fft_guard *guard);

#endif
