/* A driver drops one command and reports success. Each command is dropped in turn. */
#include "demod/methods/methods.h"
#include "tests/gpu/faulty_gpu.h"
#include "tests/support/tasks.h"
#include "tests/support/tested.h"

enum { TWO_PASS_SAMPLES = 1 << 17, LIBRARY_SAMPLES = 4096 };

static const oc_template orbits[] = {{.orbit = {9, 0.004f, 1}}, {.orbit = {11, 0.002f, 2}}};

static oc_engine *engine;
static oc_task task;
static oc_toplist toplist;

static void load(gpu_faults kind, const oc_method *method, uint32_t sample_count,
                 float max_frequency_hz) {
    const oc_recipe recipe = noise_recipe(sample_count);
    task =
        synthetic_task((oc_settings){max_frequency_hz, 1, 2, 100, true, .method = method}, &recipe);
    task.is_self_test = true; /* which saves the time of the real one */
    require_ok(open_faulty_gpu(kind, &engine));
    require_ok(oc_engine_load(engine, &task));
}

static int tear_down(void **state) {
    (void)state;
    oc_engine_close(engine);
    engine = NULL;
    free_task(&task);
    oc_toplist_free(&toplist);
    return 0;
}

static oc_status run_batch(oc_thresholds thresholds, uint32_t skipped_command) {
    const oc_batch batch = {orbits, 0, OC_COUNT_OF(orbits), thresholds};
    require_ok(oc_toplist_reset(&toplist, OC_SHORT_TOPLIST_LENGTH));
    faults.command_count = 0;
    faults.skipped_command = skipped_command;
    return oc_engine_run(engine, &batch, &toplist);
}

/* The same batch runs each time, so that whatever is left from the last one looks right. */
static void require_every_skip_noticed(void) {
    /* These thresholds leave some peaks, but too few to make the batch run again in parts. */
    oc_thresholds thresholds = {{0}};
    require_ok(run_batch(thresholds, 0));
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        for (uint32_t index = 0; index < toplist.count[level]; index++)
            thresholds.sum[level] =
                fmaxf(thresholds.sum[level], 0.9f * toplist.peaks[level][index].sum);
    for (uint32_t command = 1;; command++) {
        require_ok(run_batch(thresholds, 0));
        assert_true(toplist.count[0] > 0);
        if (command > faults.command_count)
            break;
        /* A confirmation that loses its list or its powers finds the estimates off instead. */
        const oc_status status = run_batch(thresholds, command);
        require(status == OC_ERROR_DEVICE_WRONG ||
                    (status == OC_ERROR_DEVICE_LIMIT && strstr(oc_error_message(), "its margin")),
                "skipping command %u went unnoticed", command);
    }
    assert_true(faults.command_count > 5);
}

TEST(with_the_two_pass_fft) {
    load((gpu_faults){0}, oc_workunit_method, TWO_PASS_SAMPLES, 100);
    require_every_skip_noticed();
}

TEST(with_the_precise_method_and_no_chain) {
    load((gpu_faults){.lacks_chain = true}, oc_general_method, TWO_PASS_SAMPLES, 100);
    require_every_skip_noticed();
}

TEST(with_the_fft_library) {
    load((gpu_faults){0}, oc_workunit_method, LIBRARY_SAMPLES, 900);
    require_every_skip_noticed();
}

TEST(without_the_fft_library) {
    load((gpu_faults){.lacks_library = true}, oc_workunit_method, LIBRARY_SAMPLES, 900);
    require_every_skip_noticed();
}

static uint32_t load_command_count;

static oc_status load_and_read(const oc_task *loaded, uint32_t skipped_command, float *series) {
    faults.command_count = 0;
    faults.skipped_command = skipped_command;
    const oc_status status = oc_engine_load(engine, loaded);
    faults.skipped_command = 0;
    load_command_count = faults.command_count;
    OC_TRY(status);
    return engine->backend->inspect(engine, orbits, &(oc_inspection){.series = series});
}

/* Another series is loaded before each try. Losing only the mark that precedes a copy does no harm.
 */
TEST(while_a_series_is_loaded) {
    static float expected[LIBRARY_SAMPLES], found[LIBRARY_SAMPLES], reversed[LIBRARY_SAMPLES];
    load((gpu_faults){0}, oc_workunit_method, LIBRARY_SAMPLES, 900);
    oc_task other = task;
    other.series = reversed;
    for (uint32_t n = 0; n < LIBRARY_SAMPLES; n++)
        reversed[n] = task.series[LIBRARY_SAMPLES - 1 - n];
    require_ok(load_and_read(&task, 0, expected));
    const uint32_t command_count = load_command_count;
    uint32_t noticed_count = 0;
    for (uint32_t command = 1; command <= command_count; command++) {
        require_ok(load_and_read(&other, 0, found));
        const oc_status status = load_and_read(&task, command, found);
        noticed_count += status == OC_ERROR_DEVICE_WRONG;
        if (status != OC_ERROR_DEVICE_WRONG) {
            require_ok(status);
            assert_memory_equal(found, expected, sizeof found);
        }
    }
    assert_true(noticed_count > 0);
}

#define SKIP_TEST(name) cmocka_unit_test_teardown(name, tear_down)

int main(int argc, char **argv) {
    choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        SKIP_TEST(with_the_two_pass_fft),    SKIP_TEST(with_the_precise_method_and_no_chain),
        SKIP_TEST(with_the_fft_library),     SKIP_TEST(without_the_fft_library),
        SKIP_TEST(while_a_series_is_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
