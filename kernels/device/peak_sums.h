/* Computes the harmonic sums that survive the bytes from their powers, and sends those that pass
 * their thresholds to the host. In 16 bits they are estimates, and all that could matter go out. */

OC_INLINE float oc_slot_power(oc_gpu_sizes sizes, OC_GLOBAL const oc_stored_real *slot,
                              uint32_t bin) {
    if (OC_STORED_BITS == 32 && !sizes.is_two_pass)
        return oc_normalised_power(sizes, slot[bin]);
#if OC_STORED_BITS == 16
    if (sizes.interpolates)
        return oc_interpolated_power(sizes.shape, slot, bin) * sizes.normalisation;
#endif
    const oc_bin_position index = oc_position_of_bin(sizes.shape, bin);
    return oc_normalised_power(sizes, slot[index.row * OC_ROW_REALS + index.column]);
}

typedef struct {
    oc_gpu_peak_search search;
    oc_band band;
    uint32_t index;
    OC_GLOBAL oc_gpu_batch *batch;
    OC_GLOBAL oc_gpu_peak *peaks;
    OC_GLOBAL uint32_t *records; /* the bits of the largest sum so far, for each level and bin */
} oc_peak_sink;

#if OC_STORED_BITS == 32
#define oc_threshold_of(sink, level) (sink).search.thresholds.sum[level]
#define oc_wants_witness(sink) (sink).search.wants_witness
#define oc_least_true_sum(sink, sum) (sum)
#define oc_least_computed_sum(sink, sum) (sum)
#else
#define oc_threshold_of(sink, level)                                                               \
    (sink).batch->templates[(sink).index].least_estimates.sum[level]
#define oc_wants_witness(sink) false
#define oc_least_true_sum(sink, sum)                                                               \
    oc_least_power((sink).batch->templates[(sink).index].margin, sum)
#define oc_least_computed_sum(sink, sum)                                                           \
    oc_least_estimate((sink).batch->templates[(sink).index].margin, sum)
#endif

OC_INLINE void oc_emit_peak(oc_peak_sink sink, uint32_t level, float sum, uint32_t highest_bin) {
    const uint32_t peak_number = oc_atomic_increment(&sink.batch->peak_count);
    const oc_gpu_peak peak = {sum, highest_bin, sink.search.stamp + sink.index * 8 + level};
    if (peak_number < sink.search.peak_capacity)
        sink.peaks[peak_number] = peak;
}

OC_INLINE bool oc_nearly_ties(oc_peak_sink sink, float sum, float best) {
    return sum > oc_least_computed_sum(sink, 0.999f * best);
}

/* A bright pulsar gives thousands of peaks with every template, which would swamp the host. So a
 * sum stays back if it is clearly beaten at its fundamental: by its `neighbour`, or by the record
 * of all templates. Near-ties still go out, since results name them. */
OC_INLINE bool oc_may_lead(oc_peak_sink sink, uint32_t level, float sum, uint32_t highest_bin,
                           float neighbour) {
    const uint32_t record =
        oc_first_record(sink.band, level) + oc_fundamental_bin(highest_bin, level);
    const float best = oc_least_true_sum(sink, fmaxf(sum, neighbour));
    return oc_nearly_ties(sink, sum, best) &&
           (!sink.search.keeps_records ||
            oc_nearly_ties(
                sink, sum,
                oc_float_of_bits(oc_atomic_max(&sink.records[record], oc_float_bits(best)))));
}

OC_INLINE void oc_offer_peak(oc_peak_sink sink, uint32_t level, float sum, uint32_t highest_bin,
                             float neighbour) {
    if (sum > oc_threshold_of(sink, level) && oc_may_lead(sink, level, sum, highest_bin, neighbour))
        oc_emit_peak(sink, level, sum, highest_bin);
    /* Positive floats order as their bits do. */
    if (level == OC_SHORT_LEVELS - 1 && oc_wants_witness(sink) && sum > 0 && neighbour == 0 &&
        oc_atomic_max(&sink.batch->templates[sink.index].best_sum_bits, oc_float_bits(sum)) <=
            oc_float_bits(sum))
        oc_emit_peak(sink, OC_WITNESS_LEVEL, sum, highest_bin);
}

typedef struct {
    float sum;
    uint32_t highest_bin;
} oc_held_sum;

/* The largest sum of a fundamental is held back until the next fundamental comes. */
OC_INLINE void oc_hold_largest(oc_peak_sink sink, uint32_t level, oc_held_sum next,
                               oc_held_sum *held) {
    const bool is_same =
        oc_fundamental_bin(next.highest_bin, level) == oc_fundamental_bin(held->highest_bin, level);
    const bool takes_over = !is_same || next.sum > held->sum;
    const oc_held_sum leaving = takes_over ? *held : next;
    *held = takes_over ? next : *held;
    if (leaving.sum > 0)
        oc_offer_peak(sink, level, leaving.sum, leaving.highest_bin, is_same ? held->sum : 0);
}

/* This stands for no bin. It is so large that its fundamental is never that of a real bin. */
#define OC_NO_BIN (1U << 31)

/* Takes the sums of every level for one highest bin. OC_NO_BIN lets the held ones go. */
OC_INLINE void oc_hold_sums(oc_peak_sink sink, uint32_t highest, const float *powers,
                            oc_held_sum *held) {
    OC_UNROLL
    for (int level = 0; level < OC_SHORT_LEVELS; level++) {
        const oc_held_sum next = {
            oc_sum_counts(sink.band, highest, level) ? oc_harmonic_sum(powers, level) : 0, highest};
        oc_hold_largest(sink, level, next, &held[level]);
    }
}

/* For inspection. */
OC_KERNEL(OC_GROUP_THREADS, 1)
oc_list_powers(oc_gpu_sizes sizes, OC_GLOBAL const oc_stored_real *slots, OC_GLOBAL float *powers) {
    if (oc_item() < sizes.band.harmonic_end)
        powers[oc_item()] = oc_slot_power(sizes, slots, oc_item());
}
