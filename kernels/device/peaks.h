/* Screens the harmonic sums by their bytes. A thread takes 64 neighbouring bytes as those of
 * highest harmonics, two to a word: sum j is in the low half of word j, and sum j + 32 in the high
 * half. It then computes its own survivors from their powers.
 *
 * Inner loops have constant bounds and skip what they do not need: compilers unroll the inner loop
 * first, and would otherwise index registers at run time. */

#define OC_SUM_WORDS (OC_SUM_THREAD_BINS / 2)
#define OC_SUM_GROUPS_PER_UNIT (OC_FFT_GROUPS_PER_UNIT * OC_FFT_THREADS / OC_SUM_THREADS)
#define OC_BOTH_HALVES 0x00010001U

/* The widest loads that the stride allows, since narrow ones would meet in the same banks. */
OC_INLINE void oc_read_words(OC_LOCAL const uint4 *staged, int sixteenths, uint32_t *words) {
    OC_LOCAL const uint32_t *own = (OC_LOCAL const uint32_t *)staged + oc_thread() * sixteenths;
    OC_UNROLL
    for (int k = 0; k <= OC_SHORT_HARMONICS; k++) {
        if (k > sixteenths)
            continue;
        if (k == sixteenths || sixteenths % 2 == 1) {
            words[k] = own[k];
        } else if (sixteenths % 4 == 0 && k % 4 == 0) {
            const uint4 four = *(OC_LOCAL const uint4 *)(own + k);
            words[k] = four.x, words[k + 1] = four.y, words[k + 2] = four.z, words[k + 3] = four.w;
        } else if (sixteenths % 4 == 2 && k % 2 == 0) {
            const uint2 two = *(OC_LOCAL const uint2 *)(own + k);
            words[k] = two.x, words[k + 1] = two.y;
        }
    }
}

OC_INLINE void oc_add_harmonic(OC_LOCAL const uint4 *staged, int sixteenths, int pool_log,
                               uint32_t *sums) {
    uint32_t words[OC_SHORT_HARMONICS + 1];
    oc_read_words(staged, sixteenths, words);
    OC_UNROLL
    for (int j = 0; j < OC_SUM_WORDS; j++) {
        /* Sum j + 32 reads 2 * sixteenths bytes further on. */
        const uint32_t byte = oc_harmonic_bin(j << pool_log, sixteenths) >> pool_log,
                       low = byte / 2, high = low + sixteenths;
        const uint32_t halves = oc_join_halves(words[low / 2], low % 2, words[high / 2], high % 2);
        sums[j] += oc_alternate_bytes(halves, byte % 2);
    }
}

/* A bit for each sum that reaches `cut`. */
OC_INLINE uint64_t oc_survivors(oc_peak_sink sink, uint32_t own_byte, int level,
                                const uint32_t *sums, uint32_t cut) {
    if (!oc_level_is_live(sink.band, own_byte << sink.search.pool_log,
                          ((own_byte + OC_SUM_THREAD_BINS) << sink.search.pool_log) - 1, level))
        return 0;
    const uint32_t bias = (0x8000 - cut) * OC_BOTH_HALVES;
    uint32_t any = 0, bits[2] = {0, 0};
    OC_UNROLL
    for (int j = 0; j < OC_SUM_WORDS; j++)
        any |= sums[j] + bias;
    if (!(any & 0x8000 * OC_BOTH_HALVES))
        return 0;
    /* Taking the same additions again would make the compiler keep them all in registers. So these
     * subtractions find the sums that fall short. */
    const uint32_t below_cut = (0x7fff + cut) * OC_BOTH_HALVES;
    OC_UNROLL
    for (int j = 0; j < OC_SUM_WORDS; j++)
        bits[j / 16] |= ((below_cut - sums[j]) >> 15 & OC_BOTH_HALVES) << j % 16;
    return ~((uint64_t)oc_join_halves(bits[0], 1, bits[1], 1) << 32 |
             oc_join_halves(bits[0], 0, bits[1], 0));
}

/* Two lower bounds on the template's largest 16-harmonic sum, in the bytes' units. Pooled bytes
 * give none, so a search for witnesses has plain ones. */
typedef struct {
    uint32_t known; /* what other groups had confirmed when this one began */
    uint32_t seen;  /* this group's largest bytes, where they are larger */
} oc_witness_bounds;

OC_INLINE uint32_t oc_witness_cut(oc_band band, uint32_t own_bin, const uint32_t *sums,
                                  OC_LOCAL oc_witness_bounds *bounds) {
    uint32_t most = 0;
    OC_UNROLL
    for (int j = 0; j < OC_SUM_WORDS; j++)
        most = max(most, max(sums[j], sums[j] << 16));
    if (most >> 16 > bounds->known && oc_sum_counts(band, own_bin, OC_SHORT_LEVELS - 1) &&
        oc_sum_counts(band, own_bin + OC_SUM_THREAD_BINS - 1, OC_SHORT_LEVELS - 1))
        oc_atomic_max(&bounds->seen, most >> 16);
    oc_barrier();
    return oc_screen_cut((float)bounds->seen, 1, OC_SHORT_LEVELS - 1);
}

/* Adds four harmonics. Returns the survivors of the levels that they complete, but for the last. */
OC_INLINE uint64_t oc_add_round(oc_staging staging, int first_turn, oc_peak_sink sink,
                                uint32_t own_byte, uint32_t *sums) {
    oc_stage_round(staging, first_turn);
#if OC_REQUESTED_HARMONICS < 4
    oc_stage_round(staging, first_turn + OC_REQUESTED_HARMONICS);
#endif
    uint64_t survivors = 0;
    OC_UNROLL
    for (int k = 0; k < 4; k++) {
        const int turn = first_turn + k, level = (turn > 0) + (turn > 1) + (turn > 3) + (turn > 7);
        oc_add_harmonic(oc_staged_start(staging, turn), oc_sixteenths_of(turn),
                        sink.search.pool_log, sums);
        if (turn + 1 == 1 << level && level < OC_SHORT_LEVELS - 1)
            survivors |=
                oc_survivors(sink, own_byte, level, sums,
                             oc_screen_cut(oc_threshold_of(sink, level), sink.search.scale, level));
    }
    return survivors;
}

OC_INLINE bool oc_long_sums_survive(OC_GLOBAL const uint8_t *bytes, uint32_t highest_bin,
                                    oc_peak_sink sink) {
    uint32_t evens = 0, odds = 0, largest = 0;
    OC_NO_UNROLL
    for (uint32_t first = 0; first < OC_MOST_HARMONICS; first += 16) {
        OC_UNROLL
        for (uint32_t k = 1; k < 16; k += 2) {
            const uint32_t odd = bytes[oc_long_harmonic_bin(highest_bin, first + k)],
                           even = bytes[oc_long_harmonic_bin(highest_bin, first + k + 1)];
            odds += odd, evens += even;
            largest = max(largest, max(odd, even));
        }
    }
    return largest == OC_SCREEN_TOP ||
           evens >= oc_long_screen_cut(oc_threshold_of(sink, OC_LEVELS - 2), sink.search.scale,
                                       OC_LEVELS - 2) ||
           evens + odds >= oc_long_screen_cut(oc_threshold_of(sink, OC_LEVELS - 1),
                                              sink.search.scale, OC_LEVELS - 1);
}

/* Long sums are few, so a thread simply reads the bytes of each. Neighbouring threads take
 * neighbouring highest bins, whose bytes share a cache line. */
OC_INLINE void oc_do_long_sums(oc_gpu_sizes sizes, uint32_t group, uint32_t threads,
                               OC_GLOBAL const uint8_t *bytes, OC_GLOBAL const oc_stored_real *slot,
                               oc_peak_sink sink) {
    OC_NO_CONTRACTION
    OC_NO_UNROLL
    for (uint32_t turn = 0; turn < OC_LONG_SUM_THREAD_BINS; turn++) {
        const uint32_t highest = (group * OC_LONG_SUM_THREAD_BINS + turn) * threads + oc_thread();
        if (highest >= sizes.band.long_sum_end || !oc_long_sums_survive(bytes, highest, sink))
            continue;
        float evens = 0, all = 0;
        OC_NO_UNROLL
        for (uint32_t k = 1; k < OC_MOST_HARMONICS; k += 2) {
            const float odd = oc_slot_power(sizes, slot, oc_long_harmonic_bin(highest, k)),
                        even = oc_slot_power(sizes, slot, oc_long_harmonic_bin(highest, k + 1));
            evens += even;
            all = all + odd + even;
        }
        if (oc_sum_counts(sizes.band, highest, OC_LEVELS - 2))
            oc_offer_peak(sink, OC_LEVELS - 2, evens, highest, 0);
        if (oc_sum_counts(sizes.band, highest, OC_LEVELS - 1))
            oc_offer_peak(sink, OC_LEVELS - 1, all, highest, 0);
    }
}

/* Returns the thread's survivors. `pool_log` is the search's, as a constant. */
OC_INLINE uint64_t oc_screen_sums(oc_staging staging, oc_peak_sink sink, int pool_log,
                                  OC_LOCAL oc_witness_bounds *bounds) {
    sink.search.pool_log = pool_log;
    const uint32_t own_byte = staging.first_byte + oc_thread() * OC_SUM_THREAD_BINS;
    const bool wants_witness = oc_wants_witness(sink) && !pool_log;
    /* Asked for now and used two rounds later, so that no thread waits for it. */
    const bool asks = wants_witness && oc_thread() == 0;
    const uint32_t best_bits =
        asks ? oc_atomic_max(&sink.batch->templates[sink.index].best_sum_bits, 0U) : 0;
    uint32_t sums[OC_SUM_WORDS];
    OC_UNROLL
    for (int j = 0; j < OC_SUM_WORDS; j++)
        sums[j] = 0;
    /* No loop, since PoCL's compiler does not finish with these barriers inside one. */
    uint64_t survivors = oc_add_round(staging, 0, sink, own_byte, sums);
    survivors |= oc_add_round(staging, 4, sink, own_byte, sums);
    if (asks)
        bounds->known = bounds->seen =
            (uint32_t)oc_lesser(oc_float_of_bits(best_bits) * sink.search.scale, 65535);
    survivors |= oc_add_round(staging, 8, sink, own_byte, sums);
    survivors |= oc_add_round(staging, 12, sink, own_byte, sums);
    uint32_t cut = oc_screen_cut(oc_threshold_of(sink, OC_SHORT_LEVELS - 1), sink.search.scale,
                                 OC_SHORT_LEVELS - 1);
    if (wants_witness)
        cut = min(cut, oc_witness_cut(sink.band, own_byte, sums, bounds));
    return survivors | oc_survivors(sink, own_byte, OC_SHORT_LEVELS - 1, sums, cut);
}

OC_INLINE void oc_do_peaks(oc_gpu_sizes sizes, oc_work work, int threads, oc_gpu_peak_search search,
                           OC_GLOBAL const uint4 *bytes, OC_GLOBAL const oc_stored_real *slots,
                           OC_GLOBAL oc_gpu_batch *batch, OC_GLOBAL oc_gpu_peak *peaks,
                           OC_GLOBAL uint32_t *records, OC_LOCAL uint4 *vectors,
                           OC_LOCAL oc_witness_bounds *bounds) {
    const oc_peak_sink sink = {search, sizes.band, work.index, batch, peaks, records};
    const uint32_t group = search.first_group + work.group;
    const uint32_t short_groups = oc_short_sum_groups(sizes.band, threads, search.pool_log);
    OC_GLOBAL const uint4 *own_bytes =
        bytes + work.slot * (oc_slot_bytes(sizes.band, search.pool_log) / 16);
    OC_GLOBAL const oc_stored_real *slot = slots + work.slot * sizes.slot_reals;
    if (group >= short_groups) {
        oc_do_long_sums(sizes, group - short_groups, threads, (OC_GLOBAL const uint8_t *)own_bytes,
                        slot, sink);
        return;
    }
    const oc_staging staging = {threads,
                                own_bytes + search.pool_log * oc_pooled_start(sizes.band) / 16,
                                group * threads * OC_SUM_THREAD_BINS, vectors};
    const uint64_t survivors = search.pool_log ? oc_screen_sums(staging, sink, 1, bounds)
                                               : oc_screen_sums(staging, sink, 0, bounds);
    oc_sum_survivors(sizes, slot, staging.first_byte + oc_thread() * OC_SUM_THREAD_BINS, survivors,
                     sink, threads, (OC_LOCAL uint32_t *)vectors);
}

/* Each kind of bytes has a kernel of its own, which is quicker to compile than one with both. The
 * group is counted first, since PoCL gets the sums wrong if any code follows their two
 * branches.
 */
#define OC_DEFINE_FIND_PEAKS(name, fixed_pool_log)                                                 \
    OC_KERNEL(OC_SUM_THREADS, OC_SUM_GROUPS_PER_UNIT)                                              \
    name(oc_gpu_sizes sizes, oc_launch_offsets offsets, oc_gpu_peak_search search,                 \
         OC_GLOBAL const uint4 *OC_RESTRICT bytes,                                                 \
         OC_GLOBAL const oc_stored_real *OC_RESTRICT slots, OC_GLOBAL oc_gpu_batch *batch,         \
         OC_GLOBAL oc_gpu_peak *peaks, OC_GLOBAL uint32_t *records) {                              \
        OC_SHARED uint4 vectors[OC_STAGED_VECTORS(OC_SUM_THREADS)];                                \
        OC_SHARED oc_witness_bounds bounds;                                                        \
        const oc_work work = oc_work_from(offsets);                                                \
        if (oc_thread() == 0)                                                                      \
            oc_atomic_increment(&batch->templates[work.index].groups_done[OC_SUM_STAGE]);          \
        search.pool_log = fixed_pool_log;                                                          \
        oc_do_peaks(sizes, work, OC_SUM_THREADS, search, bytes, slots, batch, peaks, records,      \
                    vectors, &bounds);                                                             \
    }
OC_DEFINE_FIND_PEAKS(oc_find_peaks, 0)
OC_DEFINE_FIND_PEAKS(oc_find_pooled_peaks, 1)
