/* Tables and scratch space for the two-pass FFT on the CPU.
 *
 * A line is transformed in place, which leaves it in bit-reversed order. Its butterflies form a
 * binary tree, numbered from 1 like a heap, and all butterflies of a node share one twiddle.
 * Complex vectors are stored as a vector of real parts and then one of imaginary parts. */
#ifndef OC_CPU_PLAN_H
#define OC_CPU_PLAN_H

#include "kernels/cpu/interpolation.h"
#include "kernels/device/spectrum_layout.h"
#include "wrappers/fft/real_fft.h"

enum {
    OC_CACHE_LINE_BYTES = 64,
    OC_PANEL_BYTES = 256, /* of each row of samples, which pass one gathers at once */
    OC_LEAF_LOG = 6,      /* a line is finished this many levels, and so many points, at a time */
    OC_LEAF_POINTS = 1 << OC_LEAF_LOG,
    OC_TILE_LINES = 64, /* rows whose bytes are put in bin order together: a cache line of bins */
};

#define OC_WHOLE_LEAF UINT64_MAX /* a bit for each of its points */

/* Powers 1 to 3 of each node's twiddle; a node does two levels. The odd length keeps the six arrays
 * in different cache sets. */
enum { OC_MOST_ROW_LOG = 14, OC_NODE_CAPACITY = (1 << (OC_MOST_ROW_LOG - 3)) + 80 };
typedef struct {
    float re[3][OC_NODE_CAPACITY], im[3][OC_NODE_CAPACITY];
} oc_root_table;

/* The same, encoded for the passes' number type. */
typedef struct {
    uint32_t re[3][OC_NODE_CAPACITY], im[3][OC_NODE_CAPACITY];
} oc_node_table;

typedef struct oc_cpu_passes oc_cpu_passes;

typedef struct {
    const oc_cpu_passes *passes;
    oc_two_pass_shape shape;
    /* With interpolation the FFT gives only the spectrum's even rows, and its own rows are numbered
     * from the first outer one. Otherwise the two shapes are the same. */
    bool interpolates;
    oc_two_pass_shape spectrum_shape;
    uint32_t row_count;
    size_t row_stride; /* in numbers; it avoids a power of two */
    double gain;       /* by which both passes together multiply the transform */

    oc_node_table *coset_nodes; /* one for each coset */
    oc_complex *wrap_turns;     /* the roots of unity of order `coset_count` */
    uint32_t *mirror_indices;   /* for coset 0 and then the other paired coset */
    /* Rows are stored in the order that pass one writes them, which spreads its writes over the
     * memory's channels. These give the numbers before a row. */
    size_t *offset_of_output; /* by coset and index */
    size_t *offset_of_row;    /* by row, and a valid one past the last */
    uint32_t *output_of_row;  /* its place in `offset_of_output` */

    oc_root_table *roots;   /* without a twist, by index within a level: all levels are alike */
    oc_complex *row_twists; /* `row_log` levels for each row */
    void *lane_roots;       /* complex vectors, for the levels within a vector */

    uint32_t *index_of_column; /* where pass two leaves a column's output within its row */
    uint32_t *bin_of_byte;     /* for a row's lower and then upper bytes, their bin in residue 0 */
} oc_cpu_plan;

/* Where one row of samples is in its runs. */
typedef struct {
    const void *source; /* of the row's first sample, by the current run's shift */
    uint32_t run, columns_in_run;
} oc_row_cursor;

/* One thread's. What is made for single precision also serves for 16 bits, with a halved shape too.
 */
typedef struct {
    void *rows, *panel, *line;
    oc_row_cursor *cursors;
    oc_node_table *row_nodes;
    uint8_t *tiles; /* one for the rows' lower halves and one for their upper halves */
} oc_cpu_scratch;

bool oc_cpu_shape_find(uint32_t fft_length, uint32_t sample_count, oc_two_pass_shape *shape);

/* The shape of an FFT of half the length, if the other bins can be interpolated from it. */
bool oc_cpu_shape_halve(oc_two_pass_shape shape, oc_two_pass_shape *halved);

/* Free both even after a failure. */
oc_status oc_cpu_plan_init(oc_two_pass_shape shape, bool interpolates, const oc_cpu_passes *passes,
                           oc_cpu_plan *plan);
void oc_cpu_plan_free(oc_cpu_plan *plan);
oc_status oc_cpu_scratch_init(const oc_cpu_plan *plan, oc_cpu_scratch *scratch);
void oc_cpu_scratch_free(oc_cpu_scratch *scratch);

/* Pass one can leave out rows. It then takes this many words, with a bit for each output. */
static inline size_t oc_wanted_word_count(oc_two_pass_shape shape) {
    return (size_t)(shape.coset_count / 2 + 1) << (shape.column_log - OC_LEAF_LOG);
}

void oc_cpu_plan_want_row(const oc_cpu_plan *plan, uint32_t row, uint64_t *wanted_outputs);
bool oc_cpu_plan_wants_row(const oc_cpu_plan *plan, uint32_t row, const uint64_t *wanted_outputs);

/* In points. It keeps a panel's strips in different cache sets. */
static inline size_t oc_strip_stride(uint32_t filled_rows) {
    return filled_rows + 2;
}

static inline size_t oc_tile_stride(uint32_t column_count) {
    return column_count + OC_CACHE_LINE_BYTES;
}

#endif
