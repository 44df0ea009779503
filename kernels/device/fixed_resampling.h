/* The table of chunks (chunks.h) for a fixed-point map. A group takes neighbouring chunks, so
 * that its threads share the delays at the knots. */

OC_INLINE bool oc_copies_a_sample(oc_gpu_sizes sizes, uint32_t sample, int32_t shift) {
    return sample < sizes.sample_count && sample + shift < sizes.sample_count;
}

/* Returns the chunk's entry of steps, adds to `totals` what they skip or repeat, and sets the
 * template's length if it ends here. */
OC_INLINE uint2 oc_walk_chunk(oc_gpu_sizes sizes, OC_GLOBAL oc_gpu_template *motion,
                              oc_knot_pair delays, uint32_t first, OC_GLOBAL const float *series,
                              float2 *totals) {
    const uint32_t knot_log = motion->map.in_fixed_point.knot_log,
                   offset = first & ((1U << knot_log) - 1);
    int32_t shift = oc_shift_between(delays, knot_log, offset);
    const int32_t end_shift = oc_shift_between(delays, knot_log, offset + OC_CHUNK_SAMPLES);
    uint2 entry = make_uint2(first + shift, end_shift < shift);
    if (!oc_copies_a_sample(sizes, first, shift))
        return entry;
    const bool is_inside = oc_copies_a_sample(sizes, first + OC_CHUNK_SAMPLES, end_shift);
    OC_NO_UNROLL
    for (uint32_t next = 1; next <= OC_CHUNK_SAMPLES && !(is_inside && shift == end_shift);
         next++) {
        /* The shift moves one way between two knots, so bisection finds its next step. */
        OC_NO_UNROLL
        for (uint32_t span = OC_CHUNK_SAMPLES / 2; is_inside && span > 0; span /= 2)
            if (next + span <= OC_CHUNK_SAMPLES &&
                oc_shift_between(delays, knot_log, offset + next + span - 1) == shift)
                next += span;
        const int32_t next_shift = oc_shift_between(delays, knot_log, offset + next);
        const uint32_t source_end = first + next + shift;
        if (!oc_copies_a_sample(sizes, first + next, next_shift)) {
            motion->length = first + next;
            motion->source_end = source_end;
            break;
        }
        if (next_shift != shift) {
            oc_tally(totals, series[source_end - (next_shift < shift)],
                     (float)(shift - next_shift));
            entry.y |= 2U << (next - 1);
        }
        shift = next_shift;
    }
    return entry;
}

/* For an entry with one step at most. */
OC_INLINE uint2 oc_chunk_of_steps(uint2 entry) {
    const uint32_t step = entry.y & ~1U;
    return entry.y & 1 ? make_uint2(entry.x - 1, step - 1) : make_uint2(entry.x, 0 - step);
}

#define OC_FIXED_GROUP_CHUNKS (OC_GROUP_THREADS * OC_FIXED_THREAD_CHUNKS)

OC_KERNEL(OC_GROUP_THREADS, 4)
oc_map_fixed_chunks(oc_gpu_sizes sizes, oc_launch_offsets offsets,
                    OC_GLOBAL const float *OC_RESTRICT series, OC_GLOBAL oc_gpu_batch *batch,
                    OC_GLOBAL uint2 *tables, OC_GLOBAL float *corrections) {
    OC_SHARED int64_t knot_delays[OC_FIXED_GROUP_CHUNKS + 1];
    OC_SHARED float scratch[OC_GROUP_THREADS];
    OC_GLOBAL oc_gpu_template *motion = &batch->templates[offsets.first_template + oc_grid_y()];
    const oc_fixed_map map = motion->map.in_fixed_point;
    const uint32_t knot_count = OC_FIXED_GROUP_CHUNKS * OC_CHUNK_SAMPLES >> map.knot_log;
    OC_NO_UNROLL
    for (uint32_t knot = oc_thread(); knot <= knot_count; knot += OC_GROUP_THREADS)
        knot_delays[knot] = oc_knot_delay(map, oc_group() * knot_count + knot);
    oc_barrier();

    float2 totals = make_float2(0, 0);
    OC_NO_UNROLL
    for (uint32_t chunk = oc_thread(); chunk < OC_FIXED_GROUP_CHUNKS; chunk += OC_GROUP_THREADS) {
        const uint32_t first = (oc_group() * OC_FIXED_GROUP_CHUNKS + chunk) * OC_CHUNK_SAMPLES;
        const uint32_t knot = chunk * OC_CHUNK_SAMPLES >> map.knot_log;
        const oc_knot_pair delays = {knot_delays[knot], knot_delays[knot + 1]};
        const uint2 entry = oc_walk_chunk(sizes, motion, delays, first, series, &totals);
        tables[oc_table_start(sizes, oc_grid_y()) +
               oc_chunk_index(sizes, first >> OC_ROW_LOG, first % OC_ROW_POINTS)] =
            motion->sampling == OC_BY_STEPS ? entry : oc_chunk_of_steps(entry);
    }
    oc_store_corrections(totals, scratch, corrections);
    oc_sign(batch);
}
