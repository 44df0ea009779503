/* Pass two. The levels between vectors are a line's; for those within a vector, a square of vectors
 * is transposed so that each lane again holds a transform of its own. */
#include "kernels/cpu/simd/line.h"

enum { HALF_LANES = OC_LANES / 2 };

typedef struct {
    oc_point lane_twists[OC_LANES_LOG];
    const oc_point *lane_roots;
} row_pass;

static void twist_level(const oc_root_table *restrict roots, const oc_complex *twists,
                        uint32_t level, oc_node_table *restrict nodes) {
    const size_t count = (size_t)1 << level;
    const oc_complex w = twists[level + 1], square = twists[level];
    const oc_complex powers[] = {
        w, square, {w.re * square.re - w.im * square.im, w.re * square.im + w.im * square.re}};
    for (int k = 0; k < 3; k++) {
        for (size_t index = 0; index < count; index++) {
            const float re = roots->re[k][index], im = roots->im[k][index];
            nodes->re[k][count + index] = oc_encode_twiddle(powers[k].re * re - powers[k].im * im);
            nodes->im[k][count + index] = oc_encode_twiddle(powers[k].re * im + powers[k].im * re);
        }
    }
}

OC_INLINE oc_point lane_twiddle(const row_pass *pass, size_t square, size_t level) {
    return oc_multiply(pass->lane_twists[level], pass->lane_roots[square * OC_LANES_LOG + level]);
}

/* Transposes a square and does its first level, with the gain of all its levels. Each call to
 * oc_load_transposed() keeps only half its results: the compiler drops the others, and all that is
 * live fits in registers. */
OC_INLINE void split_square(const row_pass *pass, const oc_point *vectors, size_t square,
                            oc_point *halves) {
    const oc_point w = lane_twiddle(pass, square, 0);
    oc_real re[OC_LANES], im[OC_LANES];
    oc_point turned[HALF_LANES];
    oc_load_transposed(&vectors->re, re);
    oc_load_transposed(&vectors->im, im);
    OC_UNROLL
    for (int k = 0; k < HALF_LANES; k++)
        turned[k] =
            oc_as_computed(oc_multiply(w, oc_make_point(re[HALF_LANES + k], im[HALF_LANES + k])));
    oc_end_step();
    oc_load_transposed(&vectors->re, re);
    OC_UNROLL
    for (int k = 0; k < HALF_LANES; k++) {
        const oc_real own = oc_shrunk(re[k], OC_LANES_LOG);
        halves[k].re = own + turned[k].re;
        halves[HALF_LANES + k].re = own - turned[k].re;
    }
    oc_load_transposed(&vectors->im, im);
    OC_UNROLL
    for (int k = 0; k < HALF_LANES; k++) {
        const oc_real own = oc_shrunk(im[k], OC_LANES_LOG);
        halves[k].im = own + turned[k].im;
        halves[HALF_LANES + k].im = own - turned[k].im;
    }
}

/* A leaf's outputs are those of the row's lower half, and then those of its upper half, which are
 * the odd outputs. plan_output_indices() in plan.c follows this order. */
OC_INLINE void finish_square(const row_pass *pass, const oc_point *halves, size_t square,
                             oc_output *outputs) {
    oc_point twiddles[OC_LANES_LOG - 1];
    OC_UNROLL
    for (size_t level = 1; level < OC_LANES_LOG; level++)
        twiddles[level - 1] = lane_twiddle(pass, square, level);
    OC_UNROLL
    for (size_t start = 0; start < OC_LANES; start += HALF_LANES) {
        oc_point points[HALF_LANES];
        oc_load_points(halves + start, 1, HALF_LANES, false, points);
        oc_twisted_dft(points, OC_LANES_LOG - 1, twiddles);
        OC_UNROLL
        for (size_t k = 0; k < HALF_LANES; k++)
            outputs[k % 2 * OC_LEAF_POINTS / 2 + (start + k) / 2] = oc_output_of(points[k]);
        OC_UNROLL
        for (int level = 0; level < OC_LANES_LOG - 1; level++)
            twiddles[level] = oc_block_twiddle(twiddles[level], 1 << level);
    }
}

OC_INLINE void prefetch_point(void *context, size_t block_points) {
    const oc_point **upcoming = context;
    (void)block_points;
    oc_prefetch_bytes(*upcoming, sizeof **upcoming);
    ++*upcoming;
}

OC_INLINE void finish_squares(const row_pass *pass, const oc_point *leaf, size_t first,
                              oc_output *outputs, const oc_point **upcoming) {
    oc_point halves[OC_LEAF_POINTS];
    for (size_t start = 0; start < OC_LEAF_POINTS; start += OC_LANES)
        split_square(pass, leaf + start, (first + start) / OC_LANES, halves + start);
    for (size_t start = 0; start < OC_LEAF_POINTS; start += OC_LANES) {
        OC_UNROLL
        for (int k = 0; k < OC_LANES / 4; k++)
            prefetch_point(upcoming, OC_LANES);
        finish_square(pass, halves + start, (first + start) / OC_LANES, outputs + start / 2);
    }
}

OC_INLINE void quantise_leaf(const oc_output *outputs, size_t first, oc_row_bytes bytes,
                             oc_real *largest) {
    for (size_t half = 0; half < 2; half++)
        for (size_t k = 0; k < OC_LEAF_POINTS / 2; k += 4)
            oc_quantise_four(outputs + half * OC_LEAF_POINTS / 2 + k, bytes.scale,
                             bytes.halves[half] + (first / 2 + k) * OC_LANES, largest);
}

oc_row_range oc_quantise_row(const oc_cpu_plan *plan, uint32_t row, oc_cpu_scratch *scratch,
                             oc_row_bytes bytes) {
    const oc_output *outputs = (const oc_output *)oc_line_of(plan, row, scratch);
    oc_real largest = {0};
    for (size_t first = 0; first * OC_LANES < 1U << plan->shape.row_log; first += OC_LEAF_POINTS)
        quantise_leaf(outputs + first, first, bytes, &largest);
    return (oc_row_range){INFINITY, oc_largest_energy(largest, 2, 1)};
}

oc_row_range oc_transform_row(const oc_cpu_plan *plan, uint32_t row, oc_cpu_scratch *scratch,
                              oc_row_bytes bytes) {
    const uint32_t vectors_log = plan->shape.row_log - OC_LANES_LOG;
    const oc_complex *twists = plan->row_twists + (size_t)row * plan->shape.row_log;
    row_pass pass = {
        .lane_roots = plan->lane_roots,
    };
    for (uint32_t level = 0; level < OC_LANES_LOG; level++) {
        const oc_complex twist = twists[vectors_log + level];
        const float gain = level == 0 ? oc_gain_of_levels(OC_LANES_LOG) : oc_twist_gain;
        pass.lane_twists[level] =
            oc_make_point(oc_splat_twiddle(oc_encode_twiddle(gain * twist.re)),
                          oc_splat_twiddle(oc_encode_twiddle(gain * twist.im)));
    }
    oc_node_table *nodes = scratch->row_nodes;
    twist_level(plan->roots, twists, 0, nodes);
    for (uint32_t level = 2 - vectors_log % 2; level < vectors_log; level += 2)
        twist_level(plan->roots, twists, level, nodes);

    oc_point *line = oc_line_of(plan, row, scratch);
    const oc_point *next_line = oc_line_of(plan, row + 1, scratch);
    for (size_t byte = 0; byte < sizeof *line << vectors_log; byte += OC_SMALL_PAGE_BYTES)
        oc_prefetch_bytes((const char *)next_line + byte, 1);
    const float energy = oc_start_line(line, false, line, vectors_log, nodes, oc_gain_of_levels(2));
    if (isinf(energy))
        return (oc_row_range){INFINITY, INFINITY};
    oc_real largest = {0};
    for (size_t first = 0; first < (size_t)1 << vectors_log; first += OC_LEAF_POINTS) {
        oc_output *outputs = (oc_output *)line + first; /* over values that are used up */
        const oc_point *upcoming = next_line + first;
        oc_finish_leaf(line, vectors_log, first, nodes, OC_WHOLE_LEAF, oc_keep_four,
                       (oc_prefetcher){prefetch_point, &upcoming});
        finish_squares(&pass, line + first, first, outputs, &upcoming);
        if (bytes.halves[0])
            quantise_leaf(outputs, first, bytes, &largest);
    }
    return (oc_row_range){energy / (float)(1U << vectors_log), oc_largest_energy(largest, 2, 1)};
}
