/* A GPU searches the halves' rounds ahead of the follow-up. */
#include "demod/staged/half_search.h"
#include "tests/gpu/faulty_gpu.h"
#include "tests/staged/layout.h"
#include "tests/support/tested.h"
#include "wrappers/os/memory.h"

/* The third round has templates of both halves, and so comes in two pieces. */
enum { ROUND_LENGTH = 4, HALF_TEMPLATES = 10, TEMPLATES = OC_HALVES * HALF_TEMPLATES };

static oc_staging staging;
static oc_short_spectra spectra;
static oc_template templates[TEMPLATES];
static float *series;
static oc_half_search search;

static int observe(void **state __attribute__((unused))) {
    staging = small_staging();
    const uint32_t count = staging.sizes.sample_count;
    const double reach = sqrt(3.0 * staging.sizes.fft_length / count);
    series = new_array(count, sizeof *series);
    for (uint32_t sample = 0; sample < count; sample++)
        series[sample] = (float)random_between(-reach, reach);
    require_ok(oc_make_short_spectra(&staging, series, 1, &spectra));
    for (int id = 0; id < TEMPLATES; id++)
        templates[id] = oc_orbit_template((oc_orbit){600, 0.05 * (id % HALF_TEMPLATES), 1});
    search = (oc_half_search){&staging, {templates, TEMPLATES}, NULL, ROUND_LENGTH, &spectra};
    require_ok(open_faulty_gpu((gpu_faults){NO_FAULT}, &search.engine));
    return 0;
}

static int forget(void **state __attribute__((unused))) {
    oc_close_half_search(&search);
    oc_engine_close(search.engine);
    oc_free_pages(spectra.amplitudes);
    free(series);
    return 0;
}

static oc_batch round_from(uint32_t first_id) {
    return oc_round_between(&search, first_id, oc_round_up(first_id + 1, ROUND_LENGTH));
}

/* Keeps each round's survivors under its first template, and returns the rounds that came ahead. */
static uint32_t search_all(bool works_ahead, oc_survivors found[TEMPLATES]) {
    uint32_t ahead_count = 0;
    oc_restart_half_search(&search, series);
    for (uint32_t id = 0; id < TEMPLATES;) {
        const oc_batch round = round_from(id);
        const uint32_t old_command_count = faults.command_count;
        require_ok(oc_search_round(&search, &round, (oc_poller){0}, &found[id]));
        ahead_count += faults.command_count == old_command_count;
        id += round.count;
        oc_search_ahead(&search, id, works_ahead ? TEMPLATES : id);
        require_ok(oc_wait_for_search_ahead(&search, OC_OK));
    }
    return ahead_count;
}

TEST(rounds_that_come_ahead_have_the_same_survivors) {
    oc_survivors expected[TEMPLATES] = {{0}}, found[TEMPLATES] = {{0}};
    assert_int_equal(search_all(false, expected), 0);
    assert_int_equal(search_all(true, found), 4); /* all but the first of each half */
    uint32_t survivor_count = 0;
    for (int id = 0; id < TEMPLATES; id++) {
        assert_int_equal(found[id].count, expected[id].count);
        if (found[id].count > 0)
            assert_memory_equal(found[id].items, expected[id].items,
                                found[id].count * sizeof *found->items);
        survivor_count += found[id].count;
        free(found[id].items);
        free(expected[id].items);
    }
    assert_true(survivor_count > 100);
}

TEST(a_fault_in_a_round_ahead_is_reported_and_a_restart_forgets_it) {
    const oc_batch first = round_from(0);
    oc_survivors before, after;
    oc_restart_half_search(&search, series);
    require_ok(oc_search_round(&search, &first, (oc_poller){0}, &before));
    faults.active = WRONG_ENERGY;
    oc_search_ahead(&search, first.count, TEMPLATES);
    require_status(oc_wait_for_search_ahead(&search, OC_OK), OC_ERROR_DEVICE_WRONG,
                   "at the FFT stage, template 4 ");
    faults.active = NO_FAULT;

    oc_restart_half_search(&search, series);
    require_ok(oc_search_round(&search, &first, (oc_poller){0}, &after));
    assert_int_equal(after.count, before.count);
    assert_memory_equal(after.items, before.items, before.count * sizeof *before.items);
    free(before.items);
    free(after.items);
}

int main(int argc, char **argv) {
    choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounds_that_come_ahead_have_the_same_survivors),
        cmocka_unit_test(a_fault_in_a_round_ahead_is_reported_and_a_restart_forgets_it),
    };
    return cmocka_run_group_tests(tests, observe, forget);
}
