#include "kernels/cpu/spectrum.h"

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
    const oc_cpu_passes *int16_passes = wants_int16 ? int16_passes_for(kernels, shape) : NULL;
    if (int16_passes)
        OC_TRY(oc_cpu_plan_init(shape, int16_passes, &transform->int16_plan));
    return oc_cpu_plan_init(shape, kernels->float_passes, &transform->float_plan);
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
    OC_NEW_PAGES(spectrum->bytes,
                 sizes->band.harmonic_end + OC_TILE_LINES + 2 * OC_LONG_SCREEN_BLOCK);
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

static void order_tile(oc_cpu_spectrum *spectrum, const uint8_t *tile, uint32_t line_count,
                       uint32_t first_residue, bool upper) {
    const oc_cpu_transform *transform = spectrum->transform;
    const uint32_t half = 1U << (spectrum->plan->shape.row_log - 1);
    const uint32_t end = transform->sizes.band.harmonic_end;
    if (first_residue < end)
        transform->kernels->transpose_bytes(tile, line_count, half,
                                            spectrum->plan->bin_of_byte + (upper ? half : 0),
                                            end - first_residue, spectrum->bytes + first_residue);
}

/* A row's lower half has the bins of its own residue, and its upper half those of the negative.
 * Their bytes gather in two tiles, which are put into bin order when full. Returns false after an
 * overflow. */
static bool visit_rows(oc_cpu_spectrum *spectrum, oc_row_function *make_bytes, float byte_scale,
                       oc_stage_times *times, double *since_seconds) {
    const oc_cpu_plan *plan = spectrum->plan;
    const uint32_t height = plan->shape.height;
    const uint32_t lines = height / 2 % OC_TILE_LINES ? OC_TILE_LINES / 2 : OC_TILE_LINES;
    const size_t stride = oc_tile_stride(1U << (plan->shape.row_log - 1));
    uint8_t *lower = spectrum->scratch.tiles, *upper = lower + OC_TILE_LINES * stride;
    spectrum->range = (oc_row_range){INFINITY, 0};
    for (uint32_t row = 0; row <= height / 2; row++) {
        const oc_row_bytes bytes = {
            {lower + row % lines * stride, upper + (height - row) % lines * stride}, byte_scale};
        const oc_row_range range = make_bytes(plan, row, &spectrum->scratch, bytes);
        if (isinf(range.mean_power + range.largest_power))
            return false;
        spectrum->range.mean_power = fminf(spectrum->range.mean_power, range.mean_power);
        spectrum->range.largest_power = fmaxf(spectrum->range.largest_power, range.largest_power);
        oc_stage_lap(times, "rows", since_seconds);
        if (row % lines == lines - 1)
            order_tile(spectrum, lower, lines, row + 1 - lines, false);
        if (row % lines == 0 && row > 0)
            order_tile(spectrum, upper, lines, height - row, true);
        oc_stage_lap(times, "bytes", since_seconds);
    }
    return true;
}

void oc_cpu_spectrum_rescale(oc_cpu_spectrum *spectrum, float scale) {
    const oc_cpu_transform *transform = spectrum->transform;
    const float byte_scale = scale * spectrum->normalisation;
    spectrum->scale = scale;
    if (spectrum->plan)
        visit_rows(spectrum, spectrum->plan->passes->quantise_row, byte_scale, NULL, NULL);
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
    visit_rows(spectrum, spectrum->plan->passes->transform_row, scale * spectrum->normalisation,
               times, since_seconds);
    return OC_OK;
}

bool oc_cpu_spectrum_estimate(oc_cpu_spectrum *spectrum, const oc_int16_series *series,
                              const oc_resampling *resampling, float scale, oc_stage_times *times,
                              double *since_seconds) {
    const oc_cpu_plan *plan = spectrum->plan = &spectrum->transform->int16_plan;
    const double gain = series->gain * plan->gain;
    spectrum->normalisation = (float)(1 / (gain * gain * spectrum->transform->sizes.fft_length));
    /* The bytes come from two squares that are rounded to multiples of 2^15, and then shifted. */
    const double wanted_log = floor(log2((double)scale * spectrum->normalisation));
    const float byte_scale = (float)exp2(fmax(-30, fmin(-15, wanted_log)));
    spectrum->scale = byte_scale / spectrum->normalisation;
    spectrum->byte_shortfall = 32768 * spectrum->normalisation;
    const bool is_in_range = plan->passes->transform_columns(
        plan, resampling, (oc_samples){series->values, 0}, NULL, &spectrum->scratch);
    oc_stage_lap(times, "columns", since_seconds);
    return is_in_range &&
           visit_rows(spectrum, plan->passes->transform_row, byte_scale, times, since_seconds);
}

void oc_cpu_spectrum_want(oc_cpu_spectrum *spectrum, uint32_t bin) {
    const oc_cpu_plan *plan = &spectrum->transform->float_plan;
    oc_cpu_plan_want_row(plan, oc_position_of_bin(plan->shape, bin).row, spectrum->wanted_outputs);
}

float oc_cpu_spectrum_compute_wanted(oc_cpu_spectrum *spectrum, const oc_resampling *resampling) {
    start_in_float(spectrum, resampling, spectrum->wanted_outputs);
    const oc_cpu_plan *plan = &spectrum->transform->float_plan;
    const oc_row_bytes unused = {{spectrum->scratch.tiles, spectrum->scratch.tiles}, 0};
    const uint32_t row_count = oc_two_pass_row_count(plan->shape);
    uint32_t wanted_count = 0;
    for (uint32_t row = 0; row < row_count; row++) {
        if (oc_cpu_plan_wants_row(plan, row, spectrum->wanted_outputs)) {
            plan->passes->transform_row(plan, row, &spectrum->scratch, unused);
            wanted_count++;
        }
    }
    memset(spectrum->wanted_outputs, 0, oc_wanted_word_count(plan->shape) * sizeof(uint64_t));
    return (float)wanted_count / (float)row_count;
}
