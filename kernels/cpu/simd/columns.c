/* Pass one. A strip of two vectors' columns is resampled straight into cache, transformed for each
 * coset, and streamed to the rows. */
#include "demod/integers.h"
#include "kernels/cpu/simd/line.h"

/* Each row of samples is on a page of its own, and a system with small pages cannot keep so many
 * at hand. So several strips, a panel, are gathered at each visit to a row. */
enum {
    STRIP_COLUMNS = 2 * OC_LANES,
    PANEL_STRIPS = OC_PANEL_BYTES / sizeof(oc_point),
    PANEL_COLUMNS = PANEL_STRIPS * STRIP_COLUMNS,
};

typedef struct {
    oc_two_pass_shape shape;
    const oc_cpu_plan *plan;
    const oc_resampling *resampling;
    oc_samples samples;
    oc_row_cursor *cursors;
    oc_point *panel, *strip; /* the left vector as `re`, the right one as `im` */
    oc_point *line;
    oc_sample *rows;
    const uint64_t *wanted_outputs;
    uint32_t filled_rows, column;

    uint32_t coset;
    uint32_t next_prefetch, prefetches_per_leaf;
    bool is_in_range;
} column_pass;

static void aim_cursor(const column_pass *pass, uint32_t row, uint32_t run) {
    const oc_resampling *resampling = pass->resampling;
    const uint32_t first = row << pass->shape.row_log;
    oc_row_cursor *cursor = &pass->cursors[row];
    const oc_sample *series = pass->samples.values;
    *cursor = (oc_row_cursor){series, run, 0};
    if (run < resampling->run_count) {
        cursor->source = series + first + resampling->runs[run].shift;
        cursor->columns_in_run = resampling->runs[run].end - first;
    }
}

/* For a row whose part of the panel holds the end of a run, or padding. */
static void gather_by_runs(const column_pass *pass, uint32_t row) {
    const oc_resampling *resampling = pass->resampling;
    const uint32_t first = (row << pass->shape.row_log) + pass->column;
    oc_sample values[PANEL_COLUMNS];
    aim_cursor(pass, row,
               oc_copy_resampled(resampling, pass->cursors[row].run, first, PANEL_COLUMNS,
                                 pass->samples.values, sizeof *values, values));
    for (uint32_t k = 0; k < PANEL_COLUMNS && first + k < resampling->length; k++)
        values[k] = (oc_sample)(values[k] - (oc_sample)pass->samples.mean);
    for (size_t strip = 0; strip < PANEL_STRIPS; strip++)
        memcpy(&pass->panel[strip * oc_strip_stride(pass->filled_rows) + row],
               values + strip * STRIP_COLUMNS, sizeof(oc_point));
}

static void gather_panel(const column_pass *pass) {
    const oc_real mean = oc_splat((oc_sample)pass->samples.mean);
    const uint32_t column = pass->column, filled_rows = pass->filled_rows;
    const oc_row_cursor *cursors = pass->cursors;
    oc_point *panel = pass->panel;
    for (uint32_t row = 0; row < filled_rows; row++) {
        if (column + PANEL_COLUMNS <= cursors[row].columns_in_run) {
            const oc_sample *source = (const oc_sample *)cursors[row].source + column;
            OC_UNROLL
            for (size_t strip = 0; strip < PANEL_STRIPS; strip++, source += STRIP_COLUMNS)
                oc_store_point(&panel[strip * oc_strip_stride(filled_rows) + row],
                               oc_make_point(oc_load_unaligned(source) - mean,
                                             oc_load_unaligned(source + OC_LANES) - mean));
        } else {
            gather_by_runs(pass, row);
        }
    }
}

/* Where a line's results go, and which rows of samples to prefetch meanwhile: they are too many for
 * the hardware to follow. */
typedef struct {
    oc_sample *in_row_0;
    const size_t *row_offsets;
    const oc_row_cursor *cursors;
    size_t prefetch_column;
    uint32_t prefetch, end_prefetch, count;
} destination;

/* The streamed results of a leaf fill the processor's queue to memory, so this keeps to the step
 * that is furthest from them. */
OC_INLINE void prefetch_samples(void *context, size_t block_points) {
    destination *to = context;
    if (block_points != 16)
        return;
    for (uint32_t k = 0; k < to->count && to->prefetch < to->end_prefetch; k++, to->prefetch++)
        oc_prefetch_bytes((const oc_sample *)to->cursors[to->prefetch / PANEL_STRIPS].source +
                              to->prefetch_column + to->prefetch % PANEL_STRIPS * STRIP_COLUMNS,
                          sizeof(oc_point));
}

OC_INLINE void stream_point(oc_sample *to, oc_point point) {
    oc_stream((oc_real *)to, point.re);
    oc_stream((oc_real *)to + 1, point.im);
}

/* Odd places hold the upper frequencies, whose mirror images are the ones that have rows. */
OC_INLINE void emit_four(void *context, oc_point *line, size_t first, const oc_point *results) {
    destination *to = context;
    (void)line;
    OC_UNROLL
    for (size_t k = 0; k < 4; k++)
        stream_point(to->in_row_0 + to->row_offsets[first + k],
                     oc_make_point(results[k].re, k % 2 ? -results[k].im : results[k].im));
}

OC_INLINE void emit_pair(destination to, const oc_point *line, size_t index, size_t mirror_index,
                         bool is_upper) {
    const oc_point own = oc_load_point(&line[is_upper ? mirror_index : index]);
    const oc_point mirror = oc_load_point(&line[is_upper ? index : mirror_index]);
    oc_sample *output = to.in_row_0 + to.row_offsets[index];
    stream_point(output, oc_first_of_pair(own, mirror));
    stream_point(output + STRIP_COLUMNS, oc_second_of_pair(own, mirror));
}

/* Each pair of mirror images goes out with the later of its two leaves. */
OC_INLINE void emit_pairs(destination to, const oc_point *line, size_t first,
                          const uint32_t *mirror_indices, uint64_t wanted) {
    const size_t first_mirror = mirror_indices[first];
    if (first_mirror < first && wanted == OC_WHOLE_LEAF) {
        for (size_t k = 0; k < OC_LEAF_POINTS; k += 2) {
            emit_pair(to, line, first + k, first_mirror - k, false);
            emit_pair(to, line, first + k + 1, first_mirror - k - 1, true);
        }
    } else if (first_mirror < first + OC_LEAF_POINTS) {
        for (; wanted; wanted &= wanted - 1) {
            const size_t index = first + (size_t)__builtin_ctzll(wanted);
            if (mirror_indices[index] <= index)
                emit_pair(to, line, index, mirror_indices[index], index % 2);
        }
    }
}

/* The screen always wants every output, and the compiler then drops the tests. */
OC_INLINE uint64_t wanted_in_leaf(const column_pass *pass, size_t first) {
    if (sizeof(oc_sample) != sizeof(float) || !pass->wanted_outputs)
        return OC_WHOLE_LEAF;
    const size_t output = ((size_t)pass->coset << pass->shape.column_log) + first;
    return pass->wanted_outputs[output / OC_LEAF_POINTS];
}

/* The rows take turns to prefetch in the page after the one that they are writing. */
static void look_up_pages(const column_pass *pass) {
    enum {
        PAGE_COLUMNS = OC_SMALL_PAGE_BYTES / (2 * sizeof(oc_sample)),
        PAGE_STRIPS = PAGE_COLUMNS / STRIP_COLUMNS
    };
    const size_t row_count = oc_two_pass_row_count(pass->shape), stride = pass->plan->row_stride;
    const oc_sample *ahead = pass->rows + (size_t)2 * (pass->column + PAGE_COLUMNS);
    for (size_t row = pass->column / STRIP_COLUMNS % PAGE_STRIPS; row < row_count;
         row += PAGE_STRIPS)
        oc_prefetch_bytes(ahead + row * stride, 1);
}

static bool wants_coset(const column_pass *pass) {
    uint64_t wanted = 0;
    for (size_t first = 0; first < (size_t)1 << pass->shape.column_log; first += OC_LEAF_POINTS)
        wanted |= wanted_in_leaf(pass, first);
    return wanted != 0;
}

static destination destination_of(const column_pass *pass, size_t side) {
    return (destination){
        pass->rows + (size_t)2 * pass->column + side * STRIP_COLUMNS,
        pass->plan->offset_of_output + ((size_t)pass->coset << pass->shape.column_log),
        pass->cursors,
        (pass->column | (PANEL_COLUMNS - 1)) + 1 + OC_CACHE_LINE_BYTES / sizeof(oc_sample),
        pass->next_prefetch,
        pass->filled_rows * PANEL_STRIPS,
        pass->prefetches_per_leaf};
}

static void transform_paired(column_pass *pass) {
    const uint32_t length_log = pass->shape.column_log;
    const size_t length = (size_t)1 << length_log;
    const oc_node_table *nodes = &pass->plan->coset_nodes[pass->coset];
    const oc_point *input = pass->strip;
    oc_point *line = pass->line;
    for (uint32_t wrap = 1; wrap < pass->shape.wrap_count; wrap++, input = line) {
        const oc_point *added = pass->strip + wrap * length;
        const float gain = pass->coset != 0 && wrap % 2 ? -oc_wrap_gain : oc_wrap_gain;
        for (size_t n = 0; n < length; n++) {
            const oc_point sum = wrap == 1
                                     ? oc_make_point(OC_TIMES_CONSTANT(input[n].re, oc_wrap_gain),
                                                     OC_TIMES_CONSTANT(input[n].im, oc_wrap_gain))
                                     : oc_load_point(&line[n]);
            oc_store_point(&line[n], oc_make_point(sum.re + OC_TIMES_CONSTANT(added[n].re, gain),
                                                   sum.im + OC_TIMES_CONSTANT(added[n].im, gain)));
        }
    }
    pass->is_in_range &=
        oc_start_line(input, false, line, length_log, nodes, oc_series_gain) < INFINITY;
    destination to = destination_of(pass, 0);
    const uint32_t *mirror_indices = pass->plan->mirror_indices + (pass->coset != 0) * length;
    for (size_t first = 0; first < length; first += OC_LEAF_POINTS) {
        const uint64_t wanted = wanted_in_leaf(pass, first);
        oc_finish_leaf(line, length_log, first, nodes, wanted, oc_keep_four,
                       (oc_prefetcher){prefetch_samples, &to});
        emit_pairs(to, line, first, mirror_indices, wanted);
    }
    pass->next_prefetch = to.prefetch;
}

/* Interpolation needs the phases of the series' middle, which is where its second wrap starts. */
static void wrap_single(const column_pass *pass, const oc_point *samples) {
    const size_t length = (size_t)1 << pass->shape.column_log;
    const bool is_centred = pass->plan->interpolates;
    const oc_point *unturned = samples + is_centred * length;
    oc_point *line = pass->line;
    for (uint32_t wrap = 1; wrap < pass->shape.wrap_count; wrap++) {
        const uint32_t turns = is_centred ? pass->shape.coset_count - 1 : pass->coset * wrap;
        const oc_complex turn = pass->plan->wrap_turns[turns % pass->shape.coset_count];
        const oc_point *added = is_centred ? samples : samples + wrap * length;
        for (size_t n = 0; n < length; n++) {
            const oc_point sum =
                wrap == 1
                    ? oc_make_point(OC_TIMES_CONSTANT(unturned[n].re, oc_wrap_gain), oc_splat(0))
                    : oc_load_point(&line[n]);
            oc_store_point(
                &line[n],
                oc_make_point(sum.re + OC_TIMES_CONSTANT(added[n].re, oc_wrap_gain * turn.re),
                              sum.im + OC_TIMES_CONSTANT(added[n].re, oc_wrap_gain * turn.im)));
        }
    }
}

static void transform_single(column_pass *pass, size_t side) {
    const uint32_t length_log = pass->shape.column_log;
    const oc_node_table *nodes = &pass->plan->coset_nodes[pass->coset];
    /* This side's vectors, in the index of real parts. */
    const oc_point *samples = (const oc_point *)((const oc_real *)pass->strip + side);
    oc_point *line = pass->line;
    if (pass->shape.wrap_count == 1) {
        pass->is_in_range &=
            oc_start_line(samples, true, line, length_log, nodes, oc_series_gain) < INFINITY;
    } else {
        wrap_single(pass, samples);
        pass->is_in_range &=
            oc_start_line(line, false, line, length_log, nodes, oc_series_gain) < INFINITY;
    }
    destination to = destination_of(pass, side);
    for (size_t first = 0; first < (size_t)1 << length_log; first += OC_LEAF_POINTS) {
        oc_finish_leaf(line, length_log, first, nodes, wanted_in_leaf(pass, first), emit_four,
                       (oc_prefetcher){prefetch_samples, &to});
    }
    pass->next_prefetch = to.prefetch;
}

bool oc_transform_columns(const oc_cpu_plan *plan, const oc_resampling *resampling,
                          oc_samples samples, const uint64_t *wanted_outputs,
                          oc_cpu_scratch *scratch) {
    const oc_two_pass_shape shape = plan->shape;
    column_pass pass = {
        .shape = shape,
        .plan = plan,
        .resampling = resampling,
        .samples = samples,
        .cursors = scratch->cursors,
        .panel = (oc_point *)scratch->panel,
        .line = (oc_point *)scratch->line,
        .rows = scratch->rows,
        .wanted_outputs = wanted_outputs,
        .filled_rows = shape.wrap_count << shape.column_log,
        .is_in_range = true,
    };
    uint32_t line_count = 0;
    for (; pass.coset <= shape.coset_count / 2; pass.coset++)
        line_count += wants_coset(&pass) * (oc_coset_is_paired(shape, pass.coset) ? 1U : 2U);
    pass.prefetches_per_leaf = oc_divide_up(4 * shape.wrap_count, oc_max_u32(line_count, 1));
    for (uint32_t row = 0; row < pass.filled_rows; row++)
        aim_cursor(&pass, row, oc_run_holding(resampling, row << shape.row_log));
    for (; pass.column < 1U << shape.row_log && pass.is_in_range; pass.column += STRIP_COLUMNS) {
        const uint32_t strip = pass.column / STRIP_COLUMNS % PANEL_STRIPS;
        if (strip == 0) {
            gather_panel(&pass);
            pass.next_prefetch = 0;
        }
        if (!wanted_outputs)
            look_up_pages(&pass);
        pass.strip = pass.panel + strip * oc_strip_stride(pass.filled_rows);
        for (pass.coset = 0; pass.coset <= shape.coset_count / 2; pass.coset++) {
            if (!wants_coset(&pass))
                continue;
            if (oc_coset_is_paired(shape, pass.coset)) {
                transform_paired(&pass);
            } else {
                transform_single(&pass, 0);
                transform_single(&pass, 1);
            }
        }
    }
    oc_stream_fence();
    return pass.is_in_range;
}
