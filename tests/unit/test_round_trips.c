/* Seeded random content comes back from each format; test_checkpoint.c has the checkpoint's. */
#include "demod/candidates/ties.h"
#include "demod/integers.h"
#include "demod/method.h"
#include "demod/methods/brp4/brp4.h"
#include "demod/methods/precise/precise.h"
#include "formats/lists/bank_file.h"
#include "formats/lists/zap_file.h"
#include "formats/results/result.h"
#include "formats/results/result_reader.h"
#include "formats/results/template_columns.h"
#include "formats/results/witness_file.h"
#include "formats/series/presto.h"
#include "formats/series/series_file.h"
#include "formats/series/workunit.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

enum { ROUNDS = 20, MOST = 100 };

static double any_size(double least, double most) {
    return exp(random_between(log(least), log(most)));
}

static void require_near(double found, double expected, double tolerance) {
    require(fabs(found - expected) <= tolerance, "%.17g came back as %.17g", expected, found);
}

/* `columns` says which kinds a file may hold. */
static oc_template any_template(unsigned columns) {
    if (columns == OC_TEMPLATE_COLUMNS && random_below(2))
        return oc_acceleration_template(
            (oc_acceleration){random_between(-1, 1) * any_size(1e-3, 1e4),
                              random_between(-1, 1) * any_size(1e-6, 10), any_size(1, 10)});
    const bool is_eccentric = columns > OC_CIRCLE_COLUMNS && random_below(2);
    const double period_s = any_size(1, 1e7);
    return oc_orbit_template(
        (oc_orbit){period_s, period_s * any_size(1e-9, 0.01), random_between(-7, 7),
                   is_eccentric * random_between(0.01, 0.9), is_eccentric * any_size(0.1, 7)});
}

static const unsigned column_counts[] = {OC_CIRCLE_COLUMNS, OC_ORBIT_COLUMNS, OC_TEMPLATE_COLUMNS};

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
        oc_template templates[MOST];
        oc_zap_band bands[MOST];
        for (int row = 0; row < MOST; row++) {
            templates[row] = any_template(column_counts[round % 3]);
            bands[row].low_hz = any_size(1e-3, 1e6);
            bands[row].high_hz = bands[row].low_hz + any_size(1e-6, 100);
        }
        oc_bank bank;
        oc_zaplist zaplist;
        require_ok(oc_bank_write("bank", &(oc_bank){templates, count}));
        require_ok(oc_zaplist_write("zap", &(oc_zaplist){bands, count}));
        require_ok(oc_bank_read("bank", OC_BANK_BRP4, &bank));
        require_ok(oc_zaplist_read("zap", OC_ZAP_BRP4, &zaplist));
        assert_true(bank.count == count && zaplist.count == count);
        for (uint32_t row = 0; row < count; row++) {
            assert_true(oc_same_template(&bank.templates[row], &templates[row]));
            require_near(zaplist.bands[row].low_hz / bands[row].low_hz, 1, 1e-9);
            require_near(zaplist.bands[row].high_hz / bands[row].high_hz, 1, 1e-9);
        }
        free(bank.templates);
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

static void draw_part(oc_settings settings, unsigned columns, oc_part *part) {
    *part = (oc_part){.template_count = MOST,
                      .bank_count = 2 * MOST,
                      .settings = settings,
                      .template_columns = oc_max_u32(columns, OC_ORBIT_COLUMNS)};
    require_ok(oc_compute_sizes(&settings, 1 << 18, any_size(20, 200), &part->sizes));
    oc_template templates[MOST];
    for (int id = 0; id < MOST; id++)
        templates[id] = any_template(columns);
    oc_toplist toplist = {0};
    require_ok(oc_toplist_reset(&toplist, settings.method->toplist_length));
    for (uint32_t left = random_below(1000); left > 0; left--) {
        const uint32_t level = random_below(OC_LEVELS);
        const uint32_t bin = random_below(part->sizes.band.fundamental_end << level);
        if (oc_sum_counts(part->sizes.band, bin, level))
            oc_toplist_add(&toplist, level,
                           oc_make_peak((float)any_size(50, 1e5), random_below(MOST), level, bin));
    }
    require_ok(oc_list_template_peaks(&toplist, templates, &part->template_peaks));
    oc_toplist_free(&toplist);
}

TEST(results_and_their_parts) {
    const oc_engine engine = {&(oc_backend){"none"}};
    for (unsigned round = 0; round < ROUNDS; round++) {
        oc_part part;
        const unsigned columns = column_counts[round % 3];
        const oc_method *method = round % 3 == 0 ? &oc_brp4_method
                                  : round % 2    ? &oc_precise_method
                                                 : &oc_precise_2_method;
        oc_settings settings = method->defaults;
        settings.min_frequency_hz = method->cleans ? (float)any_size(0.01, 1) : 0;
        draw_part(settings, columns, &part);
        oc_result result = {.engine = &engine,
                            .format = oc_result_format_for(method, columns),
                            .settings = part.settings,
                            .sizes = part.sizes,
                            .input_path = "",
                            .bank_path = "",
                            .part = &part};
        const oc_candidates *rows = &result.candidates;
        require_ok(
            oc_rank_candidates(part.template_peaks, &part.sizes, 0.04f, 1, &result.candidates));
        require_ok(oc_result_write("file", &result));
        oc_result_file read;
        require_ok(oc_result_read_with_peaks("file", &read));
        assert_true(oc_same_stretch(&read.part, &part));
        assert_int_equal(read.part.template_peaks.count, part.template_peaks.count);
        for (uint32_t index = 0; index < part.template_peaks.count; index++) {
            const oc_template_peak *found = &read.part.template_peaks.items[index];
            assert_memory_equal(&found->peak, &part.template_peaks.items[index].peak,
                                sizeof(oc_peak));
            const oc_template_columns values = oc_columns_of(&found->motion),
                                      written =
                                          oc_columns_of(&part.template_peaks.items[index].motion);
            assert_memory_equal(&values, &written, sizeof values);
        }
        assert_int_equal(read.candidates.count, rows->count);
        for (uint32_t row = 0; row < rows->count; row++) {
            const oc_candidate *found = &read.candidates.rows[row], *expected = &rows->rows[row];
            assert_true(oc_same_frequency(found->frequency_hz, expected->frequency_hz) &&
                        oc_same_template(&found->motion, &expected->motion));
            require_near(found->significance / expected->significance, 1, oc_printing_tolerance);
        }
        free(read.part.template_peaks.items);
        free(part.template_peaks.items);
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
