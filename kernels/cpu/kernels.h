/* The CPU's vector kernels. simd/ is compiled for each instruction set, and gives one table. */
#ifndef OC_CPU_KERNELS_H
#define OC_CPU_KERNELS_H

#include "demod/harmonics.h"
#include "demod/resampling/float_map.h"
#include "kernels/cpu/plan.h"
#include "kernels/cpu/runs.h"

/* The screens take highest bins in blocks of this many, and read this far past the last. */
enum { OC_SCREEN_BLOCK = 32, OC_LONG_SCREEN_BLOCK = 64 };

/* Where the screening bytes of a row's lower and upper half go. Pass two makes none for NULL. */
typedef struct {
    uint8_t *halves[2];
    float scale;
} oc_row_bytes;

/* A series in the passes' number type, and the value to subtract from it, which that type holds. */
typedef struct {
    const void *values;
    float mean;
} oc_samples;

/* The mean power of a row's inputs and the largest of its outputs, as 16 bits hold them. The first
 * is infinite if it is not measured, and the second if a value might have overflowed. */
typedef struct {
    float mean_power, largest_power;
} oc_row_range;

typedef oc_row_range oc_row_function(const oc_cpu_plan *plan, uint32_t row, oc_cpu_scratch *scratch,
                                     oc_row_bytes bytes);

/* The two-pass FFT in one number type. */
struct oc_cpu_passes {
    uint32_t lanes; /* numbers in a vector */
    size_t sample_bytes;
    uint32_t (*encode_twiddle)(float value); /* simd/vector.h describes these four */
    float (*gain_of_levels)(uint32_t level_count);
    float series_gain, wrap_gain;

    /* Pass one, from the resampled series to `scratch->rows`. Returns false if a value might have
     * overflowed. `wanted_outputs` is NULL for all rows, or is from oc_cpu_plan_want_row(). */
    bool (*transform_columns)(const oc_cpu_plan *plan, const oc_resampling *resampling,
                              oc_samples samples, const uint64_t *wanted_outputs,
                              oc_cpu_scratch *scratch);
    /* Pass two for one row, and its last step alone. It replaces the row by unnormalised powers in
     * single precision, and by complex amplitudes in 16 bits. */
    oc_row_function *transform_row, *quantise_row;

    /* Only 16 bits have these two, for a plan that interpolates. The first comes between the
     * passes. The second makes OC_POOLED_ROWS_AT_ONCE rows of pooled bytes, of which `bytes` is for
     * the first, and returns the largest power, as oc_row_range has it. */
    void (*fill_outer_rows)(const oc_cpu_plan *plan, oc_cpu_scratch *scratch);
    float (*interpolate_rows)(const oc_cpu_plan *plan, uint32_t first_row, oc_cpu_scratch *scratch,
                              oc_row_bytes bytes);
};

static inline float oc_gain_of_wraps(const oc_cpu_passes *passes, oc_two_pass_shape shape) {
    return shape.wrap_count > 1 ? passes->wrap_gain : 1;
}

typedef uint32_t oc_screen_function(const uint8_t *bytes, uint32_t first, uint32_t end,
                                    const uint8_t ceilings[OC_SHORT_LEVELS], uint32_t *survivors);

typedef struct {
    const char *name;

    /* Fills in the runs and the length of an orbit's resampled series. */
    void (*find_runs)(oc_float_map map, const oc_sine_table *table, oc_resampling *resampling);
    const oc_cpu_passes *float_passes;
    const oc_cpu_passes *int16_passes; /* NULL if the instructions lack a rounding multiplication */
    void (*quantise)(const float *powers, uint32_t count, float scale, uint8_t *bytes);
    /* Column c of the tile's `line_count` lines goes to `bytes + offsets[c]`, if that is below
     * `limit`. A tile has OC_TILE_LINES lines or half as many. */
    void (*transpose_bytes)(const uint8_t *tile, uint32_t line_count, uint32_t column_count,
                            const uint32_t *offsets, uint32_t limit, uint8_t *bytes);
    /* Finds the first block from `first` up to `end` in which a level's bytes add up to more than
     * its `ceilings`. Returns it, or `end`, with a bit in `survivors` for each such highest bin. */
    oc_screen_function *screen;
    oc_screen_function *screen_pooled; /* the same for pooled bytes, and pairs of highest bins */
    /* The same for long sums, where `cuts` are those of oc_long_screen_cut() for their two levels.
     */
    uint32_t (*screen_long_sums)(const uint8_t *bytes, uint32_t first, uint32_t end,
                                 const uint32_t cuts[2], uint64_t *survivors);
} oc_cpu_kernels;

/* The kernels that this machine can run, best first; NULL past the last. */
const oc_cpu_kernels *oc_cpu_kernels_at(unsigned rank);

/* A NULL name takes the best. */
oc_status oc_cpu_kernels_find(const char *name, const oc_cpu_kernels **kernels);

#endif
