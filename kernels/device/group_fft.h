/* A twisted FFT of 8192 points by a group of 256 threads, each with 32 points in registers.
 *
 * It is a Stockham FFT: a step of radix r splits each of the 2^level blocks so far into r, and a
 * thread's point e is then number `thread + 256 e` of all the blocks laid end to end. Pass one
 * stops early, when each block is one frequency of a few interleaved columns. */

#define OC_THREAD_LOG 5
#define OC_THREAD_POINTS (1 << OC_THREAD_LOG)

/* `roots[2^level + k]` is exp(-2 pi i k / 2^(level + 1)), and `twists` are the line's. */
OC_INLINE void oc_fft_step(oc_value *points, int level, int radix_log,
                           OC_GLOBAL const float2 *OC_RESTRICT roots,
                           OC_GLOBAL const float2 *OC_RESTRICT twists) {
    const int inner_log = OC_ROW_LOG - level - radix_log;
    oc_value results[OC_THREAD_POINTS];
    OC_UNROLL
    for (int turn = 0; turn < OC_THREAD_POINTS >> radix_log; turn++) {
        const uint32_t block = (oc_thread() + OC_FFT_THREADS * turn) >> inner_log;
        oc_point twiddles[OC_THREAD_LOG];
        OC_UNROLL
        for (int k = 0; k < radix_log; k++) {
            twiddles[k] = oc_point_of(twists[level + k]);
            if (level > 0)
                twiddles[k] =
                    oc_multiply(twiddles[k], oc_point_of(roots[(1 << (level + k)) + block]));
        }
        oc_twisted_dft(points + (turn << radix_log), radix_log, twiddles);
        OC_UNROLL
        for (int k = 0; k < 1 << radix_log; k++)
            results[turn + (k << (OC_THREAD_LOG - radix_log))] =
                points[(turn << radix_log) + oc_reverse_small(k, radix_log)];
    }
    OC_UNROLL
    for (int e = 0; e < OC_THREAD_POINTS; e++)
        points[e] = results[e];
}

#include "kernels/device/exchange.h"

/* Between steps the points change threads, one word of each at a time, so that they fit in the
 * local memory that OpenCL offers. An even phase writes a word and an odd one reads it, and the
 * last also takes the step. A barrier goes before each phase. */
#define OC_LAST_PHASE (2 * OC_VALUE_WORDS - 1)

typedef struct {
    OC_GLOBAL const float2 *roots, *twists;
    OC_LOCAL float *exchange;
} oc_group_line;

OC_INLINE void oc_fft_phase(oc_value *points, int phase, int level, int radix_log,
                            oc_group_line line) {
    const int inner_log = OC_ROW_LOG - level - radix_log;
    const uint32_t first = (oc_thread() >> inner_log << (inner_log + radix_log)) +
                           (oc_thread() & ((1 << inner_log) - 1));
    OC_LOCAL float *written = line.exchange + oc_padded(oc_thread(), inner_log, radix_log);
    OC_LOCAL const float *read = line.exchange + oc_padded(first, inner_log, radix_log);
    OC_UNROLL
    for (int e = 0; e < OC_THREAD_POINTS; e++) {
        const int turn = e >> radix_log, input = e - (turn << radix_log);
        const uint32_t to = oc_padded(OC_FFT_THREADS * e, inner_log, radix_log);
        const uint32_t from = oc_padded(OC_FFT_THREADS * turn << radix_log, inner_log, radix_log) +
                              (input << inner_log);
        if (phase % 2 == 0)
            OC_EXCHANGED(line.exchange, written, to) = oc_word_of(points[e], phase / 2);
        else
            oc_set_word(&points[e], phase / 2, OC_EXCHANGED(line.exchange, read, from));
    }
    if (phase == OC_LAST_PHASE)
        oc_fft_step(points, level, radix_log, line.roots, line.twists);
}

/* Each radix must be a constant, for the points to stay in registers. The barriers stay outside the
 * choice, since PoCL's compiler does not finish otherwise. */
OC_INLINE void oc_fft_phase_of_any_radix(oc_value *points, int phase, int level, int radix_log,
                                         oc_group_line line) {
    oc_barrier();
#if OC_IS_COMPACT
    /* AMD's compiler gives a switch two sets of points, one going in and one coming out, and
     * spills. Tests that look independent need only one set. The second bit here is never tested,
     * but it keeps the compiler from seeing that only one test can pass. */
    const uint32_t radix = 0x101U << radix_log;
    OC_UNROLL
    for (int tried_log = 1; tried_log <= OC_THREAD_LOG; tried_log++)
        if (radix & 1U << tried_log)
            oc_fft_phase(points, phase, level, tried_log, line);
#else
    switch (radix_log) {
    case 1:
        oc_fft_phase(points, phase, level, 1, line);
        break;
    case 2:
        oc_fft_phase(points, phase, level, 2, line);
        break;
    case 3:
        oc_fft_phase(points, phase, level, 3, line);
        break;
    case 4:
        oc_fft_phase(points, phase, level, 4, line);
        break;
    case 5:
        oc_fft_phase(points, phase, level, 5, line);
        break;
    }
#endif
}

/* Any step but the first. A `radix_log` of 0 does nothing. */
OC_INLINE void oc_fft_next_step(oc_value *points, int level, int radix_log, oc_group_line line) {
    oc_fft_phase_of_any_radix(points, 0, level, radix_log, line);
    oc_fft_phase_of_any_radix(points, 1, level, radix_log, line);
#if OC_VALUE_WORDS == 2
    oc_fft_phase_of_any_radix(points, 2, level, radix_log, line);
    oc_fft_phase_of_any_radix(points, 3, level, radix_log, line);
#endif
}

/* The first two steps, which are all of a column and most of a row. */
OC_INLINE void oc_fft_two_steps(oc_value *points, int second_radix_log, oc_group_line line) {
    oc_fft_step(points, 0, OC_THREAD_LOG, line.roots, line.twists);
    oc_fft_next_step(points, OC_THREAD_LOG, second_radix_log, line);
}
