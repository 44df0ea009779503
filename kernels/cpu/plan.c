#include "kernels/cpu/plan.h"

#include "demod/integers.h"
#include "kernels/cpu/kernels.h"
#include "kernels/two_pass/two_pass.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

enum { LEAST_ROW_LOG = 10, LEAST_COLUMN_LOG = 6, MOST_COLUMN_LOG = 10 };

bool oc_cpu_shape_find(uint32_t fft_length, uint32_t sample_count, oc_two_pass_shape *shape) {
    /* Columns of 256 fit the first-level cache, and rows take the rest. */
    const int spare_log = __builtin_ctz(fft_length) - 8;
    const uint32_t row_log = (uint32_t)fmax(LEAST_ROW_LOG, fmin(OC_MOST_ROW_LOG, spare_log));
    return oc_two_pass_shape_find(fft_length, sample_count, row_log, LEAST_COLUMN_LOG,
                                  MOST_COLUMN_LOG, shape);
}

bool oc_cpu_shape_halve(oc_two_pass_shape shape, oc_two_pass_shape *halved) {
    *halved = shape;
    halved->wrap_count = 2;
    /* Shorter rows save more, as long as they still hold a leaf of the widest vectors. */
    if (shape.row_log > LEAST_ROW_LOG + 1) {
        halved->row_log--;
    } else {
        halved->column_log--;
        halved->height /= 2;
    }
    return shape.coset_count == 3 && shape.wrap_count == 1 &&
           halved->column_log >= LEAST_COLUMN_LOG;
}

/* The first and the last odd row need even rows beyond the ends of the spectrum's. */
static uint32_t outer_rows_of(const oc_cpu_plan *plan) {
    return plan->interpolates ? OC_TAPS_BELOW : 0;
}

static oc_status new_numbers(const oc_cpu_plan *plan, size_t count, void **numbers) {
    char *bytes;
    OC_NEW_PAGES(bytes, count * plan->passes->sample_bytes);
    *numbers = bytes;
    return OC_OK;
}

/* Power `k + 1` of a node's twiddle, times `gain`. */
static oc_complex node_twiddle(float gain, int k, uint32_t level, uint32_t index,
                               double shift_bins) {
    const oc_complex power =
        oc_root_of_unity((k + 1) * (oc_reverse_bits(index, level) + shift_bins), 4U << level);
    return (oc_complex){gain * power.re, gain * power.im};
}

static void set_coset_node(oc_cpu_plan *plan, uint32_t coset, uint32_t level, uint32_t index) {
    oc_node_table *nodes = &plan->coset_nodes[coset];
    const float gain = level == 0 ? plan->passes->series_gain : plan->passes->gain_of_levels(2);
    for (int k = 0; k < 3; k++) {
        const oc_complex power =
            node_twiddle(gain, k, level, index, (double)coset / plan->shape.coset_count);
        nodes->re[k][(1U << level) + index] = plan->passes->encode_twiddle(power.re);
        nodes->im[k][(1U << level) + index] = plan->passes->encode_twiddle(power.im);
    }
}

static void set_lane_root(oc_cpu_plan *plan, size_t index, float value) {
    const size_t sample_bytes = plan->passes->sample_bytes;
    const uint32_t bits = plan->passes->encode_twiddle(value);
    memcpy((char *)plan->lane_roots + index * sample_bytes, &bits, sample_bytes);
}

static void plan_coset(oc_cpu_plan *plan, uint32_t coset, size_t *next_offset) {
    const oc_two_pass_shape shape = plan->shape;
    const uint32_t length = 1U << shape.column_log;
    for (uint32_t level = 0; level + 1 < shape.column_log; level++)
        for (uint32_t index = 0; index < 1U << level; index++)
            set_coset_node(plan, coset, level, index);
    for (uint32_t index = 0; index < length; index++) {
        const uint32_t output = oc_reverse_bits(index, shape.column_log);
        const uint32_t residue = output * shape.coset_count + coset;
        if (oc_coset_is_paired(shape, coset)) {
            const uint32_t mirror =
                oc_reverse_bits(oc_mirror_output(shape, coset, output), shape.column_log);
            plan->mirror_indices[(coset != 0) * length + index] = mirror;
            if (mirror > index)
                continue;
        }
        const uint32_t row = outer_rows_of(plan) + oc_min_u32(residue, shape.height - residue);
        plan->output_of_row[row] = coset * length + index;
        plan->offset_of_output[coset * length + index] = plan->offset_of_row[row] = *next_offset;
        *next_offset += plan->row_stride;
    }
}

static oc_status plan_columns(oc_cpu_plan *plan) {
    const oc_two_pass_shape shape = plan->shape;
    const size_t length = (size_t)1 << shape.column_log, cosets = shape.coset_count / 2 + 1;
    OC_NEW_PAGES(plan->coset_nodes, cosets);
    OC_NEW(plan->offset_of_output, cosets * length);
    OC_NEW(plan->offset_of_row, plan->row_count + 1);
    OC_NEW(plan->output_of_row, plan->row_count);
    OC_NEW(plan->mirror_indices, 2 * length);
    OC_NEW(plan->wrap_turns, shape.coset_count);
    size_t next_offset = 0;
    for (uint32_t coset = 0; coset < cosets; coset++)
        plan_coset(plan, coset, &next_offset);
    for (uint32_t row = 0; row < outer_rows_of(plan); row++, next_offset += 2 * plan->row_stride) {
        plan->offset_of_row[row] = next_offset;
        plan->offset_of_row[plan->row_count - 1 - row] = next_offset + plan->row_stride;
    }
    for (uint32_t turn = 0; turn < shape.coset_count; turn++)
        plan->wrap_turns[turn] = oc_root_of_unity(turn, shape.coset_count);
    return OC_OK;
}

static oc_status plan_rows(oc_cpu_plan *plan) {
    const oc_two_pass_shape shape = plan->shape;
    const uint32_t lanes = plan->passes->lanes, lanes_log = (uint32_t)__builtin_ctz(lanes);
    const uint32_t vectors_log = shape.row_log - lanes_log, vectors = 1U << vectors_log;
    OC_NEW_PAGES(plan->roots, 1);
    for (uint32_t index = 0; index < vectors / 4; index++) {
        for (int k = 0; k < 3; k++) {
            const oc_complex power =
                node_twiddle(plan->passes->gain_of_levels(2), k, vectors_log, index, 0);
            plan->roots->re[k][index] = power.re;
            plan->roots->im[k][index] = power.im;
        }
    }
    OC_TRY(new_numbers(plan, (size_t)2 * vectors * lanes_log, &plan->lane_roots));
    for (uint32_t leaf = 0; leaf < vectors; leaf++) {
        for (uint32_t level = 0; level < lanes_log; level++) {
            const size_t place =
                leaf % lanes + (size_t)2 * lanes * (leaf / lanes * lanes_log + level);
            const oc_complex root =
                oc_root_of_unity(oc_reverse_bits(leaf, vectors_log), 2U << (vectors_log + level));
            set_lane_root(plan, place, root.re);
            set_lane_root(plan, place + lanes, root.im);
        }
    }
    OC_NEW(plan->row_twists, (size_t)plan->row_count * shape.row_log);
    for (uint32_t row = 0; row < plan->row_count; row++)
        for (uint32_t level = 0; level < shape.row_log; level++)
            plan->row_twists[row * shape.row_log + level] =
                oc_twist((int64_t)row - outer_rows_of(plan), shape.height, level);
    return OC_OK;
}

/* Follows finish_square() in simd/rows.c. */
static oc_status plan_output_indices(oc_cpu_plan *plan) {
    const oc_two_pass_shape shape = plan->shape;
    const uint32_t length = 1U << shape.row_log, lanes = plan->passes->lanes;
    OC_NEW(plan->index_of_column, length);
    OC_NEW(plan->bin_of_byte, length);
    for (uint32_t column = 0; column < length; column++) {
        const uint32_t reversed = oc_reverse_bits(column, shape.row_log);
        const uint32_t vector = reversed / lanes, output = reversed % lanes, upper = output % 2;
        const uint32_t half_leaf = OC_LEAF_POINTS * lanes / 2, leaf = vector / OC_LEAF_POINTS;
        const uint32_t square = vector % OC_LEAF_POINTS / lanes;
        const uint32_t within = (square * lanes / 2 + output / 2) * lanes + vector % lanes;
        plan->index_of_column[column] = (2 * leaf + upper) * half_leaf + within;
        plan->bin_of_byte[upper * length / 2 + leaf * half_leaf + within] =
            (upper ? length - 1 - column : column) * shape.height;
    }
    return OC_OK;
}

/* A line of an odd length starts with one level, which has the gain of two. */
static double gain_of_line(const oc_cpu_passes *passes, uint32_t length_log) {
    return passes->gain_of_levels(length_log + length_log % 2);
}

oc_status oc_cpu_plan_init(oc_two_pass_shape shape, bool interpolates, const oc_cpu_passes *passes,
                           oc_cpu_plan *plan) {
    const uint32_t lanes_log = (uint32_t)__builtin_ctz(passes->lanes);
    *plan = (oc_cpu_plan){
        .passes = passes,
        .shape = shape,
        .interpolates = interpolates,
        .spectrum_shape = {.row_log = shape.row_log, .height = shape.height << interpolates},
        .row_stride =
            ((size_t)2 << shape.row_log) + (size_t)10 * OC_CACHE_LINE_BYTES / passes->sample_bytes,
        .gain = oc_gain_of_wraps(passes, shape) * passes->series_gain / passes->gain_of_levels(2) *
                gain_of_line(passes, shape.column_log) *
                gain_of_line(passes, shape.row_log - lanes_log) * passes->gain_of_levels(lanes_log),
    };
    plan->row_count = oc_two_pass_row_count(shape) + 2 * outer_rows_of(plan);
    OC_TRY(plan_columns(plan));
    OC_TRY(plan_rows(plan));
    return plan_output_indices(plan);
}

void oc_cpu_plan_free(oc_cpu_plan *plan) {
    oc_free_pages(plan->roots);
    oc_free_pages(plan->coset_nodes);
    oc_free_pages(plan->lane_roots);
    free(plan->wrap_turns);
    free(plan->row_twists);
    free(plan->offset_of_output);
    free(plan->offset_of_row);
    free(plan->output_of_row);
    free(plan->mirror_indices);
    free(plan->index_of_column);
    free(plan->bin_of_byte);
}

static void want_output(uint32_t output, uint64_t *wanted_outputs) {
    wanted_outputs[output / OC_LEAF_POINTS] |= 1ULL << output % OC_LEAF_POINTS;
}

void oc_cpu_plan_want_row(const oc_cpu_plan *plan, uint32_t row, uint64_t *wanted_outputs) {
    const uint32_t output = plan->output_of_row[row], length = 1U << plan->shape.column_log;
    const uint32_t coset = output / length, index = output % length;
    want_output(output, wanted_outputs);
    if (oc_coset_is_paired(plan->shape, coset))
        want_output(output - index + plan->mirror_indices[(coset != 0) * length + index],
                    wanted_outputs);
}

bool oc_cpu_plan_wants_row(const oc_cpu_plan *plan, uint32_t row, const uint64_t *wanted_outputs) {
    const uint32_t output = plan->output_of_row[row];
    return wanted_outputs[output / OC_LEAF_POINTS] >> output % OC_LEAF_POINTS & 1;
}

oc_status oc_cpu_scratch_init(const oc_cpu_plan *plan, oc_cpu_scratch *scratch) {
    const oc_two_pass_shape shape = plan->shape;
    const uint32_t row_length = 1U << shape.row_log, point_numbers = 2 * plan->passes->lanes;
    oc_two_pass_shape halved;
    const oc_two_pass_shape tallest = oc_cpu_shape_halve(shape, &halved) ? halved : shape;
    const uint32_t filled_rows = tallest.wrap_count << tallest.column_log;
    OC_TRY(new_numbers(plan, plan->row_count * plan->row_stride, &scratch->rows));
    OC_TRY(new_numbers(plan,
                       oc_strip_stride(filled_rows) * OC_PANEL_BYTES / plan->passes->sample_bytes,
                       &scratch->panel));
    OC_TRY(new_numbers(plan, (size_t)point_numbers << shape.column_log, &scratch->line));
    OC_NEW(scratch->cursors, filled_rows);
    OC_NEW_PAGES(scratch->tiles, (size_t)2 * OC_TILE_LINES * oc_tile_stride(row_length / 2));
    OC_NEW_PAGES(scratch->row_nodes, 1);
    return OC_OK;
}

void oc_cpu_scratch_free(oc_cpu_scratch *scratch) {
    oc_free_pages(scratch->rows);
    oc_free_pages(scratch->panel);
    oc_free_pages(scratch->line);
    free(scratch->cursors);
    oc_free_pages(scratch->tiles);
    oc_free_pages(scratch->row_nodes);
}
