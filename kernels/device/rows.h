/* Pass two: a group transforms one row, and writes over it first its powers and then their bytes.
 * A word of bytes holds columns that are 256 apart: word 256 j + t has 1024 j + t + 256 (0 to 3). */

OC_INLINE uint32_t oc_column_of_byte(uint32_t word, uint32_t byte) {
    return (word / OC_FFT_THREADS * 4 + byte) * OC_FFT_THREADS + word % OC_FFT_THREADS;
}

/* Returns the thread's share of the row's energy. */
OC_INLINE float oc_store_powers(oc_gpu_sizes sizes, const oc_point *points, float scale,
                                OC_GLOBAL float *row) {
    const uint32_t needed_columns = sizes.band.harmonic_end / sizes.shape.height + 1;
    OC_GLOBAL uint32_t *words = (OC_GLOBAL uint32_t *)(row + OC_ROW_POINTS);
    float energy = 0;
    OC_UNROLL
    for (int quad = 0; quad < OC_THREAD_POINTS / 4; quad++) {
        uint32_t word = 0;
        OC_UNROLL
        for (int byte = 0; byte < 4; byte++) {
            const int e = 4 * quad + byte, steps_from_edge = min(e, OC_THREAD_POINTS - 1 - e);
            const float power = oc_power(points[e]);
            energy += power * sizes.normalisation;
            word |= oc_screen_byte(power, scale * sizes.normalisation) << 8 * byte;
            if ((uint32_t)steps_from_edge * OC_FFT_THREADS < needed_columns)
                oc_stream_store(row + e * OC_FFT_THREADS + oc_thread(), power);
        }
        words[quad * OC_FFT_THREADS + oc_thread()] = word;
    }
    return energy;
}

OC_INLINE void oc_store_amplitudes(oc_gpu_sizes sizes, const oc_point *points, uint32_t row,
                                   OC_GLOBAL float2 *amplitudes) {
    const bool is_own_mirror = row == 0 || 2 * row == sizes.shape.height;
    OC_UNROLL
    for (int e = 0; e < OC_THREAD_POINTS; e++) {
        const uint32_t bin = row + (e * OC_FFT_THREADS + oc_thread()) * sizes.shape.height;
        if (2 * bin <= sizes.fft_length)
            amplitudes[bin] = oc_float2_of(points[e]);
        else if (!is_own_mirror)
            amplitudes[sizes.fft_length - bin] = make_float2(points[e].re, -points[e].im);
    }
}

/* With a `scale` of 0 it writes the spectrum in bin order to `amplitudes` instead, for
 * whitening. */
OC_KERNEL(OC_FFT_THREADS, 2)
oc_transform_rows(oc_gpu_sizes sizes, oc_gpu_layers layers, float scale, OC_GLOBAL const float2 *OC_RESTRICT roots,
                  OC_GLOBAL const float2 *OC_RESTRICT row_twists, OC_GLOBAL float *slots,
                  OC_GLOBAL float *energies, OC_GLOBAL float2 *amplitudes) {
    OC_SHARED float exchange[OC_FFT_LOCAL_FLOATS];
    const uint32_t number = oc_group();
    OC_GLOBAL float *row = slots + oc_layer() * sizes.slot_floats + number * OC_ROW_FLOATS;
    OC_GLOBAL const float2 *twists = row_twists + number * OC_TWIST_STRIDE;
    oc_point points[OC_THREAD_POINTS];
    OC_UNROLL
    for (int e = 0; e < OC_THREAD_POINTS; e++)
        points[e] = oc_point_of(((OC_GLOBAL const float2 *)row)[e * OC_FFT_THREADS + oc_thread()]);
    oc_fft_step(points, 0, 5, roots, twists);
    const oc_group_line line = {roots, twists, exchange};
    oc_fft_next_step(points, 5, 4, line);
    oc_fft_next_step(points, 9, 4, line);
    float energy = 0;
    if (scale == 0)
        oc_store_amplitudes(sizes, points, number, amplitudes);
    else
        energy = oc_store_powers(sizes, points, scale, row);
    const float copies = number == 0 || 2 * number == sizes.shape.height ? 1 : 2;
    oc_group_partial_sums(copies * energy, OC_FFT_THREADS, exchange,
                          energies + (layers.first_table + oc_layer()) * sizes.table_energies + number * OC_PARTIAL_SUMS);
}

/* Byte `byte` of four words, as one word. */
OC_INLINE uint32_t oc_gather_bytes(const uint32_t *words, int byte) {
    const uint32_t even = oc_join_halves(words[0], byte / 2, words[2], byte / 2);
    const uint32_t odd = oc_join_halves(words[1], byte / 2, words[3], byte / 2);
    return oc_alternate_bytes(even, byte % 2) | oc_alternate_bytes(odd, byte % 2) << 8;
}

/* Puts the bytes in bin order. A thread takes one word from each of 16 neighbouring residues, and
 * two neighbouring threads fill 32 bytes of the output together. */
OC_KERNEL(OC_FFT_THREADS, 1)
oc_order_bytes(oc_gpu_sizes sizes, OC_GLOBAL const uint32_t *OC_RESTRICT slots,
               OC_GLOBAL uint4 *OC_RESTRICT bytes) {
    const uint32_t height = sizes.shape.height, pairs = height / (2 * OC_ORDER_RESIDUES);
    const uint32_t first_residue = (oc_group() % pairs * 2 + oc_thread() % 2) * OC_ORDER_RESIDUES;
    const bool is_upper = 2 * first_residue >= height;
    const uint32_t word = oc_group() / pairs * (OC_FFT_THREADS / 2) + oc_thread() / 2 +
                          (is_upper ? OC_HALF_ROW_WORDS : 0);
    OC_GLOBAL const uint32_t *in_row_0 = slots + oc_layer() * sizes.slot_floats + OC_ROW_POINTS + word;
    uint32_t words[OC_ORDER_RESIDUES];
    OC_UNROLL
    for (int k = 0; k < OC_ORDER_RESIDUES; k++)
        words[k] = in_row_0[(is_upper ? height - first_residue - k : first_residue + k) * OC_ROW_FLOATS];
    OC_UNROLL
    for (int byte = 0; byte < 4; byte++) {
        const uint32_t column = oc_column_of_byte(word, byte);
        const uint32_t bin = first_residue + (is_upper ? OC_ROW_POINTS - 1 - column : column) * height;
        if (bin < sizes.band.harmonic_end)
            bytes[(oc_layer() * sizes.slot_bytes + bin) / OC_ORDER_RESIDUES] =
                make_uint4(oc_gather_bytes(words, byte), oc_gather_bytes(words + 4, byte),
                           oc_gather_bytes(words + 8, byte), oc_gather_bytes(words + 12, byte));
    }
}
