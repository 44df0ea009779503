/* Which sample a template picks. The orbit map is evaluated ahead, into a table with one entry for
 * each chunk of 32 samples. They copy the run of samples that starts at `x`, except that `y` has a
 * bit for each one that copies the sample after its own. */

/* A column of chunks is contiguous, since that is what a group of pass one reads. */
OC_INLINE uint32_t oc_chunk_index(oc_gpu_sizes sizes, uint32_t row, uint32_t column) {
    return column / OC_CHUNK_SAMPLES * sizes.chunk_rows + row;
}

/* The tables lie behind the slots, in the same buffer. A kernel still takes them by a pointer of
 * their own, so that the compiler knows that no store to a slot changes them. */
OC_INLINE uint32_t oc_table_start(oc_gpu_sizes sizes, uint32_t table) {
    return sizes.first_table_chunk + table * oc_table_chunks(sizes);
}

/* The product only moves the sample's bit to the top. A shift would do, but its unit is busier. */
OC_INLINE uint32_t oc_source_by_chunk(uint2 chunk, uint32_t column) {
    const uint32_t within = column % OC_CHUNK_SAMPLES;
    return chunk.x + (chunk.y * (0x80000000U >> within) >> 31) + within;
}

/* In an entry of steps, `x` is the first sample's source, and `y` has a bit for each later sample
 * at which the shift moves by one. Its lowest bit says that it moves down. */
OC_INLINE uint32_t oc_source_by_steps(uint2 chunk, uint32_t sample) {
    const uint32_t steps = oc_count_bits(chunk.y & ((2U << sample % OC_CHUNK_SAMPLES) - 2));
    return chunk.x + sample % OC_CHUNK_SAMPLES + (chunk.y & 1 ? 0 - steps : steps);
}

/* For a sample below the template's length. */
OC_INLINE uint32_t oc_source_of(oc_gpu_sizes sizes, OC_GLOBAL const oc_gpu_template *motion,
                                OC_GLOBAL const oc_sine_table *sines, OC_GLOBAL const uint2 *table,
                                uint32_t sample) {
    const uint32_t row = sample >> OC_ROW_LOG, column = sample % OC_ROW_POINTS;
    if (motion->sampling == OC_UNMOVED)
        return sample;
    if (motion->sampling == OC_BY_MAP)
        return oc_orbit_source(motion->map.in_float, sines, sample);
    const uint2 chunk = table[oc_chunk_index(sizes, row, column)];
    return motion->sampling == OC_BY_STEPS ? oc_source_by_steps(chunk, sample)
                                           : oc_source_by_chunk(chunk, column);
}
