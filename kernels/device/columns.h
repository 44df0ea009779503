/* Pass one: a group resamples a strip of columns, transforms it for one coset and writes the rows.
 */

/* A thread's point e is in row `first_row + e * row_step` of its column. */
typedef struct {
    uint32_t column, first_row, row_step;
} oc_column_points;

typedef struct {
    oc_gpu_sizes sizes;
    OC_GLOBAL const oc_gpu_template *motion;
    OC_GLOBAL const oc_sine_table *sines;
    OC_GLOBAL const uint2 *table;
    OC_GLOBAL const oc_stored_real *series;
    uint32_t length;
    float mean;
    uint32_t first_chunk; /* of the strip */
    uint32_t line_chunks; /* see oc_staged_place() */
    bool is_staged;       /* local memory holds the strip's chunks */
} oc_sampler;

/* Chunks in the padding may point anywhere. Their samples are read and then dropped, so they are
 * moved to the end of the series, after which there is room for one chunk. */
OC_INLINE uint2 oc_within_series(oc_gpu_sizes sizes, uint2 chunk) {
    return make_uint2(min(chunk.x + 1, sizes.sample_count) - 1, chunk.y);
}

/* In the table, the chunks of one thread's rows are `row_step` apart. In local memory they are
 * neighbours and form a line, so that the thread can read two at a time. `index` counts from the
 * strip's first chunk in the table. */
OC_INLINE uint32_t oc_staged_place(oc_sampler from, uint32_t index) {
    const uint32_t step_log = from.sizes.shape.column_log - OC_THREAD_LOG;
    return (index & ((1U << step_log) - 1)) * from.line_chunks + (index >> step_log);
}

/* With the chunks at hand, all of a thread's samples can be requested at once. A strip's count
 * of chunks is a multiple of 512. */
OC_INLINE void oc_stage_chunks(oc_sampler *from, uint32_t first_column, uint32_t column_count,
                               OC_LOCAL uint2 *staged) {
    const uint32_t count =
        (column_count + OC_CHUNK_SAMPLES - 1) / OC_CHUNK_SAMPLES * from->sizes.chunk_rows;
    const bool fits = count <= OC_FFT_LOCAL_FLOATS / 2;
    from->first_chunk = oc_chunk_index(from->sizes, 0, first_column);
    /* Where there is room, a gap after each line moves the next one to other banks. */
    from->line_chunks = (count >> (from->sizes.shape.column_log - OC_THREAD_LOG)) +
                        (count < OC_FFT_LOCAL_FLOATS / 2 ? 2 : 0);
    from->is_staged = fits && from->motion->sampling == OC_BY_CHUNKS;
    OC_NO_UNROLL
    for (uint32_t k = oc_thread(); fits && k < count; k += 2 * OC_FFT_THREADS) {
        const uint2 one = from->table[from->first_chunk + k];
        const uint2 other = from->table[from->first_chunk + k + OC_FFT_THREADS];
        /* The next template's table would otherwise keep its groups waiting for main memory. */
        oc_prefetch(from->table + oc_table_chunks(from->sizes) + from->first_chunk + k +
                    oc_thread());
        staged[oc_staged_place(*from, k)] = oc_within_series(from->sizes, one);
        staged[oc_staged_place(*from, k + OC_FFT_THREADS)] = oc_within_series(from->sizes, other);
    }
    oc_barrier();
}

/* The first `count` of a thread's samples, to be passed through oc_centre() as late as possible. */
OC_INLINE void oc_request_samples(oc_sampler from, oc_column_points at, OC_LOCAL float *shared,
                                  int count, oc_sample *samples) {
    const uint32_t first = (at.first_row << OC_ROW_LOG) + at.column,
                   step = at.row_step << OC_ROW_LOG;
    if (from.is_staged) {
        const uint32_t index = oc_chunk_index(from.sizes, at.first_row, at.column);
        OC_LOCAL const uint4 *pairs =
            (OC_LOCAL const uint4 *)shared + oc_staged_place(from, index - from.first_chunk) / 2;
        OC_UNROLL
        for (int e = 0; e < count; e += 2) {
            const uint4 pair = pairs[e / 2];
            samples[e] = from.series[oc_source_by_chunk(make_uint2(pair.x, pair.y), at.column)];
            samples[e + 1] = from.series[oc_source_by_chunk(make_uint2(pair.z, pair.w), at.column)];
        }
        return;
    }
    /* The rare way is a short loop, through local memory since registers cannot be indexed. */
    OC_LOCAL oc_sample *passed = (OC_LOCAL oc_sample *)shared;
    OC_NO_UNROLL
    for (uint32_t e = 0, sample = first; e < count; e++, sample += step)
        passed[e * OC_FFT_THREADS + oc_thread()] =
            sample < from.length
                ? from.series[oc_source_of(from.sizes, from.motion, from.sines, from.table, sample)]
                : 0;
    OC_UNROLL
    for (int e = 0; e < count; e++)
        samples[e] = passed[e * OC_FFT_THREADS + oc_thread()];
}

/* Subtracts the mean, and sets the padding to zero. In 16 bits the mean would be lost in rounding,
 * so the margin allows for it instead. */
OC_INLINE void oc_centre(oc_sampler from, oc_column_points at, int count, oc_sample *samples) {
#if OC_STORED_BITS == 32
    OC_UNROLL
    for (int e = 0; e < count; e++)
        samples[e] -= from.mean;
#endif
    const int32_t left = (int32_t)(from.length - (at.first_row << OC_ROW_LOG) - at.column),
                  step = (int32_t)(at.row_step << OC_ROW_LOG);
    if ((count - 1) * step < left)
        return;
    OC_UNROLL
    for (int e = 0; e < count; e++)
        samples[e] = e * step < left ? samples[e] : 0;
}

/* An input is a sum of terms, one a wrap. A paired coset has two: the second is the column `width`
 * further on, times i.
 *
 * Interpolation needs the phases at the middle of the series, so the series is moved back by one of
 * its two wraps. Term 0 then reads wrap 1. Term 1 reads wrap 0, which has gone round to the end of
 * the FFT, and so gets the turn of wrap 2. */
OC_INLINE oc_column_points oc_term_points(oc_gpu_sizes sizes, oc_column_points at, uint32_t term,
                                          uint32_t paired, uint32_t width) {
    at.first_row += (term >> paired ^ oc_interpolates(sizes)) << sizes.shape.column_log;
    at.column += (term & paired) * width;
    return at;
}

OC_INLINE oc_point oc_term_turn(oc_gpu_sizes sizes, uint32_t coset, uint32_t term, uint32_t paired,
                                OC_GLOBAL const float2 *wrap_turns) {
    const uint32_t wrap = term >> paired << oc_interpolates(sizes);
    const oc_point turn = oc_point_of(wrap_turns[coset * wrap % sizes.shape.coset_count]);
    return term & paired ? oc_make_point(-turn.im, turn.re) : turn;
}

/* The registers of single precision have room for a whole further term, and those of half precision
 * for half of one. */
#define OC_TERM_SAMPLES (OC_THREAD_POINTS * OC_VALUE_WORDS / 2)

OC_INLINE void oc_load_columns(oc_sampler from, oc_column_points at, uint32_t coset, uint32_t width,
                               OC_GLOBAL const float2 *wrap_turns, OC_LOCAL float *shared,
                               oc_value *points) {
    const oc_two_pass_shape shape = from.sizes.shape;
    const uint32_t paired = oc_coset_is_paired(shape, coset);
    const uint32_t term_count = shape.wrap_count << paired;
    /* Most shapes have at most two terms. Single precision requests both together. */
    const bool requests_early = OC_TERM_SAMPLES == OC_THREAD_POINTS;
    oc_sample samples[OC_THREAD_POINTS], further[OC_TERM_SAMPLES];
    const oc_column_points first_term = oc_term_points(from.sizes, at, 0, paired, width);
    oc_request_samples(from, first_term, shared, OC_THREAD_POINTS, samples);
    OC_UNROLL
    for (int e = 0; e < OC_TERM_SAMPLES; e++)
        further[e] = 0;
    if (requests_early && term_count > 1)
        oc_request_samples(from, oc_term_points(from.sizes, at, 1, paired, width), shared,
                           OC_TERM_SAMPLES, further);
    oc_centre(from, first_term, OC_THREAD_POINTS, samples);
    OC_UNROLL
    for (int e = 0; e < OC_THREAD_POINTS; e++)
        points[e] = oc_value_of_sample(samples[e]);
    OC_NO_UNROLL
    for (uint32_t term = 1; term < term_count; term++) {
        const oc_point turn = oc_term_turn(from.sizes, coset, term, paired, wrap_turns);
        oc_column_points next = oc_term_points(from.sizes, at, term, paired, width);
        OC_UNROLL
        for (int first = 0; first < OC_THREAD_POINTS; first += OC_TERM_SAMPLES) {
            if (term > 1 || !requests_early)
                oc_request_samples(from, next, shared, OC_TERM_SAMPLES, further);
            oc_centre(from, next, OC_TERM_SAMPLES, further);
            OC_UNROLL
            for (int e = 0; e < OC_TERM_SAMPLES; e++)
                points[first + e] = oc_add_sample(points[first + e], turn, further[e]);
            next.first_row += OC_TERM_SAMPLES * next.row_step;
        }
    }
}

/* Where a thread's outputs go. To confirm a few sums, only some rows are wanted. `places` then
 * gives each row's place in the slots, and that of an unwanted row is past the last. */
typedef struct {
    OC_GLOBAL oc_stored_point *rows;
    OC_GLOBAL const uint32_t *places;
    uint32_t place_count, column, row_step;
} oc_row_store;

#define OC_LOWER_POINTS (OC_THREAD_POINTS / 2)

OC_INLINE void oc_find_places(oc_row_store to, uint32_t first_row, uint32_t *places) {
    OC_UNROLL
    for (int e = 0; e < OC_LOWER_POINTS; e++)
        places[e] = first_row + e * to.row_step;
    if (!to.places)
        return;
    OC_UNROLL
    for (int e = 0; e < OC_LOWER_POINTS; e++)
        places[e] = oc_place_of_row(to.places, places[e]);
}

OC_INLINE void oc_store_at(oc_row_store to, uint32_t place, uint32_t offset,
                           oc_stored_point point) {
    if (!to.places || place < to.place_count)
        oc_stream_store(to.rows + (to.column + offset + place * OC_ROW_POINTS), point);
}

/* The upper half of the outputs are the mirror images of values that have rows. */
OC_INLINE void oc_store_single(const oc_value *points, oc_row_store to, uint32_t first_row) {
    uint32_t places[OC_LOWER_POINTS];
    oc_find_places(to, first_row, places);
    OC_UNROLL
    for (int e = 0; e < OC_LOWER_POINTS; e++)
        oc_store_at(to, places[e], 0, oc_to_stored_value(points[e]));
    oc_find_places(to, to.row_step - first_row, places);
    OC_UNROLL
    for (int e = 0; e < OC_LOWER_POINTS; e++)
        oc_store_at(to, places[e], 0,
                    oc_to_stored_value(oc_conjugate_value(points[OC_THREAD_POINTS - 1 - e])));
}

/* Passes the upper outputs to the threads that hold their mirror images. */
OC_INLINE void oc_share_upper(const oc_value *points, OC_LOCAL oc_stored_point *upper) {
    OC_UNROLL
    for (int e = 0; e < OC_LOWER_POINTS; e++)
        upper[e * OC_FFT_THREADS + oc_thread()] = oc_to_stored_value(points[OC_LOWER_POINTS + e]);
}

OC_INLINE void oc_store_pair(oc_row_store to, uint32_t place, uint32_t width, oc_value own,
                             oc_value mirror) {
    oc_value first, second;
    oc_separate_pair(own, mirror, &first, &second);
    oc_store_at(to, place, 0, oc_to_stored_value(first));
    oc_store_at(to, place, width, oc_to_stored_value(second));
}

/* Separates the two columns. `mirrors` is the mirror image of the thread's first output; in coset
 * 0, output 0 and the middle one are their own. */
OC_INLINE void oc_store_paired(const oc_value *points, oc_row_store to, uint32_t first_row,
                               uint32_t width, OC_LOCAL const oc_stored_point *mirrors,
                               bool has_own_mirrors) {
    uint32_t places[OC_LOWER_POINTS];
    oc_find_places(to, first_row, places);
    OC_UNROLL
    for (int e = 0; e < OC_LOWER_POINTS; e++) {
        const oc_value own = points[e];
        oc_store_pair(
            to, places[e], width, own,
            e == 0 && has_own_mirrors ? own : oc_from_stored_value(mirrors[-e * OC_FFT_THREADS]));
    }
    const uint32_t last_row = OC_LOWER_POINTS * to.row_step;
    const oc_value middle = points[OC_LOWER_POINTS];
    if (has_own_mirrors)
        oc_store_pair(to, to.places ? oc_place_of_row(to.places, last_row) : last_row, width,
                      middle, middle);
}

/* A strip is two widths, and takes one group for a paired coset and two for any other. */
typedef struct {
    uint32_t coset, first_column, width;
    oc_column_points at;
} oc_strip;

OC_INLINE oc_strip oc_strip_of(oc_two_pass_shape shape, uint32_t group) {
    const uint32_t width_log = OC_ROW_LOG - shape.column_log, width = 1U << width_log;
    const uint32_t number = group / shape.coset_count, round = group - number * shape.coset_count;
    const uint32_t side = round > 0 && round % 2 == 0;
    const oc_strip strip = {(round + 1) / 2,
                            2 * number * width,
                            width,
                            {(2 * number + side) * width + (oc_thread() & (width - 1)),
                             oc_thread() >> width_log, (uint32_t)OC_FFT_THREADS >> width_log}};
    return strip;
}

/* Returns the line's twists. `coset_tables` has those of each coset, and then the wraps' turns. */
OC_INLINE OC_GLOBAL const float2 *
oc_start_columns(oc_gpu_sizes sizes, oc_work work, OC_GLOBAL const oc_sine_table *sines,
                 OC_GLOBAL const float2 *coset_tables, OC_GLOBAL const oc_gpu_batch *batch,
                 OC_GLOBAL const uint2 *tables, OC_GLOBAL const oc_stored_real *series,
                 OC_LOCAL float *shared, oc_value *points) {
    const oc_strip strip = oc_strip_of(sizes.shape, work.group);
    OC_GLOBAL const oc_gpu_template *motion = &batch->templates[work.index];
    oc_sampler from = {
        sizes,  motion,         sines,        tables + oc_table_start(sizes, work.table),
        series, motion->length, motion->mean, 0,
        0,      false};
    oc_stage_chunks(&from, strip.first_column, 2 * strip.width, (OC_LOCAL uint2 *)shared);
    oc_load_columns(from, strip.at, strip.coset, strip.width,
                    coset_tables + sizes.shape.coset_count * OC_TWIST_STRIDE, shared, points);
    return coset_tables + strip.coset * OC_TWIST_STRIDE;
}

/* `to` comes with the start of the rows, and with their places if they have any. */
OC_INLINE void oc_finish_columns(oc_gpu_sizes sizes, oc_work work, const oc_value *points,
                                 OC_LOCAL oc_stored_point *shared, oc_row_store to) {
    const oc_two_pass_shape shape = sizes.shape;
    const oc_strip strip = oc_strip_of(shape, work.group);
    const bool paired = oc_coset_is_paired(shape, strip.coset);
    oc_barrier();
    if (paired)
        oc_share_upper(points, shared);
    oc_barrier();

    const uint32_t row = strip.at.first_row * shape.coset_count + strip.coset;
    to.column = strip.at.column;
    to.row_step = strip.at.row_step * shape.coset_count;
    if (paired) {
        const uint32_t below_end = strip.at.first_row + (strip.coset != 0);
        oc_store_paired(points, to, row, strip.width,
                        shared + OC_ROW_POINTS / 2 - below_end * strip.width +
                            (oc_thread() & (strip.width - 1)),
                        below_end == 0);
    } else {
        oc_store_single(points, to, row);
    }
}

OC_INLINE oc_row_store oc_whole_slot(oc_gpu_sizes sizes, oc_work work,
                                     OC_GLOBAL oc_stored_real *slots) {
    const oc_row_store to = {(OC_GLOBAL oc_stored_point *)(slots + work.slot * sizes.slot_reals), 0,
                             0, 0, 0};
    return to;
}

/* If `wanted` is given, it has the places of each template's rows. */
OC_KERNEL(OC_FFT_THREADS, OC_FFT_GROUPS_PER_UNIT)
oc_transform_columns(
    oc_gpu_sizes sizes, oc_launch_offsets offsets, OC_GLOBAL const oc_sine_table *OC_RESTRICT sines,
    OC_GLOBAL const float2 *OC_RESTRICT roots, OC_GLOBAL const float2 *OC_RESTRICT coset_tables,
    OC_GLOBAL oc_gpu_batch *OC_RESTRICT batch, OC_GLOBAL const uint2 *OC_RESTRICT tables,
    OC_GLOBAL const oc_stored_real *OC_RESTRICT series,
    OC_GLOBAL const uint32_t *OC_RESTRICT wanted, OC_GLOBAL oc_stored_real *OC_RESTRICT slots) {
    OC_SHARED uint4 shared[OC_FFT_LOCAL_FLOATS / 4];
    const oc_work work = oc_work_from(offsets);
    oc_value points[OC_THREAD_POINTS];
    oc_group_line line = {roots, 0, (OC_LOCAL float *)shared};
    line.twists = oc_start_columns(sizes, work, sines, coset_tables, batch, tables, series,
                                   line.exchange, points);
    oc_fft_two_steps(points, sizes.shape.column_log - OC_THREAD_LOG, line);
    oc_row_store to = oc_whole_slot(sizes, work, slots);
    if (OC_STORED_BITS == 32 && wanted) {
        to.rows = (OC_GLOBAL oc_stored_point *)slots;
        to.places = wanted + offsets.first_place + work.table * oc_place_words(sizes.shape);
        to.place_count = offsets.place_count;
    }
    oc_finish_columns(sizes, work, points, (OC_LOCAL oc_stored_point *)shared, to);
    oc_sign(batch);
}
