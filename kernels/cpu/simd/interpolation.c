/* The odd bins of a spectrum in 16 bits, from the rows that hold its even bins. */
#include "kernels/cpu/simd/line.h"

enum { LINES = OC_POOLED_ROWS_AT_ONCE + 2 * OC_SIDE_TAPS - 1, PREFETCH_VECTORS = 4 };

static void conjugate_row(const oc_cpu_plan *plan, uint32_t from_row, uint32_t to_row,
                          oc_cpu_scratch *scratch) {
    const oc_point *from = oc_line_of(plan, from_row, scratch);
    oc_point *to = oc_line_of(plan, to_row, scratch);
    const size_t count = (size_t)1 << (plan->shape.row_log - OC_LANES_LOG);
    for (size_t index = 0; index < count; index++)
        oc_store_point(&to[index], oc_make_point(from[index].re, -from[index].im));
}

/* The columns are real, so their transforms are mirrored about the first and the last residue. */
void oc_fill_outer_rows(const oc_cpu_plan *plan, oc_cpu_scratch *scratch) {
    const uint32_t first = OC_TAPS_BELOW, last = first + plan->shape.height / 2;
    for (uint32_t distance = 1; distance <= OC_TAPS_BELOW; distance++) {
        conjugate_row(plan, first + distance, first - distance, scratch);
        conjugate_row(plan, last - distance, last + distance, scratch);
    }
}

/* Doubling first gives the square two more bits. It clamps only what counts as an overflow. */
OC_INLINE oc_real fine_square(oc_real value) {
    const oc_real doubled = oc_add_clamped(value, value);
    return OC_TIMES(doubled, doubled);
}

OC_INLINE void add_square(oc_real *power, oc_real value, bool is_first) {
    *power = is_first ? fine_square(value) : oc_add_unsigned(*power, fine_square(value));
}

/* Adds the squares of one part, real or imaginary, to the powers of the even and odd rows. */
OC_INLINE void add_squares(const oc_real *const *lines, size_t vector, bool is_first,
                           oc_real *powers) {
    oc_real values[LINES];
    OC_UNROLL
    for (size_t line = 0; line < LINES; line++) {
        values[line] = lines[line][vector];
        __builtin_prefetch(lines[line] + vector + PREFETCH_VECTORS);
        if (line < 2 * OC_SIDE_TAPS - 1)
            continue;
        const size_t row = line - (2 * OC_SIDE_TAPS - 1);
        const oc_real *below = values + row + OC_TAPS_BELOW;
        oc_real odd = {0};
        OC_UNROLL
        for (int tap = 0; tap < OC_SIDE_TAPS; tap++)
            odd += OC_TIMES(below[-tap] + below[1 + tap],
                            oc_splat((int16_t)oc_interpolation_tap(tap)));
        if (row == 0)
            add_square(&powers[0], below[0], is_first);
        add_square(&powers[2 * row + 1], odd, is_first);
        add_square(&powers[2 * row + 2], below[1], is_first);
        oc_end_step();
    }
}

float oc_interpolate_rows(const oc_cpu_plan *plan, uint32_t first_row, oc_cpu_scratch *scratch,
                          oc_row_bytes bytes) {
    const oc_real *lines[LINES];
    for (uint32_t line = 0; line < LINES; line++)
        lines[line] = &oc_line_of(plan, first_row + line, scratch)->re;
    const size_t count = (size_t)1 << (plan->shape.row_log - OC_LANES_LOG);
    const ptrdiff_t stride = (ptrdiff_t)oc_tile_stride(1U << (plan->shape.row_log - 1));
    const oc_real scale = oc_splat((oc_sample)(bytes.scale * OC_POOLED_POWER_UNIT * 32768));
    oc_real largest = {0};
    for (size_t index = 0; index < count; index += 2) {
        oc_real powers[2][2 * OC_POOLED_ROWS_AT_ONCE + 1];
#pragma GCC unroll 1
        for (size_t k = 0; k < 2; k++) {
            add_squares(lines, 2 * (index + k), true, powers[k]);
            add_squares(lines, 2 * (index + k) + 1, false, powers[k]);
        }
        uint8_t *to = oc_bytes_of_output(bytes, index);
        const ptrdiff_t step = index % OC_LEAF_POINTS < OC_LEAF_POINTS / 2 ? stride : -stride;
        OC_UNROLL
        for (size_t row = 0; row < OC_POOLED_ROWS_AT_ONCE; row++, to += step) {
            oc_real pooled[2];
            OC_UNROLL
            for (size_t k = 0; k < 2; k++) {
                const oc_real *three = powers[k] + 2 * row;
                pooled[k] = oc_larger_unsigned(oc_larger_unsigned(three[0], three[1]), three[2]);
                largest = oc_larger_unsigned(largest, pooled[k]);
            }
            oc_pack_two(OC_TIMES(pooled[0], scale), OC_TIMES(pooled[1], scale), to);
        }
    }
    /* Below half of full scale, neither a pair of bins nor their weighted sum can overflow. */
    return oc_largest_energy(largest, 2, 1) / 4;
}
