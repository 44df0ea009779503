/* The wrapper's transform in blocks, and its guard: FFTW ends the program when it runs out of
 * memory, unless the wrapper steps in. */
#include "app/system/program.h"
#include "tests/support/check.h"
#include "wrappers/fft/real_fft.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <sys/resource.h>

enum { LENGTH = 3 << 20 };

TEST(planning_without_memory_is_an_error_and_may_be_tried_again) {
    float *samples = oc_allocate_pages(LENGTH, sizeof *samples);
    oc_complex *spectrum = oc_allocate_pages(LENGTH / 2 + 1, sizeof *spectrum);
    require(samples && spectrum, "no memory for the arrays");
    oc_real_fft *plan;
    require_ok(oc_real_fft_plan_forward(16, samples, spectrum, &plan)); /* starts the planner */
    oc_real_fft_free(plan);

    struct rlimit usual;
    getrlimit(RLIMIT_DATA, &usual);
    setrlimit(RLIMIT_DATA, &(struct rlimit){1, usual.rlim_max});
    const oc_status status = oc_real_fft_plan_forward(LENGTH, samples, spectrum, &plan);
    setrlimit(RLIMIT_DATA, &usual);
    require_status(status, OC_ERROR_MEMORY, "out of memory while planning");
    assert_null(plan);

    require_ok(oc_real_fft_plan_forward(LENGTH, samples, spectrum, &plan));
    samples[0] = 2;
    oc_real_fft_forward(plan, samples, spectrum);
    assert_float_equal(spectrum[LENGTH / 3].re, 2, 1e-5);
    oc_real_fft_free(plan);
    oc_free_pages(samples);
    oc_free_pages(spectrum);
}

TEST(blocks_give_the_spectrum_of_the_plain_plan) {
    /* The last has too few factors of two for blocks. */
    static const uint32_t lengths[] = {1 << 19, 1 << 20, 9 << 16, 3 << 18, 135 << 12};
    for (size_t index = 0; index < OC_COUNT_OF(lengths); index++) {
        const uint32_t length = lengths[index], bin_count = length / 2 + 1;
        float *samples = oc_allocate_pages(length, sizeof *samples);
        oc_complex *plain = oc_allocate_pages(bin_count, sizeof *plain);
        oc_complex *blocked = oc_allocate_pages(bin_count, sizeof *blocked);
        require(samples && plain && blocked, "no memory for the arrays");
        for (uint32_t n = 0; n < length; n++)
            samples[n] = (float)random_between(-1, 1);
        oc_real_fft *plan;
        require_ok(oc_real_fft_plan_forward(length, samples, plain, &plan));
        require_ok(oc_real_fft_once(length, samples, blocked));
        require_ok(oc_real_fft_forward(plan, samples, plain));
        for (uint32_t bin = 0; bin < bin_count; bin++)
            require(hypotf(blocked[bin].re - plain[bin].re, blocked[bin].im - plain[bin].im) <
                        2e-6 * sqrt(length / 3.0),
                    "bin %u of %u points differs", bin, length);
        oc_real_fft_free(plan);
        oc_free_pages(samples);
        oc_free_pages(plain);
        oc_free_pages(blocked);
    }
}

int main(void) {
    oc_start_program();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planning_without_memory_is_an_error_and_may_be_tried_again),
        cmocka_unit_test(blocks_give_the_spectrum_of_the_plain_plan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
