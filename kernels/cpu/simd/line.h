/* The twisted FFT of a line of vectors, each lane on its own. It goes depth first, so that all but
 * its first steps stay in the first-level cache, and hands over each finished leaf at once, so that
 * the caller's memory traffic is spread between the arithmetic. */
#ifndef OC_LINE_H
#define OC_LINE_H

#include "kernels/cpu/simd/vector.h"

OC_INLINE oc_point oc_load_point(const oc_point *from) {
    return oc_make_point(from->re, from->im);
}

OC_INLINE void oc_store_point(oc_point *to, oc_point point) {
    to->re = point.re;
    to->im = point.im;
}

OC_INLINE oc_point *oc_line_of(const oc_cpu_plan *plan, uint32_t row,
                               const oc_cpu_scratch *scratch) {
    return (oc_point *)((oc_sample *)scratch->rows + plan->offset_of_row[row]);
}

/* Pass two leaves a leaf's outputs for the row's lower half, and then those for its upper half. */
OC_INLINE uint8_t *oc_bytes_of_output(oc_row_bytes bytes, size_t index) {
    const size_t half_leaf = OC_LEAF_POINTS / 2;
    return bytes.halves[index / half_leaf % 2] +
           (index / OC_LEAF_POINTS * half_leaf + index % half_leaf) * OC_LANES;
}

/* Stops the compiler from carrying one step's results to the next in registers that it lacks. */
OC_INLINE void oc_end_step(void) {
    __asm__ volatile("" ::: "memory");
}

typedef struct {
    oc_point power[3]; /* w, w^2 and w^3, each times the gain */
    float gain;
} oc_node;

OC_INLINE oc_node oc_load_node(const oc_node_table *nodes, size_t number) {
    oc_node node;
    node.gain = oc_gain_of_levels(2);
    OC_UNROLL
    for (int k = 0; k < 3; k++)
        node.power[k] = oc_make_point(oc_splat_twiddle(nodes->re[k][number]),
                                      oc_splat_twiddle(nodes->im[k][number]));
    return node;
}

/* oc_butterfly() with a node's twiddle, whose gain `a` must get too. It has a shorter form for
 * inputs whose imaginary parts are zero. */
OC_INLINE void oc_line_butterfly(oc_point *a, oc_point *b, const oc_node *node, bool is_real) {
    const oc_point w = node->power[1];
    *a = oc_make_point(OC_TIMES_CONSTANT(a->re, node->gain), OC_TIMES_CONSTANT(a->im, node->gain));
    if (!is_real) {
        oc_butterfly_in_range(a, b, w);
        return;
    }
    const oc_point sum = oc_make_point(a->re + OC_TIMES(w.re, b->re), OC_TIMES(w.im, b->re));
    *b = oc_make_point(a->re - OC_TIMES(w.re, b->re), -sum.im);
    *a = sum;
}

/* Equal to oc_twisted_dft() of four points, with a third of its multiply-adds turned into plain
 * additions, which many processors run beside them. */
OC_INLINE void oc_radix_4(oc_point *p, const oc_node *node, bool is_real) {
    const oc_point w = node->power[0], cube = node->power[2];
    oc_line_butterfly(&p[0], &p[2], node, is_real);
    if (is_real) {
        const oc_real first = p[1].re, third = p[3].re;
        const oc_point turned = oc_make_point(OC_TIMES(w.re, first), OC_TIMES(w.im, first));
        p[1] = oc_make_point(turned.re + OC_TIMES(cube.re, third),
                             turned.im + OC_TIMES(cube.im, third));
        p[3] = oc_make_point(turned.re - OC_TIMES(cube.re, third),
                             turned.im - OC_TIMES(cube.im, third));
    } else {
        p[1] = oc_multiply(w, p[1]);
        oc_butterfly_in_range(&p[1], &p[3], cube);
    }
    const oc_point a = p[0], b = p[1], c = p[2], d = oc_as_computed(p[3]);
    p[0] = oc_make_point(a.re + b.re, a.im + b.im);
    p[1] = oc_make_point(a.re - b.re, a.im - b.im);
    p[2] = oc_make_point(c.re + d.im, c.im - d.re);
    p[3] = oc_make_point(c.re - d.im, c.im + d.re);
}

/* With `is_real`, only the real parts of `from` are read. */
OC_INLINE void oc_load_points(const oc_point *from, size_t stride, int count, bool is_real,
                              oc_point *points) {
    OC_UNROLL
    for (int k = 0; k < count; k++)
        points[k] = oc_make_point(from[(size_t)k * stride].re,
                                  is_real ? oc_splat(0) : from[(size_t)k * stride].im);
}

OC_INLINE void oc_add_energies(oc_real *energy, const oc_point *points, int count, bool is_real) {
    OC_UNROLL
    for (int k = 0; k < count; k++) {
        oc_add_energy(energy, points[k].re);
        if (!is_real)
            oc_add_energy(energy, points[k].im);
    }
}

OC_INLINE void oc_store_four(oc_point *to, size_t stride, const oc_point *points) {
    OC_UNROLL
    for (size_t k = 0; k < 4; k++)
        oc_store_point(&to[k * stride], points[k]);
}

/* Memory keeps up only if requests are spread evenly over the arithmetic. So the caller gives a
 * function that makes a few, which is called for each butterfly of four with the size of its block.
 */
typedef struct {
    void (*prefetch)(void *context, size_t block_points);
    void *context;
} oc_prefetcher;

#define OC_NO_PREFETCH ((oc_prefetcher){0})

/* Two levels of the tree from `node`, whose block is four strides long. It adds the
 * inputs to `energy`, unless that is NULL. */
OC_INLINE void oc_step_4(const oc_point *from, bool is_real, oc_point *to, size_t stride,
                         oc_node node, oc_prefetcher ahead, oc_real *energy) {
    for (size_t index = 0; index < stride; index++) {
        if (ahead.prefetch)
            ahead.prefetch(ahead.context, 4 * stride);
        oc_point points[4];
        oc_load_points(from + index, stride, 4, is_real, points);
        if (energy)
            oc_add_energies(energy, points, 4, is_real);
        oc_radix_4(points, &node, is_real);
        oc_store_four(to + index, stride, points);
    }
    oc_end_step();
}

OC_INLINE oc_node oc_load_root(const oc_node_table *nodes, float gain) {
    oc_node root = oc_load_node(nodes, 1);
    root.gain = gain;
    return root;
}

/* The first three levels. */
OC_INLINE void oc_step_8(const oc_point *from, bool is_real, oc_point *to, size_t stride,
                         const oc_node_table *nodes, float root_gain, oc_real *energy) {
    for (size_t index = 0; index < stride; index++) {
        const oc_node root = oc_load_root(nodes, root_gain);
        oc_point points[8];
        oc_load_points(from + index, stride, 8, is_real, points);
        oc_add_energies(energy, points, 8, is_real);
        OC_UNROLL
        for (int k = 0; k < 4; k++)
            oc_line_butterfly(&points[k], &points[k + 4], &root, is_real);
        OC_UNROLL
        for (size_t half = 0; half < 2; half++) {
            const oc_node node = oc_load_node(nodes, 2 + half);
            oc_radix_4(points + 4 * half, &node, false);
            oc_store_four(to + index + 4 * half * stride, stride, points + 4 * half);
            oc_end_step();
        }
    }
}

/* The first step of a line of 2^`length_log` points, at least 64. `input` may be `line`, and
 * `root_gain` is the gain of the first node's twiddles. Returns
 * oc_largest_energy() of the input. */
OC_INLINE float oc_start_line(const oc_point *input, bool is_real, oc_point *line,
                              uint32_t length_log, const oc_node_table *nodes, float root_gain) {
    oc_real energy = {0};
    if (length_log % 2)
        oc_step_8(input, is_real, line, (size_t)1 << (length_log - 3), nodes, root_gain, &energy);
    else
        oc_step_4(input, is_real, line, (size_t)1 << (length_log - 2),
                  oc_load_root(nodes, root_gain), OC_NO_PREFETCH, &energy);
    return oc_largest_energy(energy, (size_t)2 << length_log, oc_gain_of_levels(2) / root_gain);
}

/* Takes the four results from place `first` on. It shares the prefetcher's context. */
typedef void oc_four_function(void *context, oc_point *line, size_t first, const oc_point *results);

OC_INLINE void oc_keep_four(void *context, oc_point *line, size_t first, const oc_point *results) {
    (void)context;
    oc_store_four(line + first, 1, results);
}

OC_INLINE bool oc_wants_any(uint64_t wanted, size_t first, size_t count) {
    return wanted == OC_WHOLE_LEAF || (wanted >> first & ((1U << count) - 1));
}

/* Finishes the leaf from place `first` on; the leaves before it are finished. Within a leaf it goes
 * level by level, which gives the processor many independent butterflies. `wanted` has a bit for
 * each of the leaf's places, and the butterflies that lead to no wanted place are left out. */
OC_INLINE void oc_finish_leaf(oc_point *line, uint32_t length_log, size_t first,
                              const oc_node_table *nodes, uint64_t wanted,
                              oc_four_function *take_four, oc_prefetcher ahead) {
    const size_t heap_index = ((size_t)1 << length_log) + first;
    const uint32_t block_log = length_log - 2 - length_log % 2;
    const uint32_t starting_log = (uint32_t)__builtin_ctzll(first | 1ULL << block_log) & ~1U;
    oc_point *leaf = line + first;
    for (uint32_t size_log = starting_log; size_log > OC_LEAF_LOG; size_log -= 2)
        oc_step_4(leaf, false, leaf, (size_t)1 << (size_log - 2),
                  oc_load_node(nodes, heap_index >> size_log), OC_NO_PREFETCH, NULL);
    if (starting_log >= OC_LEAF_LOG && wanted)
        oc_step_4(leaf, false, leaf, OC_LEAF_POINTS / 4,
                  oc_load_node(nodes, heap_index >> OC_LEAF_LOG), ahead, NULL);
    for (size_t index = 0; index < OC_LEAF_POINTS; index += 16)
        if (oc_wants_any(wanted, index, 16))
            oc_step_4(leaf + index, false, leaf + index, 4,
                      oc_load_node(nodes, (heap_index + index) / 16), ahead, NULL);
    for (size_t index = 0; index < OC_LEAF_POINTS; index += 4) {
        if (!oc_wants_any(wanted, index, 4))
            continue;
        const oc_node node = oc_load_node(nodes, (heap_index + index) / 4);
        oc_point points[4];
        ahead.prefetch(ahead.context, 4);
        oc_load_points(leaf + index, 1, 4, false, points);
        oc_radix_4(points, &node, false);
        take_four(ahead.context, line, first + index, points);
    }
    oc_end_step();
}

#endif
