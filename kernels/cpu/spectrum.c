#include "kernels/cpu/spectrum.h"

#include "kernels/cpu/second_pass.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* A row must hold a leaf of vectors, so a short one takes a narrower instruction set's passes. */
static const oc_cpu_passes *int16_passes_for(const oc_cpu_kernels *chosen,
                                             oc_two_pass_shape shape) {
    bool is_allowed = false;
    const oc_cpu_kernels *kernels;
    for (unsigned rank = 0; (kernels = oc_cpu_kernels_at(rank)); rank++) {
        const oc_cpu_passes *passes = kernels->int16_passes;
        is_allowed |= kernels == chosen;
        if (is_allowed && passes && OC_LEAF_POINTS * passes->lanes <= 1U << shape.row_log)
            return passes;
    }
    return NULL;
}

oc_status oc_cpu_transform_init(const oc_cpu_kernels *kernels, const oc_sizes *sizes,
                                bool wants_int16, oc_cpu_transform *transform) {
    oc_two_pass_shape shape;
    *transform = (oc_cpu_transform){
        .kernels = kernels,
        .sizes = *sizes,
        .is_two_pass = oc_cpu_shape_find(sizes->fft_length, sizes->sample_count, &shape),
    };
    if (!transform->is_two_pass)
        return OC_OK;
    oc_two_pass_shape halved;
    /* Pooled bytes would let too many long sums survive. */
    const bool interpolates = sizes->band.long_sum_end == 0 && oc_cpu_shape_halve(shape, &halved);
    const oc_two_pass_shape int16_shape = interpolates ? halved : shape;
    const oc_cpu_passes *int16_passes = wants_int16 ? int16_passes_for(kernels, int16_shape) : NULL;
    if (int16_passes)
        OC_TRY(oc_cpu_plan_init(int16_shape, interpolates, int16_passes, &transform->int16_plan));
    return oc_cpu_plan_init(shape, false, kernels->float_passes, &transform->float_plan);
}

void oc_cpu_transform_free(oc_cpu_transform *transform) {
    oc_cpu_plan_free(&transform->float_plan);
    oc_cpu_plan_free(&transform->int16_plan);
    oc_real_fft_free(transform->library);
    *transform = (oc_cpu_transform){0};
}

oc_status oc_cpu_spectrum_init(oc_cpu_transform *transform, oc_cpu_spectrum *spectrum) {
    const oc_sizes *sizes = &transform->sizes;
    *spectrum = (oc_cpu_spectrum){.transform = transform};
    OC_NEW_PAGES(spectrum->bytes, oc_screening_byte_count(transform));
    if (transform->is_two_pass) {
        OC_NEW(spectrum->wanted_outputs, oc_wanted_word_count(transform->float_plan.shape));
        return oc_cpu_scratch_init(&transform->float_plan, &spectrum->scratch);
    }
    OC_NEW_PAGES(spectrum->padded, sizes->fft_length);
    OC_NEW_PAGES(spectrum->amplitudes, sizes->bin_count);
    return transform->library ? OC_OK
                              : oc_real_fft_plan_forward(sizes->fft_length, spectrum->padded,
                                                         spectrum->amplitudes, &transform->library);
}

void oc_cpu_spectrum_free(oc_cpu_spectrum *spectrum) {
    oc_cpu_scratch_free(&spectrum->scratch);
    free(spectrum->wanted_outputs);
    oc_free_pages(spectrum->padded);
    oc_free_pages(spectrum->amplitudes);
    oc_free_pages(spectrum->bytes);
}

size_t oc_cpu_spectrum_bytes(const oc_cpu_transform *transform) {
    return (size_t)transform->sizes.fft_length * (transform->is_two_pass ? 5 : 9);
}

void oc_cpu_spectrum_rescale(oc_cpu_spectrum *spectrum, float scale) {
    const oc_cpu_transform *transform = spectrum->transform;
    const float byte_scale = scale * spectrum->normalisation;
    spectrum->scale = scale;
    if (spectrum->plan)
        oc_requantise_rows(spectrum, byte_scale);
    else
        transform->kernels->quantise(spectrum->padded, transform->sizes.band.harmonic_end,
                                     byte_scale, spectrum->bytes);
}

static oc_status compute_with_library(oc_cpu_spectrum *spectrum, const oc_resampling *resampling) {
    const oc_cpu_transform *transform = spectrum->transform;
    float *padded = spectrum->padded;
    oc_copy_resampled(resampling, 0, 0, transform->sizes.fft_length, resampling->series,
                      sizeof *padded, padded);
    const float mean = resampling->mean;
    for (size_t n = 0; n < resampling->length; n++)
        padded[n] -= mean;
    OC_TRY(oc_real_fft_forward(transform->library, padded, spectrum->amplitudes));
    for (size_t bin = 0; bin < transform->sizes.band.harmonic_end; bin++) {
        const oc_complex value = spectrum->amplitudes[bin];
        padded[bin] = value.re * value.re + value.im * value.im;
    }
    return OC_OK;
}

/* Starts a spectrum in single precision, with the first of its two passes if it has them. */
static void start_in_float(oc_cpu_spectrum *spectrum, const oc_resampling *resampling,
                           const uint64_t *wanted_outputs) {
    const oc_cpu_transform *transform = spectrum->transform;
    spectrum->plan = transform->is_two_pass ? &transform->float_plan : NULL;
    spectrum->normalisation = (float)(1.0 / transform->sizes.fft_length);
    spectrum->byte_shortfall = 0;
    if (spectrum->plan)
        spectrum->plan->passes->transform_columns(
            spectrum->plan, resampling, (oc_samples){resampling->series, resampling->mean},
            wanted_outputs, &spectrum->scratch);
}

oc_status oc_cpu_spectrum_compute(oc_cpu_spectrum *spectrum, const oc_resampling *resampling,
                                  float scale, oc_stage_times *times, double *since_seconds) {
    start_in_float(spectrum, resampling, NULL);
    if (!spectrum->plan) {
        OC_TRY(compute_with_library(spectrum, resampling));
        oc_stage_lap(times, "transform", since_seconds);
        oc_cpu_spectrum_rescale(spectrum, scale);
        oc_stage_lap(times, "bytes", since_seconds);
        return OC_OK;
    }
    oc_stage_lap(times, "columns", since_seconds);
    spectrum->scale = scale;
    oc_transform_rows(spectrum, scale * spectrum->normalisation, times, since_seconds);
    return OC_OK;
}

/* A byte comes from two rounded squares, and only some scales can be applied to their sum. Returns
 * the scale for the powers as the rows hold them. */
static float choose_int16_scale(oc_cpu_spectrum *spectrum, float wanted_scale) {
    const double wanted = (double)wanted_scale * spectrum->normalisation;
    const double pooled_step = 1 / 32768.0 / OC_POOLED_POWER_UNIT;
    const bool is_pooled = spectrum->plan->interpolates;
    const float byte_scale =
        (float)(is_pooled ? pooled_step * fmax(1, fmin(INT16_MAX, floor(wanted / pooled_step)))
                          : exp2(fmax(-30, fmin(-15, floor(log2(wanted))))));
    spectrum->scale = byte_scale / spectrum->normalisation;
    /* A pooled byte is rounded to the nearest, so it lacks half a unit less than a floored one. */
    spectrum->byte_shortfall =
        spectrum->normalisation * (is_pooled ? OC_POOLED_POWER_UNIT - 0.5f / byte_scale : 32768);
    return byte_scale;
}

bool oc_cpu_spectrum_estimate(oc_cpu_spectrum *spectrum, const oc_int16_series *series,
                              const oc_resampling *resampling, float scale, oc_stage_times *times,
                              double *since_seconds) {
    const oc_cpu_plan *plan = spectrum->plan = &spectrum->transform->int16_plan;
    const double gain = series->gain * plan->gain;
    spectrum->normalisation = (float)(1 / (gain * gain * spectrum->transform->sizes.fft_length));
    const float byte_scale = choose_int16_scale(spectrum, scale);
    const bool is_in_range = plan->passes->transform_columns(
        plan, resampling, (oc_samples){series->values, 0}, NULL, &spectrum->scratch);
    oc_stage_lap(times, "columns", since_seconds);
    return is_in_range && oc_transform_rows(spectrum, byte_scale, times, since_seconds);
}

/* The real or the imaginary part in the place `values` of a row of the spectrum. An odd row is not
 * stored, so this repeats for one value what simd/interpolation.c does. */
static int32_t int16_part(const oc_cpu_plan *plan, const int16_t *values, uint32_t row) {
    if (!plan->interpolates)
        return values[plan->offset_of_row[row]];
    const size_t *below = plan->offset_of_row + OC_TAPS_BELOW + row / 2;
    if (row % 2 == 0)
        return values[*below];
    int32_t sum = 0;
    for (int tap = 0; tap < OC_SIDE_TAPS; tap++) {
        const int32_t pair = values[below[-tap]] + values[below[1 + tap]];
        sum += (pair * oc_interpolation_tap(tap) + (1 << 14)) >> 15;
    }
    return sum;
}

float oc_cpu_spectrum_estimated_power(const oc_cpu_spectrum *spectrum, oc_bin_position position) {
    const oc_cpu_plan *plan = spectrum->plan;
    const size_t lanes = plan->passes->lanes, index = plan->index_of_column[position.column];
    const int16_t *values =
        (const int16_t *)spectrum->scratch.rows + 2 * index - (index & (lanes - 1));
    const int32_t re = int16_part(plan, values, position.row),
                  im = int16_part(plan, values + lanes, position.row);
    return (float)(re * re + im * im) * spectrum->normalisation;
}

void oc_cpu_spectrum_want(oc_cpu_spectrum *spectrum, uint32_t bin) {
    const oc_cpu_plan *plan = &spectrum->transform->float_plan;
    oc_cpu_plan_want_row(plan, oc_position_of_bin(plan->shape, bin).row, spectrum->wanted_outputs);
}

float oc_cpu_spectrum_compute_wanted(oc_cpu_spectrum *spectrum, const oc_resampling *resampling) {
    start_in_float(spectrum, resampling, spectrum->wanted_outputs);
    const oc_cpu_plan *plan = &spectrum->transform->float_plan;
    uint32_t wanted_count = 0;
    for (uint32_t row = 0; row < plan->row_count; row++) {
        if (oc_cpu_plan_wants_row(plan, row, spectrum->wanted_outputs)) {
            plan->passes->transform_row(plan, row, &spectrum->scratch, (oc_row_bytes){0});
            wanted_count++;
        }
    }
    memset(spectrum->wanted_outputs, 0, oc_wanted_word_count(plan->shape) * sizeof(uint64_t));
    return (float)wanted_count / (float)plan->row_count;
}
