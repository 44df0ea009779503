/* A plain FFT of any length (Bluestein's), for where the library cannot run: cuFFT may not be
 * installed, and it fails on cards newer than itself. With c[n] = exp(-i pi n^2 / M), bin k is c[k]
 * times the convolution of x c with conj(c), which FFTs of a power of two give. */

/* exp(-i pi half_turns) */
OC_INLINE oc_point oc_turn(float half_turns) {
    return oc_make_point(cospif(half_turns), -sinpif(half_turns));
}

OC_INLINE oc_point oc_chirp(uint32_t n, uint32_t length) {
    const uint32_t reduced = (uint32_t)((uint64_t)n * n % (2 * length));
    return oc_turn((float)((int32_t)reduced - (reduced > length ? 2 * (int32_t)length : 0)) /
                   (float)length);
}

/* With no `samples`, it writes the filter. */
OC_KERNEL(OC_GROUP_THREADS, 1)
oc_chirp_start(uint32_t length, uint32_t size, OC_GLOBAL const float *samples,
               OC_GLOBAL float2 *to) {
    const uint32_t n = oc_item();
    oc_point value = oc_make_point(0, 0);
    if (!samples)
        value = oc_conjugate(oc_chirp(2 * n <= length ? n : size - n, length));
    else if (n < length)
        value = oc_multiply(oc_make_point(samples[n], 0), oc_chirp(n, length));
    to[n] = oc_float2_of(value);
}

OC_INLINE void oc_global_step(uint32_t size_log, uint32_t level, int radix_log,
                              OC_GLOBAL const float2 *from, OC_GLOBAL float2 *to) {
    const uint32_t inner_log = size_log - level - radix_log, block = oc_item() >> inner_log;
    const uint32_t first =
        (block << (inner_log + radix_log)) + (oc_item() & ((1U << inner_log) - 1));
    oc_point points[4], twiddles[2];
    OC_UNROLL
    for (int k = 0; k < 1 << radix_log; k++)
        points[k] = oc_point_of(from[first + (k << inner_log)]);
    OC_UNROLL
    for (int k = 0; k < radix_log; k++)
        twiddles[k] = oc_turn((float)block / (float)(1U << (level + k)));
    oc_twisted_dft(points, radix_log, twiddles);
    OC_UNROLL
    for (int k = 0; k < 1 << radix_log; k++)
        to[oc_item() + (k << (size_log - radix_log))] =
            oc_float2_of(points[oc_reverse_small(k, radix_log)]);
}

/* One Stockham step of radix 2 or 4, as in group_fft.h but through global memory. */
OC_KERNEL(OC_GROUP_THREADS, 1)
oc_chirp_step(uint32_t size_log, uint32_t level, uint32_t radix_log, OC_GLOBAL const float2 *from,
              OC_GLOBAL float2 *to) {
    if (radix_log == 1)
        oc_global_step(size_log, level, 1, from, to);
    else
        oc_global_step(size_log, level, 2, from, to);
}

/* Conjugating before and after turns the next forward FFT into an inverse one. */
OC_KERNEL(OC_GROUP_THREADS, 1)
oc_chirp_filter(uint32_t size, OC_GLOBAL const float2 *filter, OC_GLOBAL float2 *values) {
    const oc_point gain =
        oc_multiply(oc_point_of(filter[oc_item()]), oc_make_point(1.0f / (float)size, 0));
    values[oc_item()] =
        oc_float2_of(oc_conjugate(oc_multiply(oc_point_of(values[oc_item()]), gain)));
}

OC_KERNEL(OC_GROUP_THREADS, 1)
oc_chirp_finish(uint32_t length, OC_GLOBAL const float2 *from, OC_GLOBAL float2 *spectrum) {
    const uint32_t bin = oc_item();
    if (2 * bin <= length)
        spectrum[bin] =
            oc_float2_of(oc_multiply(oc_chirp(bin, length), oc_conjugate(oc_point_of(from[bin]))));
}
