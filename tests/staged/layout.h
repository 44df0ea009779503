/* A small search in stages, for the tests of its parts. */
#ifndef OC_TEST_LAYOUT_H
#define OC_TEST_LAYOUT_H

#include "demod/method.h"
#include "demod/methods/precise/precise.h"
#include "demod/staged/staging.h"
#include "tests/support/check.h"

/* It has 262 s of data, and its exhaustive bank would have thousands of templates. */
static inline oc_staging small_staging(void) {
    oc_settings settings = oc_precise_2_method.defaults;
    settings.max_frequency_hz = 100;
    oc_sizes sizes;
    require_ok(oc_compute_sizes(&settings, 1 << 18, 1000, &sizes));
    oc_bank_request binaries = {oc_duration_s(&sizes), 100, 600, 2400, .most_companion_mass = 5};
    require_ok(oc_complete_bank_request(&binaries));
    oc_staging staging;
    require_ok(oc_plan_staging(&binaries, oc_default_staged_loss, &settings, &sizes,
                               sizes.sample_count, &staging));
    return staging;
}

#endif
