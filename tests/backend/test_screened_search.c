/* The screen in 16 bits changes nothing in a toplist, on any back end that has one. */
#include "demod/method.h"
#include "demod/methods/methods.h"
#include "kernels/checks/self_test.h"
#include "tests/support/screening.h"
#include "tests/support/tested.h"

/* With a padding of 3, half the bins are interpolated. */
TEST(most_templates_of_a_faint_pulsar_need_no_confirmation) {
    for (int index = 0; index < 2 * OC_METHOD_COUNT; index++) {
        const oc_recipe recipe = with_pulsar(311.3, 0.09, 0.1);
        const float padding = index % 2 ? 3 : 2;
        const screened_search run = require_same_with_screen(
            (oc_settings){400, 0.02f, padding, 1000, true, .method = oc_methods[index / 2]},
            &recipe);
        assert_true(run.screened_count > TEMPLATE_COUNT / 2);
        assert_in_range(run.confirmed_count, 2, run.screened_count / 2);
    }
}

TEST(long_sums_of_narrow_pulses_are_the_same) {
    oc_recipe recipe = with_pulsar(11.3, 0.45, 0.01);
    recipe.tone_count = 1;
    recipe.tones[0] = (oc_tone){77.7, 0.02};
    for (int padding = 2; padding <= 3; padding++) {
        const oc_settings settings = {400,  0.02f, (float)padding,
                                      1000, true,  .method = oc_general_method};
        assert_true(require_same_with_screen(settings, &recipe).screened_count > 0);
    }
}

TEST(the_self_test_runs_the_screen) {
    require_ok(oc_self_test(tested_engine(), oc_workunit_method, true, (oc_poller){0}));
    assert_true(tested_engine()->confirmed_count > 0);
}

int main(int argc, char **argv) {
    choose_backend(argc, argv);
    tested.request.options.emulates_gpu = true;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_templates_of_a_faint_pulsar_need_no_confirmation),
        cmocka_unit_test(long_sums_of_narrow_pulses_are_the_same),
        cmocka_unit_test(the_self_test_runs_the_screen),
    };
    return cmocka_run_group_tests(tests, NULL, close_tested_engine);
}
