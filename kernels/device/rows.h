/* Pass two: a group transforms one row, and writes its powers or amplitudes over it. */

/* Returns the thread's share of the row's energy. If `keeps_phases`, it stores the amplitudes in
 * place of the powers, for the odd bins to be interpolated. */
OC_INLINE float oc_store_row(oc_gpu_sizes sizes, const oc_value *points, bool keeps_phases,
                             OC_GLOBAL oc_stored_real *row) {
    /* The band needs the columns this near to either end of a row, and a few bins past its end. */
    const int32_t needed_columns = oc_band_quotients(sizes) + 1;
    const int32_t below = needed_columns - (int32_t)oc_thread(),
                  above = OC_ROW_POINTS - needed_columns - (int32_t)oc_thread();
    oc_value energy = oc_value_of_sample(0);
    OC_UNROLL
    for (int e = 0; e < OC_THREAD_POINTS; e++) {
        const oc_stored_real power = oc_take_power(points[e], &energy);
        const bool is_needed =
            e < OC_THREAD_POINTS / 2 ? e * OC_FFT_THREADS < below : e * OC_FFT_THREADS >= above;
        if (is_needed && keeps_phases)
            ((OC_GLOBAL oc_stored_point *)row + oc_thread())[e * OC_FFT_THREADS] =
                oc_to_stored_value(points[e]);
        else if (is_needed)
            (row + oc_thread())[e * OC_FFT_THREADS] = power;
    }
    const oc_point parts = oc_point_of_value(energy);
    return (parts.re + parts.im) * (sizes.normalisation / OC_STORED_POWER_SCALE);
}

OC_INLINE void oc_store_in_bin_order(oc_gpu_sizes sizes, const oc_value *points, uint32_t row,
                                     OC_GLOBAL float2 *amplitudes) {
    const bool is_own_mirror = row == 0 || 2 * row == sizes.shape.height;
    OC_UNROLL
    for (int e = 0; e < OC_THREAD_POINTS; e++) {
        const uint32_t bin = row + (e * OC_FFT_THREADS + oc_thread()) * sizes.shape.height;
        const oc_point point = oc_point_of_value(points[e]);
        if (2 * bin <= sizes.fft_length)
            amplitudes[bin] = oc_float2_of(point);
        else if (!is_own_mirror)
            amplitudes[sizes.fft_length - bin] = oc_float2_of(oc_conjugate(point));
    }
}

#define OC_ROW_RADIX_LOG 4 /* of the second and third steps */

OC_INLINE OC_GLOBAL oc_stored_real *oc_row_of(oc_gpu_sizes sizes, oc_work work,
                                              OC_GLOBAL oc_stored_real *slots) {
    return slots + work.slot * sizes.slot_reals + work.group * OC_ROW_REALS;
}

/* The table is for the whole spectrum, whose even bins lie in its even rows. */
OC_INLINE OC_GLOBAL const float2 *oc_twists_of_row(oc_gpu_sizes sizes, uint32_t row,
                                                   OC_GLOBAL const float2 *row_twists) {
    return row_twists + (row << oc_interpolates(sizes)) * OC_TWIST_STRIDE;
}

OC_INLINE void oc_load_row(oc_gpu_sizes sizes, oc_work work, OC_GLOBAL oc_stored_real *slots,
                           oc_value *points) {
    OC_GLOBAL const oc_stored_point *row =
        (OC_GLOBAL const oc_stored_point *)oc_row_of(sizes, work, slots);
    OC_UNROLL
    for (int e = 0; e < OC_THREAD_POINTS; e++)
        points[e] = oc_from_stored_value((row + oc_thread())[e * OC_FFT_THREADS]);
}

/* With `amplitudes`, it writes the spectrum there in bin order instead, for whitening. */
OC_INLINE void oc_finish_row(oc_gpu_sizes sizes, oc_work work, oc_value *points, oc_group_line line,
                             OC_GLOBAL oc_stored_real *slots, OC_GLOBAL float *energies,
                             OC_GLOBAL float2 *amplitudes) {
    oc_fft_next_step(points, OC_THREAD_LOG + OC_ROW_RADIX_LOG, OC_ROW_RADIX_LOG, line);
    float energy = 0;
    if (OC_STORED_BITS == 32 && amplitudes)
        oc_store_in_bin_order(sizes, points, work.group, amplitudes);
    else if (oc_interpolates(sizes)) /* a constant keeps the test out of the loop over the points */
        energy = oc_store_row(sizes, points, true, oc_row_of(sizes, work, slots));
    else
        energy = oc_store_row(sizes, points, false, oc_row_of(sizes, work, slots));
    const float copies = work.group == 0 || 2 * work.group == sizes.shape.height ? 1 : 2;
    oc_group_partial_sums(copies * energy, OC_FFT_THREADS, line.exchange,
                          energies + work.slot * sizes.slot_energies +
                              work.group * OC_PARTIAL_SUMS);
}

/* If `wanted` is given, it says which row lies at each place. */
OC_KERNEL(OC_FFT_THREADS, OC_FFT_GROUPS_PER_UNIT)
oc_transform_rows(oc_gpu_sizes sizes, oc_launch_offsets offsets,
                  OC_GLOBAL const float2 *OC_RESTRICT roots,
                  OC_GLOBAL const float2 *OC_RESTRICT row_twists,
                  OC_GLOBAL const uint32_t *OC_RESTRICT wanted, OC_GLOBAL oc_stored_real *slots,
                  OC_GLOBAL float *energies, OC_GLOBAL float2 *amplitudes,
                  OC_GLOBAL oc_gpu_batch *batch) {
    OC_SHARED float exchange[OC_FFT_LOCAL_FLOATS];
    const oc_work work = oc_work_from(offsets);
    const uint32_t row = OC_STORED_BITS == 32 && wanted
                             ? min(wanted[offsets.first_row + work.group], sizes.shape.height / 2)
                             : work.group;
    oc_value points[OC_THREAD_POINTS];
    const oc_group_line line = {roots, oc_twists_of_row(sizes, row, row_twists), exchange};
    oc_load_row(sizes, work, slots, points);
    oc_fft_two_steps(points, OC_ROW_RADIX_LOG, line);
    oc_finish_row(sizes, work, points, line, slots, energies, amplitudes);
    oc_sign(batch);
}
