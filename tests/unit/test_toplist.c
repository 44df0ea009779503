/* The toplist against a brute-force model, and the ranking of its entries into rows. */
#include "demod/candidates/candidates.h"
#include "demod/candidates/ties.h"
#include "demod/methods/brp4/brp4.h"
#include "tests/support/check.h"

enum { PEAK_COUNT = 3000, BIN_COUNT = 400, CROWDED_BINS = 8, TEMPLATE_COUNT = 8, LEVEL = 2 };

/* Few distinct values, so that every kind of tie is common. */
static void make_peaks(oc_peak *peaks, uint32_t bin_count) {
    for (uint32_t index = 0; index < PEAK_COUNT; index++)
        peaks[index] =
            (oc_peak){(float)(1 + random_below(40)) + 0x1p-11f * (float)random_below(4),
                      random_below(TEMPLATE_COUNT), random_below(bin_count), random_below(2)};
}

static int best_first(const void *first, const void *second) {
    const oc_peak *a = first, *b = second;
    if (a->sum != b->sum)
        return a->sum > b->sum ? -1 : 1;
    if (a->template_id != b->template_id)
        return a->template_id < b->template_id ? -1 : 1;
    return a->bin != b->bin ? (int)a->bin - (int)b->bin : (int)a->highest_bin - (int)b->highest_bin;
}

static const oc_template orbits[TEMPLATE_COUNT] = {{.orbit = {100, 0, 0}}, {.orbit = {200, 1, 2}}};

static oc_toplist empty_list(void) {
    oc_toplist list = {0};
    require_ok(oc_toplist_reset(&list, OC_SHORT_TOPLIST_LENGTH));
    return list;
}

/* Releases the list. */
static oc_template_peaks template_peaks_of(oc_toplist *list) {
    oc_template_peaks template_peaks;
    require_ok(oc_list_template_peaks(list, orbits, &template_peaks));
    oc_toplist_free(list);
    return template_peaks;
}

/* `peaks` are sorted. */
static void require_rivals(oc_template_peaks template_peaks, const oc_peak *peaks, uint32_t count) {
    const float end_sum = template_peaks.count == OC_SHORT_TOPLIST_LENGTH
                              ? template_peaks.items[template_peaks.count - 1].peak.sum
                              : 0;
    float sums[BIN_COUNT][1 + OC_MOST_RIVALS];
    uint32_t taken[BIN_COUNT] = {0}, rival_count = 0;
    for (const oc_peak *peak = peaks; peak < peaks + count && peak->sum > end_sum; peak++) {
        const uint32_t rank = taken[peak->bin];
        const float *earlier = sums[peak->bin];
        if ((peak > peaks && best_first(peak, peak - 1) == 0) || rank > OC_MOST_RIVALS ||
            (rank > 0 && peak->sum <= (1 - 1e-4f) * earlier[0]) ||
            (rank > 1 && peak->sum == earlier[rank - 2]))
            continue;
        sums[peak->bin][taken[peak->bin]++] = peak->sum;
        if (rank == 0)
            continue;
        assert_true(rival_count < template_peaks.rival_count);
        assert_memory_equal(&template_peaks.items[template_peaks.count + rival_count++].peak, peak,
                            sizeof *peak);
    }
    assert_int_equal(template_peaks.rival_count, rival_count);
}

/* Releases the template peaks. */
static void require_best_found(oc_template_peaks template_peaks, oc_peak *peaks, uint32_t count) {
    qsort(peaks, count, sizeof *peaks, best_first);
    uint32_t kept = 0;
    bool is_taken[BIN_COUNT] = {false};
    for (uint32_t index = 0; index < count && kept < OC_SHORT_TOPLIST_LENGTH; index++) {
        if (!is_taken[peaks[index].bin]) {
            assert_true(kept < template_peaks.count && template_peaks.items[kept].level == LEVEL);
            assert_memory_equal(&template_peaks.items[kept++].peak, &peaks[index], sizeof *peaks);
        }
        is_taken[peaks[index].bin] = true;
    }
    assert_int_equal(template_peaks.count, kept);
    require_rivals(template_peaks, peaks, count);
    free(template_peaks.items);
}

static void require_best_of(oc_toplist *list, oc_peak *peaks, uint32_t count) {
    require_best_found(template_peaks_of(list), peaks, count);
}

TEST(keeps_the_best_sum_of_the_best_bins) {
    oc_peak peaks[PEAK_COUNT];
    for (uint32_t count = 1; count < PEAK_COUNT; count += 1 + count / 8) {
        make_peaks(peaks, count % 2 ? BIN_COUNT : CROWDED_BINS);
        oc_toplist list = empty_list();
        for (uint32_t index = 0; index < count; index++)
            oc_toplist_add(&list, LEVEL, peaks[index]);
        require_best_of(&list, peaks, count);
    }
}

TEST(splitting_and_merging_change_nothing) {
    enum { PART_COUNT = 5 };
    oc_peak peaks[PEAK_COUNT];
    for (int round = 0; round < 50; round++) {
        make_peaks(peaks, round % 2 ? BIN_COUNT : CROWDED_BINS);
        oc_toplist parts[PART_COUNT], whole = empty_list();
        for (int part = 0; part < PART_COUNT; part++)
            parts[part] = empty_list();
        for (uint32_t index = 0; index < PEAK_COUNT; index++)
            oc_toplist_add(&parts[peaks[index].template_id % PART_COUNT], LEVEL, peaks[index]);
        for (int part = 0; part <= PART_COUNT; part++) /* the first is merged twice */
            oc_toplist_merge(&whole, &parts[(round + part) % PART_COUNT]);
        require_best_of(&whole, peaks, PEAK_COUNT);
        oc_template_peaks joined = {0};
        for (int part = 0; part < PART_COUNT; part++) {
            const oc_template_peaks found = template_peaks_of(&parts[part]);
            require_ok(oc_join_template_peaks(&joined, found, OC_SHORT_TOPLIST_LENGTH));
            free(found.items);
        }
        require_best_found(joined, peaks, PEAK_COUNT);
    }
}

TEST(raised_thresholds_lose_nothing) {
    oc_peak peaks[PEAK_COUNT];
    make_peaks(peaks, BIN_COUNT);
    oc_toplist list = empty_list();
    oc_thresholds thresholds = {{0}};
    for (uint32_t id = 0; id < TEMPLATE_COUNT; id++) {
        thresholds = oc_toplist_raise(&list, thresholds);
        for (uint32_t index = 0; index < PEAK_COUNT; index++)
            if (peaks[index].template_id == id && peaks[index].sum > thresholds.sum[LEVEL])
                oc_toplist_add(&list, LEVEL, peaks[index]);
    }
    assert_true(thresholds.sum[LEVEL] > 30 && thresholds.sum[0] == 0);
    require_best_of(&list, peaks, PEAK_COUNT);
}

static oc_candidates ranked(oc_toplist *list) {
    const oc_template_peaks template_peaks = template_peaks_of(list);
    oc_candidates rows;
    require_ok(oc_rank_candidates(
        template_peaks, &(oc_sizes){.method = &oc_brp4_method, .padded_s = 4}, 1, 1, &rows));
    free(template_peaks.items);
    return rows;
}

TEST(rows_go_by_significance_then_power_then_bin) {
    oc_toplist list = empty_list();
    oc_toplist_add(&list, 0, (oc_peak){30, 0, 10});
    oc_toplist_add(&list, 0, (oc_peak){30, 0, 11});
    oc_toplist_add(&list, 4, (oc_peak){40, 0, 10}); /* less significant than its bin's other sum */
    oc_toplist_add(&list, 0, (oc_peak){2000, 0, 20}); /* these two underflow alike */
    oc_toplist_add(&list, 2, (oc_peak){5000, 1, 21});
    const oc_candidates found = ranked(&list);
    const double frequencies_hz[] = {5.25, 5, 2.75, 2.5};
    assert_int_equal(found.count, OC_COUNT_OF(frequencies_hz));
    for (uint32_t row = 0; row < found.count; row++)
        assert_true(found.rows[row].frequency_hz == frequencies_hz[row]);
    const oc_candidate best = found.rows[0];
    assert_true(best.power == 2500 && best.significance == 320 && best.harmonics == 4);
    assert_true(best.motion.orbit.period_s == 200);
    assert_int_equal(found.rows[3].harmonics, 1);
}

TEST(there_are_at_most_a_hundred_rows) {
    oc_toplist list = empty_list();
    for (uint32_t bin = 0; bin < 500; bin++)
        oc_toplist_add(&list, bin % OC_SHORT_LEVELS, (oc_peak){50, 0, bin});
    const oc_candidates found = ranked(&list);
    assert_int_equal(found.count, 100);
    assert_int_equal(found.rows[99].harmonics, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_the_best_sum_of_the_best_bins),
        cmocka_unit_test(splitting_and_merging_change_nothing),
        cmocka_unit_test(raised_thresholds_lose_nothing),
        cmocka_unit_test(rows_go_by_significance_then_power_then_bin),
        cmocka_unit_test(there_are_at_most_a_hundred_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
