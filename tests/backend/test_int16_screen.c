/* The CPU's screen in 16 bits: its errors stay within the margin, and it notices an overflow or an
 * error. test_screened_search.c has what holds for every back end's screen. */
#include "demod/cleaning/centring.h"
#include "demod/search/thresholds.h"
#include "kernels/cpu/int16_margin.h"
#include "tests/support/screening.h"
#include "tests/support/tested.h"

/* The linker sends the engine's calls here, so that a test can damage the rounded series after it
 * has passed its trial. */
static bool halves_rounded_series;

// NOLINTBEGIN(bugprone-reserved-identifier)
typedef oc_status trial(oc_cpu_spectrum *, const oc_int16_series *, const oc_resampling *,
                        oc_int16_fit *);
trial __real_oc_int16_try, __wrap_oc_int16_try;

oc_status __wrap_oc_int16_try(oc_cpu_spectrum *spectrum, const oc_int16_series *series,
                              const oc_resampling *resampling, oc_int16_fit *fit) {
    const oc_status status = __real_oc_int16_try(spectrum, series, resampling, fit);
    for (uint32_t n = 0; halves_rounded_series && n < resampling->sample_count; n++)
        series->values[n] /= 2;
    return status;
}
// NOLINTEND(bugprone-reserved-identifier)

static const oc_cpu_kernels *tested_kernels(void) {
    const oc_cpu_kernels *kernels;
    require_ok(oc_cpu_kernels_find(tested.request.options.instruction_set, &kernels));
    return kernels;
}

/* Returns what the trial says of one template. Unless it is too coarse, every bin of another must
 * be within the margin, or overflow. */
static oc_int16_fit require_within_margin(const oc_task *task, double gain_share) {
    const uint32_t count = task->sizes.sample_count;
    const oc_band band = task->sizes.band;
    oc_cpu_transform transform;
    oc_cpu_spectrum exact, rough;
    require_ok(oc_cpu_transform_init(tested_kernels(), &task->sizes, true, &transform));
    require_ok(oc_cpu_spectrum_init(&transform, &exact));
    require_ok(oc_cpu_spectrum_init(&transform, &rough));
    oc_int16_series rounded = {new_array(count, sizeof *rounded.values)};
    oc_int16_round(task->series, count,
                   gain_share * oc_int16_best_gain(task->series, count, &transform.int16_plan),
                   &rounded);
    oc_run runs[] = {{count / 3, 0}, {count - 1000, 0}};
    oc_resampling resampling = {task->series, count, oc_sum_series(task->series, count),
                                runs,         2,     runs[1].end};
    resampling.mean = oc_resampled_mean(&resampling);
    oc_int16_fit fit;
    require_ok(oc_int16_try(&exact, &rounded, &resampling, &fit));
    runs[1].shift = 77;
    resampling.mean = oc_resampled_mean(&resampling);
    require_ok(oc_cpu_spectrum_compute(&exact, &resampling, 1, NULL, NULL));
    const bool is_in_range =
        oc_cpu_spectrum_estimate(&rough, &rounded, &resampling, 10, NULL, NULL);
    const oc_margin margin = oc_int16_margin_of(&rough, &resampling);
    for (uint32_t bin = band.first_bin;
         is_in_range && fit != OC_INT16_TOO_COARSE && bin < band.harmonic_end; bin++) {
        const float power = oc_cpu_spectrum_power(&rough, bin);
        const float expected = oc_cpu_spectrum_power(&exact, bin);
        require(oc_is_within_margin(margin, power, expected), "bin %u has the power %g for %g", bin,
                power, expected);
        /* An even bin is in two pools. The first and the last row hold each of their bins twice,
         * with other roundings, and each pool has one of those. */
        const uint32_t pool_log = oc_cpu_spectrum_pool_log(&rough);
        const bool is_held_twice = pool_log && bin % rough.plan->shape.height == 0;
        const float least = is_held_twice ? oc_least_estimate(margin, expected) : power;
        for (uint32_t index = (bin - pool_log) >> pool_log; index <= bin >> pool_log; index++)
            require(rough.bytes[index] == 255 || (float)rough.bytes[index] + 1 >
                                                     (least - rough.byte_shortfall) * rough.scale,
                    "byte %u is too low for bin %u", index, bin);
    }
    free(rounded.values);
    oc_cpu_spectrum_free(&exact);
    oc_cpu_spectrum_free(&rough);
    oc_cpu_transform_free(&transform);
    return fit;
}

TEST(noise_is_within_the_margin_for_every_shape) {
    static const struct {
        uint32_t sample_count;
        float padding;
    } shapes[] = {{1 << 19, 1}, {1 << 19, 2}, {1 << 19, 3}, {1 << 20, 1.5f}, {3 << 19, 1},
                  {1 << 19, 5}, {1 << 22, 3}, {1 << 18, 3}, {3 << 17, 4}};
    for (size_t index = 0; index < OC_COUNT_OF(shapes); index++) {
        oc_task task = noise_task(shapes[index].sample_count, shapes[index].padding);
        assert_int_equal(require_within_margin(&task, 1), OC_INT16_FITS);
        free_task(&task);
    }
}

/* Tones on the first rows meet the smallest twiddles, whose errors are the most regular. */
static void try_tones(float padding, double least_power) {
    uint32_t overflow_count = 0;
    const uint32_t tone_count = 24;
    for (uint32_t index = 0; index < tone_count; index++) {
        oc_task task = noise_task(SAMPLE_COUNT, padding);
        const double gain_share = exp2(-random_between(0, 4));
        const double turns = index % 2 ? random_between(100, 2e5)
                                       : 256 * (1 + random_below(500)) + random_below(4) / 3.0;
        add_tone(&task, turns,
                 exp2(5.0 * index / tone_count) * least_power / gain_share / gain_share);
        const oc_int16_fit fit = require_within_margin(&task, gain_share);
        assert_int_not_equal(fit, OC_INT16_TOO_COARSE);
        overflow_count += fit == OC_INT16_OVERFLOWS;
        free_task(&task);
    }
    assert_in_range(overflow_count, 5, tone_count - 5);
}

TEST(a_tone_is_within_the_margin_or_overflows) {
    try_tones(1.5f, 500);
}

/* Interpolation takes only half the range of amplitudes. */
TEST(so_is_one_whose_odd_bins_are_interpolated) {
    try_tones(3, 250);
}

/* Interpolation errs most at the ends of a series, and in a few places between them. */
TEST(a_tone_that_sounds_only_briefly_is_interpolated_within_the_margin) {
    for (uint32_t twelfth = 0; twelfth < 12; twelfth++) {
        oc_task task = noise_task(SAMPLE_COUNT, 3);
        float *samples = samples_of(&task) + twelfth * (SAMPLE_COUNT / 12);
        for (uint32_t n = 0; n < SAMPLE_COUNT / 12; n++)
            samples[n] += (float)(3 * cos(0.31 * n));
        assert_int_equal(require_within_margin(&task, 0.1), OC_INT16_FITS);
        free_task(&task);
    }
}

/* A product with a half would round the quiet samples towards zero, and so weaken their tone. */
TEST(a_tone_in_a_very_quiet_half_is_within_the_margin) {
    for (int shape = 0; shape < 4; shape++) {
        const uint32_t half_count = 1 << 20;
        oc_task task = noise_task(2 * half_count, shape < 2 ? 3 : 1.5f);
        float *samples = samples_of(&task) + (size_t)(shape % 2) * half_count;
        for (uint32_t n = 0; n < half_count; n++)
            samples[n] = (float)(0.01 * samples[n] + 0.02 * cos(0.2 * n));
        assert_int_equal(require_within_margin(&task, 1), OC_INT16_FITS);
        free_task(&task);
    }
}

TEST(the_weights_of_the_interpolation_keep_every_sample_to_a_thousandth) {
    for (int step = 0; step <= 1000; step++) {
        const double turns_per_bin = step / 3000.0; /* from the series' middle to its end */
        double weight = 0;
        for (int tap = 0; tap < OC_SIDE_TAPS; tap++)
            weight +=
                oc_interpolation_tap(tap) / 16384.0 * cos(M_PI * turns_per_bin * (2 * tap + 1));
        assert_true(fabs(weight - 1) < 7e-4);
    }
}

/* Equal samples are rounded alike in the first levels, and such errors add up to lines. */
TEST(regular_series_are_within_the_margin_or_refused) {
    uint32_t refused_count = 0;
    for (int kind = 0; kind < 4; kind++) {
        oc_task task = noise_task(SAMPLE_COUNT, 2);
        float *samples = samples_of(&task);
        for (uint32_t n = 0; n < SAMPLE_COUNT; n++) {
            const float two_values = samples[n] > 0 ? 1 : -1, photons = samples[n] > 3 ? 1 : 0;
            const float pulses = n % 1000 < 3 ? 1 : -3 / 997.0f, burst = n < 5000 ? samples[n] : 0;
            samples[n] = (float[]){two_values, photons, pulses, burst}[kind];
        }
        oc_int16_fit fit = OC_INT16_OVERFLOWS;
        for (int step = 0; step < 8 && fit == OC_INT16_OVERFLOWS; step++)
            fit = require_within_margin(&task, exp2(-step));
        refused_count += fit == OC_INT16_TOO_COARSE;
        free_task(&task);
    }
    assert_in_range(refused_count, 1, 3);
}

TEST(pooled_bytes_lose_no_peak_of_a_pulsar_or_of_interference) {
    oc_recipe recipe = with_pulsar(111.3, 0.12, 0.05);
    recipe.tone_count = 1;
    recipe.tones[0] = (oc_tone){777.7, 0.03};
    const screened_search run =
        require_same_with_screen((oc_settings){400, 0.9f, 3, 1000, true}, &recipe);
    assert_true(run.screened_count > TEMPLATE_COUNT / 2);
}

TEST(a_tone_that_overflows_makes_the_screen_lower_its_gain) {
    oc_recipe recipe = noise_recipe(SAMPLE_COUNT);
    recipe.tone_count = 1;
    recipe.tones[0] = (oc_tone){1.7, 0.25};
    assert_true(
        require_same_with_screen((oc_settings){400, 0.02f, 2, 100}, &recipe).screened_count > 0);
}

TEST(the_screen_stands_aside_for_data_that_it_cannot_hold) {
    oc_recipe recipe = with_pulsar(11.3, 300, 0.5);
    assert_int_equal(
        require_same_with_screen((oc_settings){400, 0.9f, 2, 100}, &recipe).screened_count, 0);
}

TEST(a_screen_that_is_wrong_is_noticed_and_loses_nothing) {
    const oc_recipe recipe = with_pulsar(311.3, 0.2, 0.1);
    start_counting_warnings("16 bits was off by more than its margin");
    halves_rounded_series = true;
    const screened_search run =
        require_same_with_screen((oc_settings){400, 0.02f, 2, 1000, true}, &recipe);
    halves_rounded_series = false;
    assert_int_equal(run.screened_count, 0);
    assert_int_equal(stop_counting_warnings(), 2);
}

TEST(a_wrong_screen_that_finds_nothing_promising_is_noticed) {
    const oc_recipe recipe = noise_recipe(SAMPLE_COUNT);
    oc_task task = synthetic_task((oc_settings){400, 1e-6f, 1, 1000, true}, &recipe);
    oc_toplist toplist = {0};
    require_ok(oc_toplist_reset(&toplist, OC_SHORT_TOPLIST_LENGTH));
    require_ok(oc_engine_load(tested_engine(), &task));
    const oc_batch batch = {.templates = &oc_isolated_template,
                            .count = 1,
                            .thresholds = oc_noise_thresholds(1e-6f, task.sizes.bin_count)};
    halves_rounded_series = true;
    oc_status status = OC_OK;
    for (int count = 0; count < 1024 && status == OC_OK; count++)
        status = oc_engine_run(tested_engine(), &batch, &toplist);
    halves_rounded_series = false;
    require_status(status, OC_ERROR_DEVICE_LIMIT, "margin");
    assert_true(tested_engine()->screened_count > 100);
    oc_toplist_free(&toplist);
    free_task(&task);
}

int main(int argc, char **argv) {
    choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_is_within_the_margin_for_every_shape),
        cmocka_unit_test(a_tone_is_within_the_margin_or_overflows),
        cmocka_unit_test(so_is_one_whose_odd_bins_are_interpolated),
        cmocka_unit_test(a_tone_that_sounds_only_briefly_is_interpolated_within_the_margin),
        cmocka_unit_test(a_tone_in_a_very_quiet_half_is_within_the_margin),
        cmocka_unit_test(the_weights_of_the_interpolation_keep_every_sample_to_a_thousandth),
        cmocka_unit_test(pooled_bytes_lose_no_peak_of_a_pulsar_or_of_interference),
        cmocka_unit_test(regular_series_are_within_the_margin_or_refused),
        cmocka_unit_test(a_tone_that_overflows_makes_the_screen_lower_its_gain),
        cmocka_unit_test(the_screen_stands_aside_for_data_that_it_cannot_hold),
        cmocka_unit_test(a_screen_that_is_wrong_is_noticed_and_loses_nothing),
        cmocka_unit_test(a_wrong_screen_that_finds_nothing_promising_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, close_tested_engine);
}
