#include "kernels/two_pass/two_pass.h"

#include "demod/integers.h"

/* Each wrap adds work for every point; past this a library is faster. */
enum { MAX_WRAPS = 16 };

bool oc_two_pass_shape_find(uint32_t fft_length, uint32_t sample_count, uint32_t row_log,
                            uint32_t least_column_log, uint32_t most_column_log,
                            oc_two_pass_shape *shape) {
    if (fft_length % (1U << (row_log + least_column_log)) != 0)
        return false;
    const uint32_t height = fft_length >> row_log;
    const uint32_t filled_rows = oc_divide_up(sample_count, 1U << row_log);
    uint32_t column_log = least_column_log;
    while (column_log < most_column_log && height % (2U << column_log) == 0 &&
           1U << column_log < filled_rows)
        column_log++;
    *shape = (oc_two_pass_shape){
        .row_log = row_log,
        .column_log = column_log,
        .height = height,
        .coset_count = height >> column_log,
        .wrap_count = oc_divide_up(filled_rows, 1U << column_log),
    };
    return shape->wrap_count <= MAX_WRAPS;
}

uint32_t oc_reverse_bits(uint32_t value, uint32_t bits) {
    uint32_t reversed = 0;
    for (uint32_t bit = 0; bit < bits; bit++)
        reversed |= (value >> bit & 1) << (bits - 1 - bit);
    return reversed;
}

oc_complex oc_root_of_unity(double numerator, double denominator) {
    const double angle_rad = -2 * M_PI * numerator / denominator;
    return (oc_complex){(float)cos(angle_rad), (float)sin(angle_rad)};
}

oc_complex oc_twist(int64_t line, uint32_t line_count, uint32_t level) {
    return oc_root_of_unity((double)line, (double)line_count * (2U << level));
}
