/* The vector types of the instruction set being compiled, and the few operations that C's vector
 * extension lacks. The build defines OC_SIMD (its name), OC_SIMD_HEADER and OC_NUMBER_HEADER. */
#ifndef OC_VECTOR_H
#define OC_VECTOR_H

#include "kernels/cpu/kernels.h"
#include "kernels/device/screen.h"

/* Each instruction set's header defines:
 *   OC_LANES_LOG, oc_real         numbers in a vector, and the vector
 *   oc_load_transposed(from, to)  transposes OC_LANES vectors, every second one of `from`
 *   oc_stream(to, value)          stores past the cache; oc_stream_fence() orders such stores
 * One for single precision also defines:
 *   oc_pack_bytes(values, bytes)  floors four vectors of 0 or more, and saturates them to bytes
 *   OC_BYTE_LANES, oc_byte_vector bytes in a vector: one or two halves of 16, and the vector
 *   oc_load_halves(low, high)     oc_shuffle_halves(bytes, indices)    oc_zip_halves(a, b, high)
 *   oc_add_saturating(a, b)       oc_subtract_saturating(a, b)         oc_nonzero_lanes(bytes) */
#include OC_SIMD_HEADER

/* Each number type's header includes twisted_dft.h, and defines:
 *   oc_sample, oc_splat(sample)     one number, and a vector of copies of it
 *   oc_encode_twiddle(value)        32 bits that fill a vector with a twiddle if they are repeated
 *   oc_gain_of_levels(count)        the factor that keeps so many levels of butterflies in range
 *   oc_series_gain                  the same for the step that takes the series' own samples
 *   oc_wrap_gain                    the same for adding up samples that wrap around a column
 *   oc_twist_gain                   the factor for a twiddle from which others are computed
 *   oc_butterfly_in_range(a, b, w)  oc_butterfly() for values that cannot overflow
 *   oc_as_computed(point)           keeps the compiler from rearranging its sums
 *   oc_add_energy(energy, value)    adds a square to each lane's sum
 *   oc_largest_energy(energy, n, r) the largest such sum, or infinity if it risks an overflow
 *   oc_output, oc_output_of(point)  what is kept of a bin
 *   oc_quantise_four()              makes screening bytes, and raises `largest` to each energy */
#include OC_NUMBER_HEADER

enum { OC_LANES = 1 << OC_LANES_LOG };

#define OC_JOIN_NOW(a, b) a##_##b
#define OC_JOIN(a, b) OC_JOIN_NOW(a, b)
#define OC_FOR_SIMD(name) OC_JOIN(name, OC_SIMD)

#define oc_find_runs OC_FOR_SIMD(oc_find_runs)
#define oc_transform_columns OC_FOR_SIMD(oc_transform_columns)
#define oc_transform_row OC_FOR_SIMD(oc_transform_row)
#define oc_quantise_row OC_FOR_SIMD(oc_quantise_row)
#define oc_fill_outer_rows OC_FOR_SIMD(oc_fill_outer_rows)
#define oc_interpolate_rows OC_FOR_SIMD(oc_interpolate_rows)
#define oc_quantise OC_FOR_SIMD(oc_quantise)
#define oc_transpose_bytes OC_FOR_SIMD(oc_transpose_bytes)
#define oc_screen OC_FOR_SIMD(oc_screen)
#define oc_screen_pooled OC_FOR_SIMD(oc_screen_pooled)
#define oc_screen_long_sums OC_FOR_SIMD(oc_screen_long_sums)

/* kernels.h describes these. */
void oc_find_runs(oc_float_map map, const oc_sine_table *table, oc_resampling *resampling);
bool oc_transform_columns(const oc_cpu_plan *plan, const oc_resampling *resampling,
                          oc_samples samples, const uint64_t *wanted_outputs,
                          oc_cpu_scratch *scratch);
oc_row_range oc_transform_row(const oc_cpu_plan *plan, uint32_t row, oc_cpu_scratch *scratch,
                              oc_row_bytes bytes);
oc_row_range oc_quantise_row(const oc_cpu_plan *plan, uint32_t row, oc_cpu_scratch *scratch,
                             oc_row_bytes bytes);
void oc_fill_outer_rows(const oc_cpu_plan *plan, oc_cpu_scratch *scratch);
float oc_interpolate_rows(const oc_cpu_plan *plan, uint32_t first_row, oc_cpu_scratch *scratch,
                          oc_row_bytes bytes);
void oc_quantise(const float *powers, uint32_t count, float scale, uint8_t *bytes);
void oc_transpose_bytes(const uint8_t *tile, uint32_t line_count, uint32_t column_count,
                        const uint32_t *offsets, uint32_t limit, uint8_t *bytes);
oc_screen_function oc_screen, oc_screen_pooled;
uint32_t oc_screen_long_sums(const uint8_t *bytes, uint32_t first, uint32_t end,
                             const uint32_t cuts[2], uint64_t *survivors);

OC_INLINE oc_real oc_splat_twiddle(uint32_t bits) {
    typedef uint32_t words __attribute__((vector_size(sizeof(oc_real))));
    return (oc_real)(bits + (words){0});
}

OC_INLINE oc_real oc_shrunk(oc_real value, uint32_t level_count) {
    return OC_TIMES_CONSTANT(value, oc_gain_of_levels(level_count));
}

OC_INLINE oc_real oc_load_unaligned(const oc_sample *from) {
    oc_real value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* Into the second-level cache. */
OC_INLINE void oc_prefetch_bytes(const void *address, size_t count) {
    OC_UNROLL
    for (size_t byte = 0; byte < count; byte += OC_CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)address + byte, 0, 2);
}

/* Looking up a small page stalls a load or a store for hundreds of cycles, but not a prefetch. So
 * the passes prefetch once in each page well ahead, for systems without huge pages. */
enum { OC_SMALL_PAGE_BYTES = 4096 };

#endif
