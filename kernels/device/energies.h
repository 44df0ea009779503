/* Adds up the energy of a template's spectrum, which the host compares with that of its samples.
 * In 16 bits, the same partial sums give the template's margin. */

/* docs/design/16-bit.md explains the terms. A part is the energy of 512 bins of one row, so it
 * bounds both the noise of that row and the power of its brightest line. */
OC_INLINE oc_margin oc_half_margin(oc_gpu_sizes sizes, float largest_part, float mean) {
    const float least_power = sizes.normalisation / OC_HALF_POWER_SCALE / (1 << 24);
    const oc_margin margin = {(oc_interpolates(sizes) ? 1.6e-3f : 1.2e-3f) * sqrtf(largest_part) +
                                  oc_mean_leakage(mean, sizes.fft_length, sizes.band.first_bin),
                              2e-3f, OC_MOST_HARMONICS * least_power};
    return margin;
}

/* Lowers the thresholds by the margin. If that would let noise flood the sums, or if a power has
 * overflowed, it rules every sum out instead, and the host takes single precision. */
OC_INLINE void oc_set_margin(oc_gpu_sizes sizes, oc_thresholds thresholds, float largest_part,
                             OC_GLOBAL oc_gpu_template *motion) {
    const oc_margin margin = oc_half_margin(sizes, largest_part, motion->mean);
    const bool is_screened = margin.absolute < 0.1f * sqrtf(thresholds.sum[0]) &&
                             margin.rounding_power < 0.1f * thresholds.sum[0] &&
                             largest_part < 65000 / OC_HALF_POWER_SCALE * sizes.normalisation &&
                             isfinite(motion->spectrum_energy);
    motion->margin = margin;
    motion->is_screened = is_screened;
    OC_UNROLL
    for (int level = 0; level < OC_LEVELS; level++)
        motion->least_estimates.sum[level] =
            is_screened ? oc_least_estimate(margin, thresholds.sum[level]) : 1e30f;
}

/* One group does this for a template. `scratch` has a float for each thread. */
OC_INLINE void oc_do_energies(oc_gpu_sizes sizes, oc_work work, uint32_t threads,
                              oc_thresholds thresholds, OC_GLOBAL const float *energies,
                              OC_GLOBAL oc_gpu_batch *batch, OC_LOCAL float *scratch) {
    OC_GLOBAL oc_gpu_template *motion = &batch->templates[work.index];
    OC_GLOBAL const float4 *parts =
        (OC_GLOBAL const float4 *)(energies + work.slot * sizes.slot_energies);
    float energy = 0, largest = 0;
    for (uint32_t k = oc_thread(); k < sizes.slot_energies / 4; k += threads) {
        const float4 four = parts[k];
        energy += four.x + four.y + four.z + four.w;
        largest = fmaxf(largest, fmaxf(fmaxf(four.x, four.y), fmaxf(four.z, four.w)));
    }
    energy = oc_group_sum(energy, threads, scratch);
    if (oc_thread() == 0)
        motion->spectrum_energy = oc_interpolates(sizes) ? 2 * energy : energy;
#if OC_STORED_BITS == 16
    largest = oc_group_reduce(largest, true, threads, scratch);
    if (oc_thread() == 0)
        oc_set_margin(sizes, thresholds, largest, motion);
#endif
}
