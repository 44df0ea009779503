/* Selection and medians against GSL's. */
#include "demod/selection.h"
#include "tests/support/check.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>

enum { MOST_VALUES = 300 };

static void compare_with_gsl(uint32_t level_count) {
    for (uint32_t count = 1; count <= MOST_VALUES; count++) {
        float values[MOST_VALUES], ours[MOST_VALUES], theirs[MOST_VALUES];
        for (uint32_t index = 0; index < count; index++)
            values[index] = ours[index] = theirs[index] = (float)random_below(level_count) - 1;
        const uint32_t rank = random_below(count);
        require(oc_select(ours, count, rank) == gsl_stats_float_select(theirs, 1, count, rank),
                "rank %u of %u values is wrong", rank, count);
        require(oc_median(values, count) == gsl_stats_float_median(theirs, 1, count),
                "the median of %u values is wrong", count);
    }
}

TEST(values_that_differ) {
    compare_with_gsl(1000000);
}

TEST(values_that_repeat) {
    compare_with_gsl(1);
    compare_with_gsl(3);
}

TEST(it_ends_although_nothing_compares) {
    float values[] = {NAN, NAN, NAN, NAN, NAN};
    require(isnan(oc_select(values, OC_COUNT_OF(values), 2)), "it found a value that is not there");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_that_differ),
        cmocka_unit_test(values_that_repeat),
        cmocka_unit_test(it_ends_although_nothing_compares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
