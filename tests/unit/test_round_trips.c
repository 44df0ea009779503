/* Seeded random content comes back from each format; test_checkpoint.c has the checkpoint's. */
#include "demod/inputs/bank.h"
#include "demod/inputs/presto.h"
#include "demod/inputs/workunit.h"
#include "demod/outputs/result_reader.h"
#include "demod/outputs/witness_file.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

enum { ROUNDS = 20, MOST = 100 };

static double any_size(double least, double most) {
    return exp(random_between(log(least), log(most)));
}

static void require_near(double found, double expected, double tolerance) {
    require(fabs(found - expected) <= tolerance, "%.17g came back as %.17g", expected, found);
}

static oc_orbit any_orbit(bool is_eccentric) {
    const double period_s = any_size(1, 1e7);
    return (oc_orbit){period_s, period_s * any_size(1e-9, 0.01), random_between(-7, 7),
                      is_eccentric * random_between(0.01, 0.9), is_eccentric * any_size(0.1, 7)};
}

TEST(workunits) {
    for (unsigned round = 0; round < ROUNDS; round++) {
        const unsigned bits = round % 2 ? 4 : 8;
        const oc_workunit_header header = {.sample_us = any_size(1e-3, 1e9),
                                           .scale = any_size(1e-9, 1e12),
                                           .sample_count = 2 + random_below(MOST - 1)};
        int8_t codes[MOST];
        for (int n = 0; n < MOST; n++)
            codes[n] = (int8_t)((int)random_below(1U << bits) - (bits == 8 ? 128 : 0));
        require_ok(oc_workunit_write("file", &header, bits, codes));
        oc_observation read;
        require_ok(oc_observation_read("file", (oc_read_options){.is_quiet = true}, &read));
        assert_true(read.sample_count == header.sample_count && read.sample_us == header.sample_us);
        for (uint32_t n = 0; n < read.sample_count; n++)
            require_near(read.samples[n] * header.scale, codes[n], 1e-4);
        oc_observation_free(&read);
    }
}

TEST(presto_series) {
    for (unsigned round = 0; round < ROUNDS; round++) {
        float samples[MOST];
        for (int n = 0; n < MOST; n++)
            samples[n] = (float)random_between(-1e3, 1e3);
        oc_stretch stretches[MOST];
        oc_observation written = {.sample_count = MOST,
                                  .sample_us = any_size(1e-2, 1e8),
                                  .stretches = stretches,
                                  .samples = samples};
        for (uint32_t first = random_below(3), end; (end = first + 2 + random_below(30)) <= MOST;
             first = end + random_below(3))
            stretches[written.stretch_count++] = (oc_stretch){first, end};
        require_ok(oc_presto_write("file", &written));
        oc_observation read;
        require_ok(oc_observation_read("file.dat", (oc_read_options){0}, &read));
        require_near(read.sample_us / written.sample_us, 1, 1e-14);
        assert_int_equal(read.stretch_count, written.stretch_count);
        assert_memory_equal(read.stretches, stretches, read.stretch_count * sizeof *stretches);
        for (const oc_stretch *on = stretches; on < stretches + read.stretch_count; on++)
            assert_memory_equal(read.samples + on->first, samples + on->first,
                                (on->end - on->first) * sizeof *samples);
        oc_observation_free(&read);
    }
}

TEST(banks_and_zap_lists) {
    for (unsigned round = 0; round < ROUNDS; round++) {
        const uint32_t count = 1 + random_below(MOST);
        oc_orbit orbits[MOST];
        oc_zap_band bands[MOST];
        for (int row = 0; row < MOST; row++) {
            orbits[row] = any_orbit(round % 2 && random_below(2));
            bands[row].low_hz = any_size(1e-3, 1e6);
            bands[row].high_hz = bands[row].low_hz + any_size(1e-6, 100);
        }
        oc_bank bank;
        oc_zaplist zaplist;
        require_ok(oc_bank_write("bank", &(oc_bank){orbits, count}));
        require_ok(oc_zaplist_write("zap", &(oc_zaplist){bands, count}));
        require_ok(oc_bank_read("bank", &bank));
        require_ok(oc_zaplist_read("zap", &zaplist));
        assert_true(bank.count == count && zaplist.count == count);
        for (uint32_t row = 0; row < count; row++) {
            assert_true(oc_same_orbit(bank.orbits[row], orbits[row]));
            require_near(zaplist.bands[row].low_hz / bands[row].low_hz, 1, 1e-9);
            require_near(zaplist.bands[row].high_hz / bands[row].high_hz, 1, 1e-9);
        }
        free(bank.orbits);
        oc_zaplist_free(&zaplist);
    }
}

TEST(witnesses) {
    for (unsigned round = 0; round < ROUNDS; round++) {
        oc_witness written[MOST], read[MOST];
        for (int row = 0; row < MOST; row++)
            written[row] = (oc_witness){(float)any_size(1e-40, 1e38), random_below(1 << 28)};
        oc_witness_file file = {random_below(UINT32_MAX), round, 1 + random_below(MOST), written};
        require_ok(oc_witness_file_write("file", &file));
        file.witnesses = read;
        require_ok(oc_witness_file_read("file", &file));
        assert_memory_equal(read, written, file.template_count * sizeof *read);
    }
}

static void draw_part(oc_settings settings, oc_part *part) {
    *part = (oc_part){.template_count = MOST, .bank_count = 2 * MOST, .settings = settings};
    require_ok(oc_compute_sizes(&settings, 1 << 18, any_size(20, 200), &part->sizes));
    oc_orbit orbits[MOST];
    for (int id = 0; id < MOST; id++)
        orbits[id] = any_orbit(settings.method == OC_METHOD_PRECISE);
    oc_toplist toplist = {0};
    require_ok(oc_toplist_reset(&toplist, oc_toplist_length(settings.method)));
    for (uint32_t left = random_below(1000); left > 0; left--) {
        const uint32_t level = random_below(OC_LEVELS);
        const uint32_t bin = random_below(part->sizes.band.fundamental_end << level);
        if (oc_sum_counts(part->sizes.band, bin, level))
            oc_toplist_add(&toplist, level,
                           oc_make_peak((float)any_size(50, 1e5), random_below(MOST), level, bin));
    }
    require_ok(oc_list_findings(&toplist, orbits, &part->findings));
    oc_toplist_free(&toplist);
}

TEST(results_and_their_parts) {
    const oc_engine engine = {&(oc_backend){"none"}};
    for (unsigned round = 0; round < ROUNDS; round++) {
        oc_part part;
        draw_part(round % 2 ? oc_default_precise_settings : oc_default_settings, &part);
        oc_result result = {{0}, &engine, part.settings, part.sizes, "", "", .part = &part};
        const oc_candidates *rows = &result.candidates;
        require_ok(oc_rank_candidates(part.findings, &part.sizes, 0.04f, &result.candidates));
        require_ok(oc_result_write("file", &result));
        oc_result_file read;
        require_ok(oc_result_read_findings("file", &read));
        assert_true(oc_same_stretch(&read.part, &part));
        assert_int_equal(read.part.findings.count, part.findings.count);
        for (uint32_t place = 0; place < part.findings.count; place++) {
            const oc_finding *found = &read.part.findings.items[place];
            assert_memory_equal(&found->peak, &part.findings.items[place].peak, sizeof(oc_peak));
            assert_memory_equal(&found->orbit, &part.findings.items[place].orbit, sizeof(oc_orbit));
        }
        assert_int_equal(read.candidates.count, rows->count);
        for (uint32_t row = 0; row < rows->count; row++) {
            const oc_candidate *found = &read.candidates.rows[row], *expected = &rows->rows[row];
            assert_true(oc_same_frequency(found->frequency_hz, expected->frequency_hz) &&
                        oc_same_orbit(found->orbit, expected->orbit));
            require_near(found->significance / expected->significance, 1, oc_printing_tolerance);
        }
        free(read.part.findings.items);
        free(part.findings.items);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(workunits),
        SCRATCH_TEST(presto_series),
        SCRATCH_TEST(banks_and_zap_lists),
        SCRATCH_TEST(witnesses),
        SCRATCH_TEST(results_and_their_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
