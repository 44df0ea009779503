/* Takes the sums that have survived the bytes to peak_sums.h, with the powers of their harmonics.
 * All threads of a group call oc_sum_survivors(), whose `room` has so many words for each. */
#define OC_SURVIVOR_WORDS (2 + 2 * OC_SHORT_HARMONICS)

/* Bit j of `survivors` stands for the sums of byte `own_byte + j`. This gives the first one's
 * highest bin, or OC_NO_BIN if there is none. */
OC_INLINE uint32_t oc_next_survivor(oc_peak_sink sink, uint32_t own_byte, uint64_t survivors,
                                    uint32_t within) {
    const uint32_t byte = own_byte + oc_count_long_bits(~survivors & (survivors - 1));
    const uint32_t highest = (byte << sink.search.pool_log) + within;
    return survivors && highest < sink.band.harmonic_end ? highest : OC_NO_BIN;
}

#if OC_STORED_BITS == 32
/* Single precision serves searches with low thresholds, where most threads have survivors. */
OC_INLINE void oc_sum_survivors(oc_gpu_sizes sizes, OC_GLOBAL const oc_stored_real *slot,
                                uint32_t own_byte, uint64_t survivors, oc_peak_sink sink,
                                uint32_t threads, OC_LOCAL uint32_t *room) {
    const uint32_t pool_log = sink.search.pool_log;
    oc_held_sum held[OC_SHORT_LEVELS] = {{0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 0}};
    bool has_sum = survivors != 0;
    OC_NO_UNROLL
    for (uint32_t within = 0; has_sum; within = (within + 1) & pool_log) {
        has_sum = survivors != 0;
        const uint32_t highest = oc_next_survivor(sink, own_byte, survivors, within);
        float powers[OC_SHORT_HARMONICS];
        OC_UNROLL
        for (int k = 0; k < OC_SHORT_HARMONICS; k++)
            powers[k] = 0;
        if (highest != OC_NO_BIN) {
            OC_UNROLL
            for (int k = 0; k < OC_SHORT_HARMONICS; k++)
                powers[k] = oc_slot_power(sizes, slot, oc_harmonic_bin(highest, k + 1));
        }
        oc_hold_sums(sink, highest, powers, held);
        if (within == pool_log)
            survivors &= survivors - 1;
    }
}
#else
/* A survivor's harmonics would keep one thread waiting for memory many times over, above all where
 * they are interpolated. So in each round every thread lists its next survivor, the group fetches
 * their powers together, and each thread adds up its own. The count of those listed goes on from
 * round to round. */
OC_INLINE void oc_sum_survivors(oc_gpu_sizes sizes, OC_GLOBAL const oc_stored_real *slot,
                                uint32_t own_byte, uint64_t survivors, oc_peak_sink sink,
                                uint32_t threads, OC_LOCAL uint32_t *room) {
    const uint32_t pool_log = sink.search.pool_log,
                   survivor_powers = OC_SHORT_HARMONICS << pool_log;
    OC_LOCAL uint32_t *list = room, *listed_count = room + threads, *fetched = room + 2 * threads;
    oc_held_sum held[OC_SHORT_LEVELS] = {{0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 0}};
    oc_barrier();
    if (oc_thread() == 0)
        *listed_count = 0;
    oc_barrier();
    OC_NO_UNROLL
    for (uint32_t done_count = 0;; survivors &= survivors - 1) {
        const uint32_t place = survivors ? oc_atomic_increment(listed_count) - done_count : 0;
        if (survivors)
            list[place] = oc_next_survivor(sink, own_byte, survivors, 0);
        oc_barrier();
        const uint32_t count = *listed_count - done_count;
        if (count == 0)
            break;
        done_count += count;
        OC_NO_UNROLL
        for (uint32_t item = oc_thread(); item < count * survivor_powers; item += threads) {
            const uint32_t sum = item / OC_SHORT_HARMONICS;
            const uint32_t highest = list[sum >> pool_log] + (sum & pool_log);
            fetched[item] = oc_float_bits(
                oc_slot_power(sizes, slot,
                              oc_harmonic_bin(min(highest, sizes.band.harmonic_end - 1),
                                              item % OC_SHORT_HARMONICS + 1)));
        }
        oc_barrier();
        /* After the last survivor, a further turn lets the held sums go. */
        const uint32_t is_last = (survivors & (survivors - 1)) == 0;
        OC_NO_UNROLL
        for (uint32_t within = 0; survivors && within <= pool_log + is_last; within++) {
            float powers[OC_SHORT_HARMONICS];
            OC_UNROLL
            for (int k = 0; k < OC_SHORT_HARMONICS; k++)
                powers[k] = oc_float_of_bits(fetched[place * survivor_powers +
                                                     (within & pool_log) * OC_SHORT_HARMONICS + k]);
            oc_hold_sums(sink,
                         within <= pool_log ? oc_next_survivor(sink, own_byte, survivors, within)
                                            : OC_NO_BIN,
                         powers, held);
        }
    }
}
#endif
