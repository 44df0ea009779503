#include "kernels/cpu/second_pass.h"

#include "demod/integers.h"

/* A row's lower half has the bins of its own residue, and its upper half those of the negative.
 * Their bytes gather in two tiles, which are put into bin order when full. */
typedef struct {
    oc_cpu_spectrum *spectrum;
    float byte_scale;
    uint32_t transformed_count; /* of the plan's rows */
    oc_stage_times *times;
    double *since_seconds;
} second_pass;

static uint32_t tile_lines(const oc_cpu_plan *plan) {
    return plan->shape.height / 2 % OC_TILE_LINES ? OC_TILE_LINES / 2 : OC_TILE_LINES;
}

static uint8_t *tile_line(const oc_cpu_spectrum *spectrum, bool upper, uint32_t residue) {
    const oc_cpu_plan *plan = spectrum->plan;
    return spectrum->scratch.tiles + (upper * OC_TILE_LINES + residue % tile_lines(plan)) *
                                         oc_tile_stride(1U << (plan->shape.row_log - 1));
}

/* A pooled byte is numbered by its lowest bin, which in the upper half is in the next row. */
static uint32_t upper_residue(const oc_cpu_plan *plan, uint32_t row) {
    return plan->shape.height - row - plan->interpolates;
}

static oc_row_bytes bytes_of_row(const second_pass *pass, uint32_t row) {
    const oc_cpu_spectrum *spectrum = pass->spectrum;
    return (oc_row_bytes){{tile_line(spectrum, false, row),
                           tile_line(spectrum, true, upper_residue(spectrum->plan, row))},
                          pass->byte_scale};
}

static void order_tile(oc_cpu_spectrum *spectrum, bool upper, uint32_t first_residue) {
    const oc_cpu_plan *plan = spectrum->plan;
    const uint32_t half = 1U << (plan->shape.row_log - 1);
    const uint32_t end =
        oc_divide_up(spectrum->transform->sizes.band.harmonic_end, 1U << plan->interpolates);
    if (first_residue < end)
        spectrum->transform->kernels->transpose_bytes(
            tile_line(spectrum, upper, 0), tile_lines(plan), half,
            plan->bin_of_byte + (upper ? half : 0), end - first_residue,
            spectrum->bytes + first_residue);
}

static void order_full_tiles(oc_cpu_spectrum *spectrum, uint32_t last_row) {
    const uint32_t lines = tile_lines(spectrum->plan);
    if (last_row % lines == lines - 1)
        order_tile(spectrum, false, last_row + 1 - lines);
    const uint32_t residue = upper_residue(spectrum->plan, last_row);
    if (residue % lines == 0 && residue < spectrum->plan->shape.height)
        order_tile(spectrum, true, residue);
}

static void widen_range(oc_cpu_spectrum *spectrum, oc_row_range range) {
    spectrum->range.mean_power = fminf(spectrum->range.mean_power, range.mean_power);
    spectrum->range.largest_power = fmaxf(spectrum->range.largest_power, range.largest_power);
}

/* This and the next function make the bytes from `row` on, and return the row after their last. */
static uint32_t finish_row(const second_pass *pass, uint32_t row) {
    oc_cpu_spectrum *spectrum = pass->spectrum;
    const oc_cpu_passes *passes = spectrum->plan->passes;
    oc_row_function *finish =
        row < pass->transformed_count ? passes->quantise_row : passes->transform_row;
    widen_range(spectrum, finish(spectrum->plan, row, &spectrum->scratch, bytes_of_row(pass, row)));
    oc_stage_lap(pass->times, "rows", pass->since_seconds);
    return row + 1;
}

static uint32_t interpolate_rows(second_pass *pass, uint32_t row) {
    oc_cpu_spectrum *spectrum = pass->spectrum;
    const oc_cpu_plan *plan = spectrum->plan;
    const uint32_t end = row + OC_POOLED_ROWS_AT_ONCE;
    while (pass->transformed_count <= end + 2 * OC_TAPS_BELOW)
        widen_range(spectrum, plan->passes->transform_row(plan, pass->transformed_count++,
                                                          &spectrum->scratch, (oc_row_bytes){0}));
    oc_stage_lap(pass->times, "rows", pass->since_seconds);
    const float largest_power =
        plan->passes->interpolate_rows(plan, row, &spectrum->scratch, bytes_of_row(pass, row));
    widen_range(spectrum, (oc_row_range){INFINITY, largest_power});
    oc_stage_lap(pass->times, "interpolate", pass->since_seconds);
    return end;
}

static bool make_bytes(second_pass *pass) {
    oc_cpu_spectrum *spectrum = pass->spectrum;
    const bool interpolates = spectrum->plan->interpolates;
    for (uint32_t row = 0; row < oc_two_pass_row_count(spectrum->plan->shape) - interpolates;) {
        row = interpolates ? interpolate_rows(pass, row) : finish_row(pass, row);
        if (isinf(spectrum->range.largest_power))
            return false;
        order_full_tiles(spectrum, row - 1);
        oc_stage_lap(pass->times, "bytes", pass->since_seconds);
    }
    return true;
}

bool oc_transform_rows(oc_cpu_spectrum *spectrum, float byte_scale, oc_stage_times *times,
                       double *since_seconds) {
    const oc_cpu_plan *plan = spectrum->plan;
    if (plan->interpolates)
        plan->passes->fill_outer_rows(plan, &spectrum->scratch);
    spectrum->range = (oc_row_range){INFINITY, 0};
    return make_bytes(&(second_pass){spectrum, byte_scale, 0, times, since_seconds});
}

void oc_requantise_rows(oc_cpu_spectrum *spectrum, float byte_scale) {
    make_bytes(&(second_pass){spectrum, byte_scale, spectrum->plan->row_count});
}
