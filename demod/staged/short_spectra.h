/* The oversampled spectrum of each segment of a series. A pulsar's frequency hardly changes within
 * a segment, so its amplitude over any longer time is a sum of one value from each spectrum. */
#ifndef OC_SHORT_SPECTRA_H
#define OC_SHORT_SPECTRA_H

#include "demod/staged/staging.h"

/* The phase is that at the middle of the segment. */
typedef struct {
    int16_t re, im;
} oc_short_amplitude;

/* Consecutive segments. */
typedef struct {
    uint32_t first, count;
} oc_segment_range;

/* Release `amplitudes` with oc_free_pages(). */
typedef struct {
    oc_short_amplitude *amplitudes; /* `bin_count` for each segment in turn */
    uint32_t bin_count;
    double bins_per_hz;
    /* The share of the series' energy before each segment, and before its end. Masked samples have
     * none, so the segments' shares can differ. */
    double energy_before[OC_MOST_SEGMENTS + 1];
    double noise_power; /* of a sum of amplitudes over all segments */
} oc_short_spectra;

oc_status oc_make_short_spectra(const oc_staging *staging, const float *whitened,
                                unsigned thread_count, oc_short_spectra *spectra);

static inline double oc_energy_share(const oc_short_spectra *spectra, oc_segment_range range) {
    return spectra->energy_before[range.first + range.count] - spectra->energy_before[range.first];
}

/* The mean power of noise in a sum of amplitudes over these segments. */
static inline double oc_noise_power_in(const oc_short_spectra *spectra, oc_segment_range range) {
    return spectra->noise_power * oc_energy_share(spectra, range);
}

#endif
