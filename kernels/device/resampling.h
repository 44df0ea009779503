/* Makes the table of chunks (chunks.h) for a map in single precision. Nearly every chunk is proven
 * to have a single shift without mapping its samples.
 *
 * The resampled series is the whole series but for the few samples skipped or repeated, so its sum
 * and its energy come from small corrections, which single precision can hold. */

/* Adds a sample to the sum `x` and the energy `y`, `weight` times. */
OC_INLINE void oc_tally(float2 *totals, float value, float weight) {
    totals->x += weight * value;
    totals->y += weight * value * value;
}

OC_INLINE float2 oc_group_totals(float2 totals, OC_LOCAL float *scratch) {
    const float sum = oc_group_sum(totals.x, OC_GROUP_THREADS, scratch);
    return make_float2(sum, oc_group_sum(totals.y, OC_GROUP_THREADS, scratch));
}

/* Each group sums a stride of the series; the host adds the groups in double precision. */
OC_KERNEL(OC_GROUP_THREADS, 1)
oc_total_series(oc_gpu_sizes sizes, uint32_t group_count, OC_GLOBAL const float *series,
                OC_GLOBAL float2 *group_totals) {
    OC_SHARED float scratch[OC_GROUP_THREADS];
    float2 totals = make_float2(0, 0);
    for (uint32_t n = oc_item(); n < sizes.sample_count; n += group_count * OC_GROUP_THREADS)
        oc_tally(&totals, series[n], 1);
    totals = oc_group_totals(totals, scratch);
    if (oc_thread() == 0)
        group_totals[oc_group()] = totals;
}

/* One group a template. Each thread walks down its own samples to the first that is inside. */
OC_KERNEL(OC_GROUP_THREADS, 1)
oc_find_lengths(OC_GLOBAL const oc_sine_table *sines, OC_GLOBAL oc_gpu_batch *batch) {
    OC_GLOBAL oc_gpu_template *motion = &batch->templates[oc_grid_y()];
    const oc_float_map map = motion->map.in_float;
    int32_t sample = (int32_t)(map.sample_count - 1 - oc_thread());
    while (sample > 0 && !oc_orbit_is_inside(map, sines, sample))
        sample -= OC_GROUP_THREADS;
    if (sample > 0)
        oc_atomic_max(&motion->length, (uint32_t)sample);
    oc_sign(batch);
}

/* What the samples of a chunk have in common, gathered by local atomics. */
typedef struct {
    int32_t least_shift, most_shift;
    uint32_t odd_shifts;
} oc_chunk_shifts;

/* Maps one sample, and adds to `totals` what the step to it skips or repeats. */
OC_INLINE void oc_map_sample(oc_float_map map, OC_GLOBAL const oc_sine_table *sines,
                             OC_GLOBAL const float *series, uint32_t sample,
                             OC_LOCAL oc_chunk_shifts *chunk, float2 *totals) {
    const int32_t source = oc_orbit_source(map, sines, sample), shift = source - (int32_t)sample;
    int32_t expected = sample > 0 ? oc_orbit_source(map, sines, sample - 1) + 1 : 0;
    oc_atomic_min(&chunk->least_shift, shift);
    oc_atomic_max(&chunk->most_shift, shift);
    oc_atomic_or(&chunk->odd_shifts, ((uint32_t)shift & 1) << sample % OC_CHUNK_SAMPLES);
    OC_NO_UNROLL
    for (; expected < source; expected++)
        oc_tally(totals, series[expected], -1);
    OC_NO_UNROLL
    for (; expected > source; expected--)
        oc_tally(totals, series[expected - 1], 1);
}

OC_INLINE uint32_t oc_chunk_start(oc_gpu_sizes sizes, uint32_t index) {
    const uint32_t chunk_column = index / sizes.chunk_rows;
    return ((index - chunk_column * sizes.chunk_rows) << OC_ROW_LOG) +
           chunk_column * OC_CHUNK_SAMPLES;
}

OC_INLINE void oc_store_corrections(float2 totals, OC_LOCAL float *scratch,
                                    OC_GLOBAL float *corrections) {
    OC_GLOBAL float *parts =
        corrections + (oc_grid_y() * oc_group_count() + oc_group()) * 2 * OC_PARTIAL_SUMS;
    oc_group_partial_sums(totals.x, OC_GROUP_THREADS, scratch, parts);
    oc_group_partial_sums(totals.y, OC_GROUP_THREADS, scratch, parts + OC_PARTIAL_SUMS);
}

/* Each thread tries to prove one chunk. Teams of 32 threads then map their unproven chunks
 * together, a sample each. */
OC_KERNEL(OC_GROUP_THREADS, 4)
oc_map_chunks(oc_gpu_sizes sizes, oc_launch_offsets offsets,
              OC_GLOBAL const oc_sine_table *OC_RESTRICT sines,
              OC_GLOBAL const float *OC_RESTRICT series, OC_GLOBAL oc_gpu_batch *batch,
              OC_GLOBAL uint2 *tables, OC_GLOBAL float *corrections) {
    OC_SHARED uint32_t unproven[OC_GROUP_THREADS / OC_CHUNK_SAMPLES], starts[OC_GROUP_THREADS];
    OC_SHARED oc_chunk_shifts chunks[OC_GROUP_THREADS];
    OC_SHARED float scratch[OC_GROUP_THREADS];
    OC_GLOBAL oc_gpu_template *motion = &batch->templates[offsets.first_template + oc_grid_y()];
    const oc_float_map map = motion->map.in_float;
    const uint32_t length = motion->length, first = oc_chunk_start(sizes, oc_item());
    const uint32_t team = oc_thread() / OC_CHUNK_SAMPLES, member = oc_thread() % OC_CHUNK_SAMPLES;
    if (member == 0)
        unproven[team] = 0;
    oc_barrier();

    /* The proof takes in the sample before the chunk, so that no step between chunks is missed. */
    const int32_t shift = first > 0
                              ? oc_orbit_shift(map, sines, first - 1, first + OC_CHUNK_SAMPLES - 1)
                              : OC_NO_SHIFT;
    const bool is_mapped = shift == OC_NO_SHIFT && first < length;
    if (is_mapped) {
        const oc_chunk_shifts none = {OC_NO_SHIFT, -OC_NO_SHIFT, 0};
        chunks[oc_thread()] = none;
        starts[oc_thread()] = first;
        oc_atomic_or(&unproven[team], 1U << member);
    }
    oc_barrier();

    float2 totals = make_float2(0, 0);
    for (uint32_t left = unproven[team]; left;) {
        const uint32_t owner = 31 - oc_leading_zeros(left), chunk = team * OC_CHUNK_SAMPLES + owner;
        left ^= 1U << owner;
        if (starts[chunk] + member < length)
            oc_map_sample(map, sines, series, starts[chunk] + member, &chunks[chunk], &totals);
    }
    oc_store_corrections(totals, scratch, corrections);
    if (first < length && length <= first + OC_CHUNK_SAMPLES)
        motion->source_end = oc_orbit_source(map, sines, length - 1) + 1;

    uint2 entry = make_uint2(shift, 0);
    if (is_mapped) {
        const oc_chunk_shifts own = chunks[oc_thread()];
        entry = make_uint2(own.least_shift, own.least_shift & 1 ? ~own.odd_shifts : own.odd_shifts);
        if (own.most_shift - own.least_shift > 1)
            oc_atomic_max(&motion->sampling, (uint32_t)OC_BY_MAP);
    }
    entry.x += first;
    tables[oc_table_start(sizes, oc_grid_y()) + oc_item()] = entry;
    oc_sign(batch);
}

/* One group a template. */
OC_KERNEL(OC_GROUP_THREADS, 1)
oc_find_means(oc_gpu_sizes sizes, oc_launch_offsets offsets, uint32_t map_groups,
              OC_GLOBAL const float *series, OC_GLOBAL const float *corrections,
              OC_GLOBAL oc_gpu_batch *batch) {
    OC_SHARED float scratch[OC_GROUP_THREADS];
    OC_GLOBAL oc_gpu_template *motion = &batch->templates[offsets.first_template + oc_grid_y()];
    const uint32_t length = motion->length;
    const uint32_t count = map_groups * OC_PARTIAL_SUMS;
    float2 totals = make_float2(0, 0);
    for (uint32_t k = oc_thread(); k < count; k += OC_GROUP_THREADS) {
        OC_GLOBAL const float *part =
            corrections + 2 * (oc_grid_y() * count + k) - k % OC_PARTIAL_SUMS;
        totals.x += part[0];
        totals.y += part[OC_PARTIAL_SUMS];
    }
    const uint32_t unused = length > 0 ? motion->source_end : sizes.sample_count;
    for (uint32_t n = unused + oc_thread(); n < sizes.sample_count; n += OC_GROUP_THREADS)
        oc_tally(&totals, series[n], -1);
    totals = oc_group_totals(totals, scratch);
    if (oc_thread() == 0 && length > 0) {
        const float sum = sizes.series_sum + totals.x;
        motion->mean = sum / (float)length;
        motion->sample_energy = sizes.series_energy + totals.y - sum * motion->mean;
    }
    oc_sign(batch);
}

/* For inspection. */
OC_KERNEL(OC_GROUP_THREADS, 1)
oc_list_sources(oc_gpu_sizes sizes, OC_GLOBAL const oc_sine_table *sines,
                OC_GLOBAL const oc_gpu_batch *batch, OC_GLOBAL const uint2 *tables,
                OC_GLOBAL uint32_t *sources) {
    if (oc_item() < batch->templates[0].length)
        sources[oc_item()] = oc_source_of(sizes, batch->templates, sines,
                                          tables + oc_table_start(sizes, 0), oc_item());
}
