/* A GPU's screen in half precision: its errors stay within the margin, it stands aside for data
 * that are too bright, and its faults lose nothing. So do those of the launch for all stages. */
#include "demod/methods/precise/precise.h"
#include "tests/gpu/faulty_gpu.h"
#include "tests/support/screening.h"
#include "tests/support/tested.h"

static const oc_template orbit = {.orbit = {300, 0.05f, 1}};

/* Returns the largest error of any bin, as a share of the margin. */
static double share_of_margin(const oc_task *task) {
    const oc_band band = task->sizes.band;
    oc_engine *engine = tested_engine();
    float *estimates = new_array(band.harmonic_end, sizeof *estimates);
    oc_inspection exact = {.powers = new_array(band.harmonic_end, sizeof *exact.powers)};
    oc_margin margin;
    require_ok(oc_engine_load(engine, task));
    require_ok(oc_gpu_inspect(engine, &orbit, &exact));
    require_ok(oc_gpu_inspect_screen(engine, &orbit, estimates, &margin));
    double largest = 0;
    for (uint32_t bin = band.first_bin; bin < band.harmonic_end; bin++) {
        const float amplitude = sqrtf(exact.powers[bin]);
        require(oc_is_within_margin(margin, estimates[bin], exact.powers[bin]),
                "bin %u has the power %g for %g, with a margin of %g", bin, estimates[bin],
                exact.powers[bin], margin.absolute);
        /* A single power has this share of the rounding that is allowed to a sum of them. */
        const float rounding = margin.rounding_power / OC_MOST_HARMONICS;
        const float error = fmaxf(amplitude - sqrtf(estimates[bin] + rounding),
                                  sqrtf(fmaxf(estimates[bin] - rounding, 0)) - amplitude);
        largest = fmax(largest, error / (margin.absolute + margin.relative * amplitude));
    }
    free(estimates);
    free(exact.powers);
    return largest;
}

static void report(const char *data, double share) {
    printf("%s: the largest error is %.2f of the margin\n", data, share);
    assert_true(share < 1);
    assert_true(share > 0.01); /* or else 16 bits were not used, or the margin is far too wide */
}

TEST(noise_is_within_the_margin_for_every_shape) {
    static const struct {
        uint32_t sample_count;
        float padding;
    } shapes[] = {{1 << 18, 3}, {3 << 18, 1}, {1 << 19, 3},    {3 << 17, 4},   {1 << 19, 2},
                  {1 << 20, 3}, {1 << 21, 3}, {1 << 23, 3},    {1 << 18, 5},   {1 << 20, 1.5f},
                  {1 << 21, 1}, {1 << 22, 3}, {1 << 23, 1.5f}, {1 << 24, 1.5f}};
    double largest = 0;
    for (size_t index = 0; index < (tested_is_emulated() ? 4 : OC_COUNT_OF(shapes)); index++) {
        oc_task task = noise_task(shapes[index].sample_count, shapes[index].padding);
        largest = fmax(largest, share_of_margin(&task));
        free_task(&task);
    }
    report("Noise", largest);
}

TEST(only_a_series_that_is_padded_threefold_is_interpolated) {
    for (int padding = 2; padding <= 3; padding++) {
        oc_task task = noise_task(1 << 19, (float)padding);
        require_ok(oc_engine_load(tested_engine(), &task));
        const oc_gpu_passes passes = oc_screen_passes((oc_gpu_engine *)tested_engine(), 0);
        assert_int_equal(passes.sizes.interpolates, padding == 3);
        free_task(&task);
    }
}

/* The brightest of these tones drown the noise. Those on the first rows meet the smallest twiddles,
 * whose errors are the most regular. */
TEST(tones_are_within_the_margin) {
    double largest = 0;
    for (uint32_t index = 0; index < (tested_is_emulated() ? 4 : 200); index++) {
        oc_task task = noise_task(index % 50 == 49 ? 1 << 22 : 1 << (18 + index / 2 % 2), 3);
        add_tone(&task,
                 index % 2 ? random_between(100, 1e5)
                           : 32 * (1 + random_below(100)) + random_below(4) / 3.0,
                 exp2(random_between(8, 24)));
        largest = fmax(largest, share_of_margin(&task));
        free_task(&task);
    }
    report("Tones", largest);
}

/* Equal samples are rounded alike, and such errors can add up to lines. */
TEST(regular_series_are_within_the_margin) {
    double largest = 0;
    for (int number = 0; number < 12; number++) {
        const int kind = number / 2, interpolates = number % 2;
        oc_task task = noise_task(tested_is_emulated() ? 1 << (17 + 2 * interpolates) : 1 << 21,
                                  interpolates ? 3 : 2);
        float *samples = samples_of(&task), walk = 0;
        for (uint32_t n = 0; n < task.sizes.sample_count; n++) {
            const float two_values = samples[n] > 0 ? 1 : -1, photons = samples[n] > 3 ? 1 : 0;
            const float pulses = n % 1000 < 3 ? 1 : -3 / 997.0f,
                        burst = samples[n] / (n < 5000 ? 1.0f : 1000.0f);
            const float spike = n == 70000 ? 1e6f : samples[n];
            walk += samples[n];
            samples[n] = (float[]){two_values, photons, pulses, burst, spike, walk}[kind];
        }
        largest = fmax(largest, share_of_margin(&task));
        free_task(&task);
    }
    report("Regular series", largest);
}

/* Taking the mean away leaves the gaps a faint constant, whose errors would pass the margin. The
 * trend is too slight for half precision to see. */
TEST(a_series_with_long_constant_gaps_is_not_screened) {
    oc_task task = noise_task(1 << 19, 3);
    const oc_gpu_engine *engine = (oc_gpu_engine *)tested_engine();
    require_ok(oc_engine_load(tested_engine(), &task));
    assert_true(engine->screen.normalisation > 0);
    for (uint32_t n = 0; n < task.sizes.sample_count; n++)
        samples_of(&task)[n] = (n % 100000 < 10000 ? samples_of(&task)[n] : 0) + 4e-11f * (float)n;
    require_ok(oc_engine_load(tested_engine(), &task));
    assert_true(engine->screen.normalisation == 0);
    free_task(&task);
}

TEST(the_screen_stands_aside_for_data_that_it_cannot_hold) {
    const oc_recipe recipe = with_pulsar(11.3, 300, 0.5);
    assert_int_equal(
        require_same_with_screen((oc_settings){400, 0.9f, 2, 100}, &recipe).screened_count, 0);
}

typedef struct {
    screened_search run;
    uint32_t chained_count;
    int warning_count;
} faulty_search;

/* The fault starts after the self-test. The toplist must be that of a healthy device. */
static faulty_search require_same_with_fault(fault_kind fault, bool separates_launches,
                                             const char *warning) {
    const oc_recipe recipe = with_pulsar(311.3, 0.2, 0.1);
    oc_task task = synthetic_task((oc_settings){400, 0.02f, 1, 1000, true}, &recipe);
    task.is_self_test = false;
    oc_bank bank;
    require_ok(oc_synthesise_bank(&recipe, TEMPLATE_COUNT, &bank));
    screened_search right = search_with(tested_engine(), &task, &bank, 0, false);

    oc_engine *engine;
    require_ok(open_faulty_gpu((gpu_faults){0}, &engine));
    ((oc_gpu_engine *)engine)->options.separates_launches = separates_launches;
    require_ok(oc_engine_load(engine, &task));
    faults.active = fault;
    start_counting_warnings(warning);
    faulty_search found = {search_with(engine, &task, &bank, 16, fault == LOSES_ESTIMATES)};
    found.warning_count = stop_counting_warnings();
    found.chained_count = ((oc_gpu_engine *)engine)->chained_count;
    require_same_toplists(&found.run.toplist, &right.toplist);
    oc_engine_close(engine);
    oc_toplist_free(&right.toplist);
    oc_toplist_free(&found.run.toplist);
    free(bank.templates);
    free_task(&task);
    return found;
}

TEST(a_confirmation_notices_wrong_estimates) {
    const faulty_search found =
        require_same_with_fault(WRONG_ESTIMATES, false, "off by more than its margin");
    assert_int_equal(found.warning_count, 1);
    assert_int_equal(found.run.screened_count, 0);
}

TEST(the_check_against_the_cpu_notices_a_screen_that_finds_nothing) {
    const faulty_search found =
        require_same_with_fault(LOSES_ESTIMATES, false, "the screen in 16 bits is wrong");
    assert_int_equal(found.warning_count, 1);
    assert_int_equal(found.run.screened_count, 0);
}

/* Beside a bright line, a fundamental's sums all nearly tie. The records must hold them back once
 * another template has done better, or they would swamp the host. */
TEST(sums_that_only_tie_with_their_neighbours_stay_on_the_device) {
    const oc_recipe recipe = noise_recipe(1 << 18);
    oc_task task = synthetic_task(
        (oc_settings){400, 0.02f, 1, 1000, false, .method = &oc_precise_method}, &recipe);
    add_tone(&task, 3000, 40000);
    oc_gpu_engine *engine = (oc_gpu_engine *)tested_engine();
    oc_toplist toplist = {0};
    require_ok(oc_toplist_reset(&toplist, OC_LONG_TOPLIST_LENGTH));
    require_ok(oc_engine_load(&engine->engine, &task));
    const oc_template motions[] = {oc_isolated_template, {.orbit = {3, 0.0009f, 1}}};
    for (uint32_t id = 0; id < 2; id++) {
        /* A search for a witness is in single precision, and this threshold is the line's alone. */
        oc_batch batch = {&motions[id], id, 1, .witnesses = &(oc_witness){0},
                          .is_cumulative = true};
        for (uint32_t level = 0; level < OC_LEVELS; level++)
            batch.thresholds.sum[level] = 10000;
        require_ok(oc_engine_run(&engine->engine, &batch, &toplist));
    }
    uint32_t counts[2] = {0, 0};
    for (uint32_t id = 0; id < 2; id++)
        for (uint32_t peak = 0; peak < engine->mailboxes[id].batch.peak_count; peak++)
            counts[id] += oc_level_of_peak(engine->mailboxes[id].peaks[peak]) != OC_WITNESS_LEVEL;
    printf("%u and %u peaks came back\n", counts[0], counts[1]);
    assert_true(counts[0] > 50);
    assert_int_equal(counts[1], 0);
    assert_true(engine->least_witness > 10000); /* so the second template did see the line */
    oc_toplist_free(&toplist);
    free_task(&task);
}

/* The self-test's series is short, and its pace would make a slow card seem to have stalled. */
TEST(a_load_forgets_the_pace_of_the_self_test) {
    oc_task task = noise_task(1 << 18, 1);
    task.is_self_test = false;
    oc_engine *engine;
    require_ok(oc_open_engine(&tested.request, &engine));
    require_ok(oc_engine_load(engine, &task));
    assert_true(((oc_gpu_engine *)engine)->queued_templates > 0);
    assert_true(oc_seconds_per_template(&engine->pace) == 0);
    oc_engine_close(engine);
    free_task(&task);
}

static void skip_without_chain(void) {
    if (!((oc_gpu_engine *)tested_engine())->kernels[OC_RUN_CHAIN])
        skip();
}

TEST(the_switch_chooses_between_one_launch_and_many) {
    skip_without_chain();
    assert_true(require_same_with_fault(NO_FAULT, false, "").chained_count >= TEMPLATE_COUNT);
    const faulty_search separate = require_same_with_fault(NO_FAULT, true, "");
    assert_int_equal(separate.chained_count, 0);
    assert_true(separate.run.screened_count > 0);
}

TEST(a_launch_for_all_stages_that_stalls_gives_way_to_separate_ones) {
    skip_without_chain();
    const faulty_search found =
        require_same_with_fault(LOSES_TICKET, false, "launching each stage by itself");
    assert_int_equal(found.warning_count, 1);
    assert_int_equal(found.chained_count, 0);
}

int main(int argc, char **argv) {
    choose_backend(argc, argv);
    tested.request.options.emulates_gpu = true;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_is_within_the_margin_for_every_shape),
        cmocka_unit_test(only_a_series_that_is_padded_threefold_is_interpolated),
        cmocka_unit_test(tones_are_within_the_margin),
        cmocka_unit_test(regular_series_are_within_the_margin),
        cmocka_unit_test(a_series_with_long_constant_gaps_is_not_screened),
        cmocka_unit_test(the_screen_stands_aside_for_data_that_it_cannot_hold),
        cmocka_unit_test(a_confirmation_notices_wrong_estimates),
        cmocka_unit_test(the_check_against_the_cpu_notices_a_screen_that_finds_nothing),
        cmocka_unit_test(sums_that_only_tie_with_their_neighbours_stay_on_the_device),
        cmocka_unit_test(a_load_forgets_the_pace_of_the_self_test),
        cmocka_unit_test(the_switch_chooses_between_one_launch_and_many),
        cmocka_unit_test(a_launch_for_all_stages_that_stalls_gives_way_to_separate_ones),
    };
    return cmocka_run_group_tests(tests, NULL, close_tested_engine);
}
