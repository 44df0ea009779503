/* Whether a row needs its template. Many templates differ from rest by little more than a Doppler
 * shift, so one of them often wins an isolated pulsar by luck, and gives it a wrong frequency. */
#ifndef OC_ISOLATION_H
#define OC_ISOLATION_H

#include "demod/candidates/candidates.h"
#include "wrappers/fft/real_fft.h"

/* The complex spectrum of a series as it was recorded. Release `amplitudes` with oc_free_pages().
 */
typedef struct oc_rest_spectrum {
    oc_complex *amplitudes;
    uint32_t fft_length;
    const oc_sizes *sizes;
} oc_rest_spectrum;

/* `series` is as the search took it, after any whitening. */
oc_status oc_rest_spectrum_make(const oc_sizes *sizes, const float *series,
                                oc_rest_spectrum *spectrum);

/* Whether the row has clearly more power than its harmonics have at rest, near `observed_hz`. */
bool oc_needs_motion(const oc_rest_spectrum *spectrum, const oc_candidate *row, double observed_hz);

/* Whether a model with more parameters has gained more power than noise would give it. Noise gains
 * 8 from three parameters once in a thousand times. The share is for bright pulsars, whose pulses
 * vary by more than the noise. */
static inline bool oc_is_clear_gain(double gain, double power) {
    return gain > 8 + 0.02 * power;
}

#endif
