/* What goes before and after a library's FFT, for lengths that the two-pass FFT does not take. */

OC_KERNEL(OC_GROUP_THREADS, 1)
oc_pad_samples(oc_gpu_sizes sizes, oc_launch_offsets offsets, OC_GLOBAL const oc_sine_table *sines,
               OC_GLOBAL oc_gpu_batch *batch, OC_GLOBAL const uint2 *tables,
               OC_GLOBAL const float *series, OC_GLOBAL float *padded,
               OC_GLOBAL uint32_t *spectrum) {
    OC_GLOBAL const oc_gpu_template *motion = &batch->templates[offsets.first_template];
    OC_GLOBAL const uint2 *table = tables + oc_table_start(sizes, offsets.first_table);
    const uint32_t sample = oc_item();
    if (sample >= sizes.fft_length)
        return;
    OC_GLOBAL float *value = padded + (sample << sizes.library_is_complex);
    value[sizes.library_is_complex] = 0;
    value[0] = sample < motion->length
                   ? series[oc_source_of(sizes, motion, sines, table, sample)] - motion->mean
                   : 0;
    /* A library cannot sign. If its FFT does not run, this NaN spoils the spectrum's energy. */
    if (sample == 0)
        spectrum[0] = OC_UNWRITTEN_BITS;
    oc_sign(batch);
}

OC_KERNEL(OC_GROUP_THREADS, 1)
oc_take_powers(oc_gpu_sizes sizes, float scale, uint32_t slot, OC_GLOBAL const float2 *amplitudes,
               OC_GLOBAL float *slots, OC_GLOBAL uint8_t *bytes, OC_GLOBAL float *energies,
               OC_GLOBAL oc_gpu_batch *batch) {
    OC_SHARED float scratch[OC_GROUP_THREADS];
    const uint32_t bin = oc_item();
    const float power = 2 * bin <= sizes.fft_length ? oc_power(oc_point_of(amplitudes[bin])) : 0;
    if (bin < sizes.band.harmonic_end) {
        slots[slot * sizes.slot_reals + bin] = power;
        bytes[slot * oc_slot_bytes(sizes.band, 0) + bin] =
            (uint8_t)oc_screen_byte(power, scale * sizes.normalisation);
    }
    const float copies = bin == 0 || 2 * bin == sizes.fft_length ? 1 : 2;
    oc_group_partial_sums(copies * sizes.normalisation * power, OC_GROUP_THREADS, scratch,
                          energies + slot * sizes.slot_energies + oc_group() * OC_PARTIAL_SUMS);
    oc_sign(batch);
}

/* One group a template. */
OC_KERNEL(OC_GROUP_THREADS, 1)
oc_total_energies(oc_gpu_sizes sizes, oc_launch_offsets offsets, oc_thresholds thresholds,
                  OC_GLOBAL const float *energies, OC_GLOBAL oc_gpu_batch *batch) {
    OC_SHARED float scratch[OC_GROUP_THREADS];
    oc_do_energies(sizes, oc_work_from(offsets), OC_GROUP_THREADS, thresholds, energies, batch,
                   scratch);
    oc_sign(batch);
}
