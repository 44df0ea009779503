/* The shape and twiddles of the two-pass real FFT that the CPU and the GPUs share.
 * docs/design/brp4.md derives it.
 *
 * The padded series is a matrix of `height` rows and 2^`row_log` columns. Pass one transforms the
 * columns, one coset of frequencies at a time and without reading the padding. Pass two transforms
 * rows 0 to height / 2, and each gives the bins that equal plus or minus its number, modulo
 * `height`. Neither pass has a twiddle step of its own: a line (a coset or a row) is a "twisted"
 * transform, whose frequencies are all shifted by one fraction of a bin. */
#ifndef OC_TWO_PASS_H
#define OC_TWO_PASS_H

#include "kernels/device/spectrum_layout.h"
#include "wrappers/fft/real_fft.h"

/* Finds the shape with rows of 2^`row_log` for a series whose first `sample_count` values are not
 * padding, if `fft_length` has one. */
bool oc_two_pass_shape_find(uint32_t fft_length, uint32_t sample_count, uint32_t row_log,
                            uint32_t least_column_log, uint32_t most_column_log,
                            oc_two_pass_shape *shape);

/* The lowest `bits` bits of `value`, in reverse order. */
uint32_t oc_reverse_bits(uint32_t value, uint32_t bits);

/* exp(-2 pi i numerator / denominator), rounded once. */
oc_complex oc_root_of_unity(double numerator, double denominator);

/* The factor by which a shift of `line / line_count` bins turns the butterflies of a level.
 * Level 0 joins the two halves of the line. */
oc_complex oc_twist(int64_t line, uint32_t line_count, uint32_t level);

#endif
