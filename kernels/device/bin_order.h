/* Makes the screening bytes, in bin order, from the spectrum as it lies in the rows.
 *
 * Neighbouring sums are nearly equal in a padded spectrum, so one bound can serve two of them.
 * The bytes are then *pooled*: byte m is the largest of bins 2m, 2m + 1 and 2m + 2, since the same
 * harmonic of two neighbouring sums lies in one bin or in two neighbours. That halves the work of
 * the sums. Long sums always take plain bytes, which lie before the pooled ones. */

/* Four bytes as a word. Past the band the powers are stale, and may be negative or no numbers. */
OC_INLINE uint32_t oc_word_of_bytes(const float *powers, float scale) {
    uint32_t word = 0;
    OC_UNROLL
    for (int byte = 0; byte < 4; byte++)
        word |= oc_screen_byte(fmaxf(powers[byte], 0), scale) << 8 * byte;
    return word;
}

/* Four pooled bytes, from the powers of nine bins. */
OC_INLINE uint32_t oc_pooled_word(const float *powers, float scale) {
    float pooled[4];
    OC_UNROLL
    for (int m = 0; m < 4; m++)
        pooled[m] = fmaxf(powers[2 * m], fmaxf(powers[2 * m + 1], powers[2 * m + 2]));
    return oc_word_of_bytes(pooled, scale);
}

/* `powers` are those of 16 bins. */
OC_INLINE void oc_store_plain_bytes(oc_band band, oc_gpu_peak_search search, float scale,
                                    uint32_t bin, const float *powers, OC_GLOBAL uint4 *bytes) {
    if (bin < (search.pool_log ? band.long_sum_end : band.harmonic_end))
        bytes[bin / 16] =
            make_uint4(oc_word_of_bytes(powers, scale), oc_word_of_bytes(powers + 4, scale),
                       oc_word_of_bytes(powers + 8, scale), oc_word_of_bytes(powers + 12, scale));
}

/* A thread takes 16 neighbouring residues of four neighbouring quotients. */
OC_INLINE void oc_order_block(oc_gpu_sizes sizes, oc_gpu_peak_search search, uint32_t first_residue,
                              uint32_t first_quotient, OC_GLOBAL const oc_stored_real *slot,
                              OC_GLOBAL uint4 *bytes) {
    const oc_two_pass_shape shape = sizes.shape;
    const oc_bin_position first = oc_position_of_residue(shape, first_quotient, first_residue);
    OC_GLOBAL const oc_stored_quad *quads =
        (OC_GLOBAL const oc_stored_quad *)(slot + first.row * OC_ROW_REALS) + first.column / 4;
    oc_stored_quad loaded[OC_ORDER_RESIDUES];
    OC_UNROLL
    for (int k = 0; k < OC_ORDER_RESIDUES; k++)
        loaded[k] = quads[k * (first.conjugate ? -OC_ROW_REALS / 4 : OC_ROW_REALS / 4)];
    const uint32_t wraps = first_residue + OC_ORDER_RESIDUES == shape.height;
    uint32_t quotients[4];
    oc_stored_real next[4];
    OC_UNROLL
    for (int index = 0; index < 4; index++) {
        quotients[index] = first_quotient + (first.conjugate ? 3 - index : index);
        const oc_bin_position at = oc_position_of_residue(
            shape, quotients[index] + wraps, wraps ? 0 : first_residue + OC_ORDER_RESIDUES);
        next[index] = slot[at.row * OC_ROW_REALS + at.column];
    }
    OC_UNROLL
    for (int index = 0; index < 4; index++) {
        float powers[OC_ORDER_RESIDUES + 1];
        OC_UNROLL
        for (int k = 0; k < OC_ORDER_RESIDUES; k++)
            powers[k] = oc_from_stored_quad(loaded[k], index);
        powers[OC_ORDER_RESIDUES] = oc_from_stored_real(next[index]);
        const uint32_t bin = first_residue + quotients[index] * shape.height;
        const float scale = search.scale * sizes.normalisation / OC_STORED_POWER_SCALE;
        oc_store_plain_bytes(sizes.band, search, scale, bin, powers, bytes);
        if (search.pool_log && bin < sizes.band.harmonic_end)
            ((OC_GLOBAL uint2 *)(bytes + oc_pooled_start(sizes.band) / 16))[bin / 16] =
                make_uint2(oc_pooled_word(powers, scale), oc_pooled_word(powers + 8, scale));
    }
}

#if OC_STORED_BITS == 16
/* Neighbouring residues, which must not straddle a multiple of OC_ORDER_RESIDUES. */
OC_INLINE void oc_load_evens(oc_bin_position first, int count, bool takes_conjugates,
                             OC_GLOBAL const oc_stored_real *slot, oc_value *evens) {
    OC_GLOBAL const oc_stored_point *start = oc_point_at(slot, first);
    OC_UNROLL
    for (int k = 0; k < count; k++)
        evens[k] = oc_from_stored_value(oc_conjugate_if(
            takes_conjugates, start[k * (first.conjugate ? -OC_ROW_POINTS : OC_ROW_POINTS)]));
}

/* A thread takes 16 neighbouring even bins and the odd ones after them. Their powers are the same
 * if all values are conjugated, so only those on either side are made to match these. */
OC_INLINE void oc_interpolate_block(oc_gpu_sizes sizes, oc_gpu_peak_search search,
                                    uint32_t first_residue, uint32_t quotient,
                                    OC_GLOBAL const oc_stored_real *slot, OC_GLOBAL uint4 *bytes) {
    const oc_two_pass_shape shape = sizes.shape;
    const oc_bin_position own = oc_position_of_residue(shape, quotient, first_residue),
                          below = oc_position_near(shape, quotient, first_residue - OC_TAPS_BELOW),
                          above =
                              oc_position_near(shape, quotient, first_residue + OC_ORDER_RESIDUES);
    oc_value evens[OC_TAPS_BELOW + OC_ORDER_RESIDUES + OC_SIDE_TAPS];
    oc_load_evens(below, OC_TAPS_BELOW, below.conjugate != own.conjugate, slot, evens);
    oc_load_evens(own, OC_ORDER_RESIDUES, false, slot, evens + OC_TAPS_BELOW);
    oc_load_evens(above, OC_SIDE_TAPS, above.conjugate != own.conjugate, slot,
                  evens + OC_TAPS_BELOW + OC_ORDER_RESIDUES);
    float powers[2 * OC_ORDER_RESIDUES + 1];
    OC_UNROLL
    for (int k = 0; k <= 2 * OC_ORDER_RESIDUES; k++)
        powers[k] = oc_power(oc_point_of_value(k % 2 ? oc_interpolate(evens + k / 2)
                                                     : evens[OC_TAPS_BELOW + k / 2]));
    const uint32_t bin = 2 * (first_residue + quotient * shape.height);
    const float scale = search.scale * sizes.normalisation;
    oc_store_plain_bytes(sizes.band, search, scale, bin, powers, bytes);
    oc_store_plain_bytes(sizes.band, search, scale, bin + 16, powers + 16, bytes);
    if (search.pool_log)
        bytes[oc_pooled_start(sizes.band) / 16 + bin / 32] =
            make_uint4(oc_pooled_word(powers, scale), oc_pooled_word(powers + 8, scale),
                       oc_pooled_word(powers + 16, scale), oc_pooled_word(powers + 24, scale));
}
#endif

/* The first group adds up the energies instead, since they too need all the rows. */
OC_INLINE void oc_do_order(oc_gpu_sizes sizes, oc_work work, oc_gpu_peak_search search,
                           OC_GLOBAL const oc_stored_real *slots, OC_GLOBAL const float *energies,
                           OC_GLOBAL uint4 *bytes, OC_GLOBAL oc_gpu_batch *batch,
                           OC_LOCAL float *scratch) {
    if (work.group == 0) {
        oc_do_energies(sizes, work, OC_FFT_THREADS, search.thresholds, energies, batch, scratch);
        return;
    }
    const uint32_t blocks_log = oc_order_blocks_log(sizes), group = work.group - 1;
    const uint32_t sets = sizes.shape.height / OC_ORDER_RESIDUES >> blocks_log;
    const uint32_t block = (group % sets << blocks_log) + (oc_thread() & ((1U << blocks_log) - 1));
    const uint32_t quotient = oc_order_thread_quotients(sizes) *
                              ((group / sets * OC_FFT_THREADS + oc_thread()) >> blocks_log);
    const uint32_t residue = block * OC_ORDER_RESIDUES;
    if ((residue + quotient * sizes.shape.height) << oc_interpolates(sizes) >=
        sizes.band.harmonic_end)
        return;
    OC_GLOBAL const oc_stored_real *slot = slots + work.slot * sizes.slot_reals;
    bytes += work.slot * (oc_slot_bytes(sizes.band, search.pool_log) / 16);
#if OC_STORED_BITS == 16
    if (sizes.interpolates) {
        oc_interpolate_block(sizes, search, residue, quotient, slot, bytes);
        return;
    }
#endif
    oc_order_block(sizes, search, residue, quotient, slot, bytes);
}

OC_KERNEL(OC_FFT_THREADS, OC_FFT_GROUPS_PER_UNIT)
oc_order_bytes(oc_gpu_sizes sizes, oc_launch_offsets offsets, oc_gpu_peak_search search,
               OC_GLOBAL const oc_stored_real *OC_RESTRICT slots,
               OC_GLOBAL const float *OC_RESTRICT energies, OC_GLOBAL uint4 *OC_RESTRICT bytes,
               OC_GLOBAL oc_gpu_batch *batch) {
    OC_SHARED float scratch[OC_FFT_THREADS];
    oc_sign(batch);
    oc_do_order(sizes, oc_work_from(offsets), search, slots, energies, bytes, batch, scratch);
}
