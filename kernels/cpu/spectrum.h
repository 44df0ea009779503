/* One thread's power spectrum: values by bin, and screening bytes in bin order. It comes from the
 * two-pass FFT where the length allows, in single precision or in 16 bits, and from FFTW otherwise.
 */
#ifndef OC_CPU_SPECTRUM_H
#define OC_CPU_SPECTRUM_H

#include "demod/search/backend.h"
#include "kernels/cpu/int16_series.h"
#include "kernels/cpu/kernels.h"

/* What the threads share. */
typedef struct {
    const oc_cpu_kernels *kernels;
    oc_sizes sizes;
    bool is_two_pass;
    oc_cpu_plan float_plan;
    oc_cpu_plan int16_plan; /* zeros if there is none */
    oc_real_fft *library;
} oc_cpu_transform;

typedef struct {
    const oc_cpu_transform *transform;
    oc_cpu_scratch scratch; /* for the two-pass FFT */
    uint64_t *wanted_outputs;
    float *padded; /* for FFTW: its input, and then the powers */
    oc_complex *amplitudes;
    uint8_t *bytes;

    /* These describe the latest spectrum. */
    const oc_cpu_plan *plan; /* NULL for FFTW */
    float normalisation;     /* of its powers */
    float scale;             /* of `bytes` */
    float byte_shortfall; /* the most power that a byte lacks, beyond flooring; may be negative */
    oc_row_range range;   /* the least mean power of any row, and the largest power */
} oc_cpu_spectrum;

/* Free both even after a failure. Spectra are set up by one thread. */
oc_status oc_cpu_transform_init(const oc_cpu_kernels *kernels, const oc_sizes *sizes,
                                bool wants_int16, oc_cpu_transform *transform);
void oc_cpu_transform_free(oc_cpu_transform *transform);
oc_status oc_cpu_spectrum_init(oc_cpu_transform *transform, oc_cpu_spectrum *spectrum);
void oc_cpu_spectrum_free(oc_cpu_spectrum *spectrum);

/* The tiles and the screens go a little past the band. */
static inline size_t oc_screening_byte_count(const oc_cpu_transform *transform) {
    return transform->sizes.band.harmonic_end + OC_TILE_LINES + 2 * OC_LONG_SCREEN_BLOCK;
}

/* About how much memory one spectrum takes. */
size_t oc_cpu_spectrum_bytes(const oc_cpu_transform *transform);

oc_status oc_cpu_spectrum_compute(oc_cpu_spectrum *spectrum, const oc_resampling *resampling,
                                  float scale, oc_stage_times *times, double *since_seconds);
void oc_cpu_spectrum_rescale(oc_cpu_spectrum *spectrum, float scale);

/* The same in 16 bits. Returns false if they might have overflowed. */
bool oc_cpu_spectrum_estimate(oc_cpu_spectrum *spectrum, const oc_int16_series *series,
                              const oc_resampling *resampling, float scale, oc_stage_times *times,
                              double *since_seconds);

/* Computes the wanted bins in single precision, exactly as a whole spectrum has them, and makes no
 * bytes. Returns the share of the rows that this took. */
void oc_cpu_spectrum_want(oc_cpu_spectrum *spectrum, uint32_t bin);
float oc_cpu_spectrum_compute_wanted(oc_cpu_spectrum *spectrum, const oc_resampling *resampling);

/* Each byte is for two to the power of this many highest bins. */
static inline uint32_t oc_cpu_spectrum_pool_log(const oc_cpu_spectrum *spectrum) {
    return spectrum->plan && spectrum->plan->interpolates;
}

/* For a spectrum in 16 bits. */
float oc_cpu_spectrum_estimated_power(const oc_cpu_spectrum *spectrum, oc_bin_position position);

static inline float oc_cpu_spectrum_power_at(const oc_cpu_spectrum *spectrum,
                                             oc_bin_position position) {
    const oc_cpu_plan *plan = spectrum->plan;
    if (plan != &spectrum->transform->float_plan)
        return oc_cpu_spectrum_estimated_power(spectrum, position);
    const float *row = (const float *)spectrum->scratch.rows + plan->offset_of_row[position.row];
    return row[plan->index_of_column[position.column]] * spectrum->normalisation;
}

static inline float oc_cpu_spectrum_power(const oc_cpu_spectrum *spectrum, uint32_t bin) {
    const oc_cpu_plan *plan = spectrum->plan;
    return plan ? oc_cpu_spectrum_power_at(spectrum, oc_position_of_bin(plan->spectrum_shape, bin))
                : spectrum->padded[bin] * spectrum->normalisation;
}

#endif
