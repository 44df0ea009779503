#include "kernels/cpu/int16_series.h"

#include "kernels/cpu/kernels.h"

double oc_int16_best_gain(const float *series, uint32_t count, const oc_cpu_plan *plan) {
    double energy = 0;
    float largest = 0;
    for (uint32_t n = 0; n < count; n++) {
        energy += (double)series[n] * series[n];
        largest = fabsf(series[n]) > largest ? fabsf(series[n]) : largest;
    }
    if (energy == 0)
        return 0;
    /* The passes keep a series' energy, and check that no line of it adds up to the square of full
     * scale. A third of that leaves room for chance, for signals and for a spectrum that is not
     * flat. A paired column holds two real ones. */
    const oc_two_pass_shape shape = plan->shape;
    const double line_points =
        fmax(2U << shape.column_log, (double)(1U << shape.row_log) / plan->passes->lanes);
    const double point_energy = energy / ldexp(1, (int)(shape.row_log + shape.column_log));
    const double full_scale = 32000;
    const double room = plan->passes->gain_of_levels(2) / plan->passes->series_gain /
                        oc_gain_of_wraps(plan->passes, shape);
    return fmin(room * full_scale / sqrt(3 * line_points * point_energy),
                full_scale / (2.0 * shape.wrap_count * largest));
}

/* Evenly spread from 0 to 1, and unrelated to that of any other sample. */
static float dither(uint32_t sample) {
    uint32_t bits = sample * 0x9e3779b1U;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return (float)(int32_t)(bits >> 16) / 65536 + 0.5f / 65536;
}

void oc_int16_round(const float *series, uint32_t count, double gain, oc_int16_series *rounded) {
    /* Rounding up or down at random keeps a series with few distinct values, or a periodic one,
     * from having errors that follow it and add up to lines. */
    int16_t *restrict values = rounded->values;
    for (uint32_t n = 0; n < count; n++)
        values[n] = (int16_t)((int32_t)(series[n] * gain + dither(n) + 32768) - 32768);
    rounded->gain = gain;
}
