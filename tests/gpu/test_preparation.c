/* A GPU cleans and whitens as the host does, and leaves the host all that it cannot prove sound. */
#include "demod/candidates/isolation.h"
#include "demod/methods/precise/precise.h"
#include "demod/search/series_record.h"
#include "demod/sparse_noise.h"
#include "tests/gpu/faulty_gpu.h"
#include "tests/support/tasks.h"
#include "tests/support/tested.h"
#include "wrappers/os/memory.h"

/* No block or run fits a whole number of times, and the transform is padded. */
enum { SAMPLE_COUNT = 130003, MIDDLE = 64 * 1024 - 2 };

typedef enum { ALL_ON_HOST, WHITENED_ON_DEVICE, ALL_ON_DEVICE } route;

static oc_task task_of(oc_recipe recipe) {
    oc_task task = synthetic_task(oc_precise_2_method.defaults, &recipe);
    task.is_prepared_on_gpus = true;
    return task;
}

static oc_task noise_task(void) {
    return task_of(noise_recipe(SAMPLE_COUNT));
}

static void require_close(const char *what, const float *found, const float *expected, size_t count,
                          double tolerance) {
    double errors = 0, squares = 0;
    for (size_t n = 0; n < count; n++) {
        errors += pow(found[n] - expected[n], 2);
        squares += pow(expected[n], 2);
    }
    require(sqrt(errors / squares) < tolerance, "%s differs by %.3g", what, sqrt(errors / squares));
}

static void require_rest_spectrum(oc_engine *engine, const oc_task *task, const float *whitened) {
    oc_rest_spectrum expected, lent = {0};
    double event_count;
    require_ok(oc_rest_spectrum_make(&task->sizes, whitened, &expected));
    require_ok(engine->backend->lend_rest_spectrum(engine, &lent, &event_count));
    assert_int_equal(lent.fft_length, expected.fft_length);
    require_close("the spectrum at rest", &lent.amplitudes->re, &expected.amplitudes->re,
                  lent.fft_length + 2, 1e-3); /* only the host takes out the last of the mean */
    const double expected_count = oc_count_events(whitened, task->sizes.sample_count);
    require(fabs(event_count - expected_count) <= 1e-3 * expected_count, "%g events, not %g",
            event_count, expected_count);
    oc_free_pages(expected.amplitudes);
}

static void require_route(oc_task task, route expected, double tolerance) {
    const uint32_t count = task.sizes.sample_count;
    oc_engine *engine = tested_engine();
    oc_series_record on_host = {0}, on_device = {0};
    float *whitened = new_array(count, sizeof *whitened);
    task.record = &on_host;
    require_ok(oc_prepare_series(&task, 1, whitened));
    task.record = &on_device;
    engine->device_cleaned_count = engine->device_whitened_count = 0;
    require_ok(oc_engine_load(engine, &task));
    assert_int_equal(engine->device_cleaned_count + engine->device_whitened_count, expected);

    oc_inspection seen = {new_array(count, sizeof(float))};
    require_ok(engine->backend->inspect(engine, &oc_isolated_template, &seen));
    require_close("the series", seen.series, whitened, count, tolerance);
    assert_int_equal(on_device.slow_count, on_host.slow_count);
    require_close("the slow series", on_device.slow_samples, on_host.slow_samples,
                  on_host.slow_count, 10 * tolerance);
    assert_float_equal(on_device.faults.left_energy_share, on_host.faults.left_energy_share, 0.005);
    assert_float_equal(on_device.faults.drift_sigmas, on_host.faults.drift_sigmas, 0.05);
    if (expected != ALL_ON_HOST)
        require_rest_spectrum(engine, &task, seen.series);
    free(on_host.slow_samples);
    free(on_device.slow_samples);
    free(seen.series);
    free(whitened);
    free_task(&task);
}

TEST(noise_stays_on_the_device) {
    require_route(noise_task(), ALL_ON_DEVICE, 1e-4);
}

TEST(so_do_tones_and_zapped_bands) {
    oc_recipe recipe = noise_recipe(SAMPLE_COUNT);
    recipe.offset = 100;
    recipe.tone_count = 2;
    recipe.tones[0] = (oc_tone){60, 0.3};
    recipe.tones[1] = (oc_tone){777, 0.3};
    for (int width_hz = 1; width_hz <= 200; width_hz += 199) {
        oc_zap_band bands[] = {{59, 60 + width_hz}, {3000, 3001}};
        oc_task task = task_of(recipe);
        task.zaplist = (oc_zaplist){bands, OC_COUNT_OF(bands)};
        require_route(task, ALL_ON_DEVICE, 1e-4);
    }
}

/* The device's baseline is fitted to slightly other means, which shows in the lowest bins. */
TEST(so_do_red_noise_and_a_drift) {
    oc_recipe recipe = noise_recipe(SAMPLE_COUNT);
    recipe.red_noise = 0.5;
    oc_task task = task_of(recipe);
    for (uint32_t n = 0; n < SAMPLE_COUNT; n++)
        samples_of(&task)[n] += 20 * sinf(5.0f * (float)n / SAMPLE_COUNT);
    require_route(task, ALL_ON_DEVICE, 2e-3);
}

TEST(the_host_cleans_each_kind_of_fault) {
    static const struct {
        uint32_t first, count;
        float gain, offset;
    } changes[] = {
        {MIDDLE, 6, 0, 0.1f},                    /* a constant run across two blocks */
        {MIDDLE, 1024, 1.9f, 0},                 /* stronger noise */
        {MIDDLE, 1, 0, 7.5f},                    /* a spike */
        {SAMPLE_COUNT - 1, 1, 0, -7.5f},         /* one downwards, in the last block */
        {MIDDLE, 300, 1, -0.9f},                 /* a dip */
        {MIDDLE, SAMPLE_COUNT - MIDDLE, 1, 0.5f} /* a step */
    };
    for (size_t index = 0; index < OC_COUNT_OF(changes); index++) {
        oc_task task = noise_task();
        float *samples = samples_of(&task) + changes[index].first;
        for (uint32_t n = 0; n < changes[index].count; n++)
            samples[n] = samples[n] * changes[index].gain + changes[index].offset;
        require_route(task, WHITENED_ON_DEVICE, 1e-4);
    }
}

TEST(the_host_cleans_padded_series_and_counts) {
    oc_task task = noise_task();
    const oc_stretch stretches[] = {{3, 50001}, {50100, SAMPLE_COUNT - 1000}};
    task.stretches = stretches;
    task.stretch_count = OC_COUNT_OF(stretches);
    require_route(task, WHITENED_ON_DEVICE, 1e-4);
    task = noise_task();
    for (uint32_t n = 0; n < SAMPLE_COUNT; n++)
        samples_of(&task)[n] = task.series[n] > 2.5f ? 1 : 0;
    require_route(task, WHITENED_ON_DEVICE, 1e-4);
}

TEST(the_host_whitens_a_series_with_a_filtered_band) {
    oc_task task = noise_task();
    for (uint32_t n = SAMPLE_COUNT - 1; n > 0; n--)
        samples_of(&task)[n] += task.series[n - 1];
    oc_engine *engine = tested_engine();
    engine->device_whitened_count = 0;
    require_ok(oc_engine_load(engine, &task));
    assert_int_equal(engine->device_whitened_count, 0);
    free_task(&task);
}

TEST(the_host_does_a_box_that_is_too_wide_for_the_kernel) {
    oc_task task = noise_task();
    task.settings.box_bins = task.sizes.box_bins = 2048;
    require_route(task, ALL_ON_HOST, 1e-9);
}

TEST(no_command_is_skipped_in_silence) {
    oc_task task = noise_task();
    oc_engine *engine;
    require_ok(open_faulty_gpu((gpu_faults){0}, &engine));
    require_ok(oc_engine_load(engine, &task));
    oc_inspection good = {new_array(SAMPLE_COUNT, sizeof(float))},
                  seen = {new_array(SAMPLE_COUNT, sizeof(float))};
    require_ok(engine->backend->inspect(engine, &oc_isolated_template, &good));
    oc_task other = task_of((oc_recipe){2, SAMPLE_COUNT, 32, task.sizes.sample_us, .offset = 9});
    for (uint32_t command = 1;; command++) {
        faults.skipped_command = 0;
        require_ok(oc_engine_load(engine, &other));
        faults.skipped_command = faults.command_count + command;
        const oc_status status = oc_engine_load(engine, &task);
        if (faults.command_count < faults.skipped_command)
            break;
        if (status != OC_OK) {
            require_status(status, OC_ERROR_DEVICE_WRONG, NULL);
            continue;
        }
        require_ok(engine->backend->inspect(engine, &oc_isolated_template, &seen));
        require_close("the series", seen.series, good.series, SAMPLE_COUNT, 1e-4);
    }
    oc_engine_close(engine);
    free(good.series);
    free(seen.series);
    free_task(&other);
    free_task(&task);
}

TEST(the_host_takes_over_from_a_device_whose_first_series_is_wrong) {
    oc_task task = noise_task();
    oc_engine *engine;
    require_ok(open_faulty_gpu((gpu_faults){GARBLES_SERIES}, &engine));
    float *whitened = new_array(SAMPLE_COUNT, sizeof *whitened);
    oc_inspection seen = {new_array(SAMPLE_COUNT, sizeof(float))};
    require_ok(oc_prepare_series(&task, 1, whitened));
    for (int load = 0; load < 2; load++) {
        require_ok(oc_engine_load(engine, &task));
        assert_int_equal(engine->device_whitened_count, 0);
        require_ok(engine->backend->inspect(engine, &oc_isolated_template, &seen));
        require_close("the series", seen.series, whitened, SAMPLE_COUNT, 1e-9);
    }
    assert_int_equal(faults.active, NO_FAULT);
    oc_engine_close(engine);
    free(whitened);
    free(seen.series);
    free_task(&task);
}

int main(int argc, char **argv) {
    choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_stays_on_the_device),
        cmocka_unit_test(so_do_tones_and_zapped_bands),
        cmocka_unit_test(so_do_red_noise_and_a_drift),
        cmocka_unit_test(the_host_cleans_each_kind_of_fault),
        cmocka_unit_test(the_host_cleans_padded_series_and_counts),
        cmocka_unit_test(the_host_whitens_a_series_with_a_filtered_band),
        cmocka_unit_test(the_host_does_a_box_that_is_too_wide_for_the_kernel),
        cmocka_unit_test(no_command_is_skipped_in_silence),
        cmocka_unit_test(the_host_takes_over_from_a_device_whose_first_series_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, close_tested_engine);
}
