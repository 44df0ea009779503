/* The sums along a track through the short spectra: against a signal's known power, and each tuned
 * form against the plain one. */
#include "demod/staged/track_frame.h"
#include "kernels/cpu/cpu.h"
#include "kernels/cpu/kernels.h"
#include "kernels/staged/track_kernels.h"
#include "tests/staged/layout.h"
#include "wrappers/os/memory.h"

static const double spin_hz = 93.7, line_power = 900, weights[] = {0.6, -0.7};
enum { LINES = 4 };

static oc_staging staging;
static oc_planes planes;
static oc_short_spectra spectra;
static oc_track_frame frame;

/* Each of the signal's harmonics has `line_power`, and there is no noise. */
static int observe(void **state __attribute__((unused))) {
    staging = small_staging();
    require_ok(oc_make_planes(&staging, 1e-3, &planes));
    const double start_s = oc_half_start_s(&staging, 1);
    const oc_template motion = oc_plane_template(&planes, planes.items, weights, start_s);
    const uint32_t count = staging.sizes.sample_count, all = staging.segment_count;
    const double amplitude = 2 * sqrt(line_power * staging.sizes.fft_length) / count;
    float *series = new_array(count, sizeof *series);
    for (uint32_t sample = 0; sample < count; sample++) {
        const double turns = spin_hz * oc_emission_time_s(&motion, sample * 1e-3 - start_s);
        for (int line = 1; line <= LINES; line++)
            series[sample] += (float)(amplitude * cos(2 * M_PI * line * turns + line));
    }
    require_ok(oc_make_short_spectra(&staging, series, 2, &spectra));
    free(series);
    const oc_track_parent parent = {&motion, spin_hz, start_s, {all / 2, all / 2}};
    oc_start_track_frame(&planes, &spectra, parent, (oc_segment_range){0, all}, &frame);
    oc_set_track_shapes(&planes, 0, start_s, (oc_segment_range){0, all}, &frame);
    return 0;
}

static int forget(void **state __attribute__((unused))) {
    oc_planes_free(&planes);
    oc_free_pages(spectra.amplitudes);
    return 0;
}

static double power_of(const oc_block_sums *sums, uint32_t harmonic) {
    double re = 0, im = 0;
    for (int block = 0; block < OC_BLOCKS; block++) {
        re += sums->harmonics[harmonic].re[block];
        im += sums->harmonics[harmonic].im[block];
    }
    return (re * re + im * im) / spectra.noise_power;
}

TEST(the_right_track_gathers_nearly_all_power_and_a_wrong_one_little) {
    oc_block_sums right, wrong;
    oc_plain_track_kernels.sum_blocks(&frame, (float[]){0.6f, -0.7f}, LINES, &right);
    oc_plain_track_kernels.sum_blocks(&frame, (float[]){0.6f, 0.7f}, LINES, &wrong);
    assert_float_equal(frame.observed_hz * (1 + right.spin_excess), spin_hz, 1e-4);
    for (uint32_t harmonic = 0; harmonic < LINES; harmonic++) {
        assert_in_range(power_of(&right, harmonic), 0.93 * line_power, line_power);
        assert_true(power_of(&wrong, harmonic) < 0.3 * line_power);
    }
}

static void compare_with_plain(const oc_track_kernels *tuned, uint32_t harmonics) {
    static oc_block_rotations rotations[OC_MOST_HARMONICS];
    for (uint32_t harmonic = 0; harmonic < harmonics; harmonic++) {
        for (int index = 0; index < OC_BLOCKS * OC_FREQUENCY_OFFSETS; index++) {
            const double angle_rad = random_between(0, 7);
            rotations[harmonic].re[index % OC_BLOCKS][index / OC_BLOCKS] = (float)cos(angle_rad);
            rotations[harmonic].im[index % OC_BLOCKS][index / OC_BLOCKS] = (float)sin(angle_rad);
        }
    }
    const float child[] = {(float)random_between(0.59, 0.61), (float)random_between(-0.8, -0.6)};
    oc_block_sums expected, found;
    oc_plain_track_kernels.sum_blocks(&frame, child, harmonics, &expected);
    tuned->sum_blocks(&frame, child, harmonics, &found);
    assert_float_equal(found.spin_excess, expected.spin_excess, 1e-8);
    /* Rounding may now and then pick the next bin of a spectrum, so the error is an average. */
    double error = 0, total = 0;
    for (uint32_t index = 0; index < harmonics * OC_BLOCKS; index++) {
        const uint32_t harmonic = index / OC_BLOCKS, block = index % OC_BLOCKS;
        const double re = expected.harmonics[harmonic].re[block],
                     im = expected.harmonics[harmonic].im[block];
        error += hypot(found.harmonics[harmonic].re[block] - re,
                       found.harmonics[harmonic].im[block] - im);
        total += hypot(re, im);
    }
    require(total > 0 && error <= 2e-3 * total, "%s is off by %g", tuned->name, error / total);
    float expected_powers[OC_FREQUENCY_OFFSETS], found_powers[OC_FREQUENCY_OFFSETS];
    oc_plain_track_kernels.sum_powers(&expected, rotations, harmonics, expected_powers);
    tuned->sum_powers(&expected, rotations, harmonics, found_powers);
    for (int offset = 0; offset < OC_FREQUENCY_OFFSETS; offset++)
        assert_float_equal(found_powers[offset], expected_powers[offset],
                           (float)(1e-6 * total * total));
}

TEST(every_instruction_set_agrees_with_the_plain_form) {
    for (unsigned rank = 0; oc_cpu_kernels_at(rank); rank++) {
        const oc_track_kernels *tuned;
        require_ok(oc_find_track_kernels(&oc_cpu_backend, oc_cpu_kernels_at(rank)->name, &tuned));
        assert_ptr_not_equal(tuned, &oc_plain_track_kernels);
        for (uint32_t trial = 0; trial < 30; trial++)
            compare_with_plain(tuned, 1U << trial % 3);
    }
}

TEST(harmonics_past_the_end_of_the_spectra_stay_within_them) {
    const oc_track_kernels *tuned;
    require_ok(oc_find_track_kernels(&oc_cpu_backend, NULL, &tuned));
    oc_block_sums sums;
    tuned->sum_blocks(&frame, (float[]){0.6f, -0.7f}, OC_MOST_HARMONICS, &sums);
    assert_true(power_of(&sums, OC_MOST_HARMONICS - 1) < 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_right_track_gathers_nearly_all_power_and_a_wrong_one_little),
        cmocka_unit_test(every_instruction_set_agrees_with_the_plain_form),
        cmocka_unit_test(harmonics_past_the_end_of_the_spectra_stay_within_them),
    };
    return cmocka_run_group_tests(tests, observe, forget);
}
