/* Pass one: a group resamples a strip of columns, transforms it for one coset and writes the rows. */

/* A thread's point e is in row `first_row + e * row_step` of its column. */
typedef struct {
    uint32_t column, first_row, row_step;
} oc_column_points;

typedef struct {
    oc_gpu_sizes sizes;
    OC_GLOBAL const oc_gpu_template *orbit;
    OC_GLOBAL const oc_sine_table *sines;
    OC_GLOBAL const uint2 *table;
    OC_GLOBAL const float *series;
} oc_sampler;

/* Resampled values less the mean, and zeros for padding. */
OC_INLINE void oc_load_samples(oc_sampler from, oc_column_points at, OC_LOCAL float *scratch,
                               float *samples) {
    const uint32_t length = from.orbit->length, first = (at.first_row << OC_ROW_LOG) + at.column;
    const uint32_t step = at.row_step << OC_ROW_LOG;
    const float mean = from.orbit->mean;
    if (from.orbit->sampling == OC_BY_CHUNKS) {
        OC_GLOBAL const uint2 *chunks = from.table + oc_chunk_place(from.sizes, at.first_row, at.column);
        OC_UNROLL
        for (int e = 0; e < OC_THREAD_POINTS; e++) {
            const uint32_t sample = first + e * step;
            const uint32_t source = oc_source_by_chunk(chunks[e * at.row_step], sample, at.column);
            samples[e] = (sample < length ? from.series[source] : mean) - mean;
        }
        return;
    }
    /* The rare way is a short loop, through local memory since registers cannot be indexed. */
    OC_NO_UNROLL
    for (uint32_t e = 0, sample = first; e < OC_THREAD_POINTS; e++, sample += step)
        scratch[e * OC_FFT_THREADS + oc_thread()] =
            sample < length
                ? from.series[oc_source_of(from.sizes, from.orbit, from.sines, from.table, sample)] - mean
                : 0;
    OC_UNROLL
    for (int e = 0; e < OC_THREAD_POINTS; e++)
        samples[e] = scratch[e * OC_FFT_THREADS + oc_thread()];
}

/* Adds up the folds. A paired coset takes a second column, `width` further on, times i. */
OC_INLINE void oc_load_columns(oc_sampler from, oc_column_points at, uint32_t coset, uint32_t width,
                               OC_GLOBAL const float2 *fold_turns, OC_LOCAL float *scratch,
                               oc_point *points) {
    const oc_two_pass_shape shape = from.sizes.shape;
    const uint32_t paired = oc_coset_is_paired(shape, coset);
    float samples[OC_THREAD_POINTS];
    oc_load_samples(from, at, scratch, samples);
    OC_UNROLL
    for (int e = 0; e < OC_THREAD_POINTS; e++)
        points[e] = oc_make_point(samples[e], 0);
    OC_NO_UNROLL
    for (uint32_t term = 1; term < shape.fold_count << paired; term++) {
        const uint32_t fold = term >> paired, second = term & paired;
        oc_column_points next = at;
        next.first_row += fold << shape.column_log;
        next.column += second * width;
        oc_load_samples(from, next, scratch, samples);
        oc_point turn = oc_point_of(fold_turns[coset * fold % shape.coset_count]);
        turn = second ? oc_make_point(-turn.im, turn.re) : turn;
        OC_UNROLL
        for (int e = 0; e < OC_THREAD_POINTS; e++)
            points[e] = oc_make_point(points[e].re + turn.re * samples[e],
                                      points[e].im + turn.im * samples[e]);
    }
}

OC_INLINE void oc_store_in_row(OC_GLOBAL float2 *column, uint32_t row, oc_point point) {
    oc_stream_store(column + row * (OC_ROW_FLOATS / 2), oc_float2_of(point));
}

/* The upper half of the outputs are the mirror images of values that have rows. */
OC_INLINE void oc_store_single(oc_two_pass_shape shape, oc_column_points at, uint32_t coset,
                               const oc_point *points, OC_GLOBAL float2 *column) {
    OC_UNROLL
    for (int e = 0; e < OC_THREAD_POINTS; e++) {
        const uint32_t residue = (at.first_row + e * at.row_step) * shape.coset_count + coset;
        if (e < OC_THREAD_POINTS / 2)
            oc_store_in_row(column, residue, points[e]);
        else
            oc_store_in_row(column, shape.height - residue,
                            oc_make_point(points[e].re, -points[e].im));
    }
}

/* Passes the upper outputs to the threads that hold their mirror images. */
OC_INLINE void oc_share_upper(const oc_point *points, OC_LOCAL float2 *upper) {
    OC_UNROLL
    for (int e = 0; e < OC_THREAD_POINTS / 2; e++)
        upper[e * OC_FFT_THREADS + oc_thread()] = oc_float2_of(points[OC_THREAD_POINTS / 2 + e]);
}

/* Separates the two columns. */
OC_INLINE void oc_store_paired(oc_two_pass_shape shape, oc_column_points at, uint32_t coset,
                               uint32_t width, const oc_point *points, OC_LOCAL float2 *upper,
                               OC_GLOBAL float2 *column) {
    const uint32_t half_length = 1U << (shape.column_log - 1);
    OC_UNROLL
    for (int e = 0; e <= OC_THREAD_POINTS / 2; e++) {
        const uint32_t output = at.first_row + e * at.row_step;
        const uint32_t mirror_output = oc_mirror_output(shape, coset, output);
        /* Outputs 0 and half the length of coset 0 are their own mirror images. */
        const bool is_own = e % (OC_THREAD_POINTS / 2) == 0 && mirror_output == output;
        if (e == OC_THREAD_POINTS / 2 && !is_own)
            continue;
        const oc_point mirror =
            is_own ? points[e]
                   : oc_point_of(upper[(mirror_output - half_length) * width + (oc_thread() & (width - 1))]);
        const uint32_t row = output * shape.coset_count + coset;
        oc_store_in_row(column, row, oc_first_of_pair(points[e], mirror));
        oc_store_in_row(column + width, row, oc_second_of_pair(points[e], mirror));
    }
}

/* A strip is two widths, and takes one group for a paired coset and two for any other.
 * `coset_tables` has the twists of each coset, and then the turns of the folds. */
OC_KERNEL(OC_FFT_THREADS, 2)
oc_transform_columns(oc_gpu_sizes sizes, oc_gpu_layers layers,
                     OC_GLOBAL const oc_sine_table *OC_RESTRICT sines,
                     OC_GLOBAL const float2 *OC_RESTRICT roots,
                     OC_GLOBAL const float2 *OC_RESTRICT coset_tables,
                     OC_GLOBAL const oc_gpu_batch *OC_RESTRICT batch,
                     OC_GLOBAL const uint2 *OC_RESTRICT tables,
                     OC_GLOBAL const float *OC_RESTRICT series, OC_GLOBAL float2 *OC_RESTRICT slots) {
    OC_SHARED float2 shared[OC_FFT_LOCAL_FLOATS / 2];
    OC_LOCAL float *exchange = (OC_LOCAL float *)shared;
    const oc_two_pass_shape shape = sizes.shape;
    const uint32_t width_log = OC_ROW_LOG - shape.column_log, width = 1U << width_log;
    const uint32_t strip = oc_group() / shape.coset_count;
    const uint32_t round = oc_group() - strip * shape.coset_count;
    const uint32_t coset = (round + 1) / 2, side = round > 0 && round % 2 == 0;
    const oc_column_points at = {(2 * strip + side) * width + (oc_thread() & (width - 1)),
                                 oc_thread() >> width_log, (uint32_t)OC_FFT_THREADS >> width_log};
    const oc_sampler from = {sizes, &batch->templates[layers.first_template + oc_layer()], sines,
                             tables + (layers.first_table + oc_layer()) * oc_table_chunks(sizes),
                             series};
    OC_GLOBAL const float2 *twists = coset_tables + coset * OC_TWIST_STRIDE;

    oc_point points[OC_THREAD_POINTS];
    oc_load_columns(from, at, coset, width, coset_tables + shape.coset_count * OC_TWIST_STRIDE,
                    exchange, points);
    oc_fft_step(points, 0, OC_THREAD_LOG, roots, twists);
    const oc_group_line line = {roots, twists, exchange};
    oc_fft_next_step(points, OC_THREAD_LOG, shape.column_log - OC_THREAD_LOG, line);

    OC_GLOBAL float2 *column = slots + oc_layer() * (sizes.slot_floats / 2) + at.column;
    oc_barrier();
    if (oc_coset_is_paired(shape, coset))
        oc_share_upper(points, shared);
    oc_barrier();
    if (oc_coset_is_paired(shape, coset))
        oc_store_paired(shape, at, coset, width, points, shared, column);
    else
        oc_store_single(shape, at, coset, points, column);
}
