/* The screen's bound, and each instruction set's screen against plain sums of bytes. */
#include "demod/integers.h"
#include "kernels/cpu/kernels.h"
#include "kernels/device/screen.h"
#include "tests/support/check.h"

enum { BIN_COUNT = 1 << 14 };

/* The worst case for flooring is a power just short of the next byte. */
static float awkward_power(float scale) {
    const double units = pow(2, random_between(-2, 9));
    return random_below(2) ? (float)(units / scale) : nextafterf((float)(ceil(units) / scale), 0);
}

static uint32_t byte_sum(const uint8_t bytes[OC_SHORT_HARMONICS], uint32_t level) {
    uint32_t sum = 0;
    for (uint32_t harmonic = 1; harmonic <= 1U << level; harmonic++)
        sum += bytes[(harmonic << (4 - level)) - 1];
    return oc_min_u32(sum, OC_SCREEN_TOP);
}

TEST(a_sum_just_above_its_threshold_survives_at_any_scale) {
    for (int round = 0; round < 200000; round++) {
        const float scale = (float)pow(10, random_between(-12, 12));
        const float dimming = round % 2 ? 1 : 1.0f / 16;
        float powers[OC_SHORT_HARMONICS];
        uint8_t bytes[OC_SHORT_HARMONICS];
        for (int index = 0; index < OC_SHORT_HARMONICS; index++) {
            powers[index] = awkward_power(scale) * dimming;
            bytes[index] = (uint8_t)oc_screen_byte(powers[index], scale);
        }
        for (uint32_t level = 0; level < OC_SHORT_LEVELS; level++) {
            const float threshold = nextafterf(oc_harmonic_sum(powers, level), 0);
            assert_true(byte_sum(bytes, level) >= oc_screen_cut(threshold, scale, level));
        }
    }
}

TEST(the_usual_scale_rules_out_sums_a_quarter_below_their_threshold) {
    const oc_thresholds thresholds = {{18.1f, 21.2f, 26.2f, 34.6f, 49.0f}};
    const float scale = oc_screen_scale(thresholds);
    for (uint32_t level = 0; level < OC_SHORT_LEVELS; level++)
        assert_true((float)oc_screen_cut(thresholds.sum[level], scale, level) >
                    0.75f * thresholds.sum[level] * scale);
}

TEST(every_instruction_set_makes_the_same_bytes) {
    enum { COUNT = 1003 };
    static _Alignas(64) float powers[COUNT];
    static _Alignas(64) uint8_t bytes[COUNT];
    for (int index = 0; index < COUNT; index++)
        powers[index] = index % 10 ? awkward_power(5) : (float)pow(10, random_between(-38, 37));
    for (unsigned rank = 0; oc_cpu_kernels_at(rank); rank++) {
        oc_cpu_kernels_at(rank)->quantise(powers, COUNT, 5, bytes);
        for (int index = 0; index < COUNT; index++)
            assert_int_equal(bytes[index], oc_screen_byte(powers[index], 5));
    }
}

static uint32_t plain_survivors(const uint8_t *bytes, uint32_t pool_log, uint32_t block,
                                const uint8_t *ceilings) {
    uint32_t survivors = 0;
    for (uint32_t lane = 0; lane < OC_SCREEN_BLOCK; lane++) {
        uint8_t harmonics[OC_SHORT_HARMONICS];
        for (uint32_t index = 0; index < OC_SHORT_HARMONICS; index++)
            harmonics[index] =
                bytes[oc_harmonic_bin((block + lane) << pool_log, index + 1) >> pool_log];
        for (uint32_t level = 0; level < OC_SHORT_LEVELS; level++)
            survivors |= (uint32_t)(byte_sum(harmonics, level) > ceilings[level]) << lane;
    }
    return survivors;
}

static void compare_screen(oc_screen_function *screen, uint32_t pool_log, const uint8_t *bytes) {
    static const uint8_t ceilings[OC_SHORT_LEVELS] = {45, 60, 85, 130, 230};
    uint32_t survivors = 0, surviving_blocks = 0;
    uint32_t next = screen(bytes, 0, BIN_COUNT, ceilings, &survivors);
    for (uint32_t block = 0; block < BIN_COUNT; block += OC_SCREEN_BLOCK) {
        assert_int_equal(block == next ? survivors : 0,
                         plain_survivors(bytes, pool_log, block, ceilings));
        if (block != next)
            continue;
        surviving_blocks++;
        next = screen(bytes, block + OC_SCREEN_BLOCK, BIN_COUNT, ceilings, &survivors);
    }
    assert_in_range(surviving_blocks, 50, BIN_COUNT / OC_SCREEN_BLOCK - 50);
}

TEST(every_instruction_set_keeps_the_same_survivors) {
    static _Alignas(64) uint8_t bytes[BIN_COUNT + 2 * OC_SCREEN_BLOCK];
    for (uint32_t bin = 0; bin < BIN_COUNT; bin++)
        bytes[bin] =
            bin % 997 == 500 ? OC_SCREEN_TOP : (uint8_t)(-8 * log(random_between(1e-9, 1)));
    for (unsigned rank = 0; oc_cpu_kernels_at(rank); rank++) {
        compare_screen(oc_cpu_kernels_at(rank)->screen, 0, bytes);
        compare_screen(oc_cpu_kernels_at(rank)->screen_pooled, 1, bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sum_just_above_its_threshold_survives_at_any_scale),
        cmocka_unit_test(the_usual_scale_rules_out_sums_a_quarter_below_their_threshold),
        cmocka_unit_test(every_instruction_set_makes_the_same_bytes),
        cmocka_unit_test(every_instruction_set_keeps_the_same_survivors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
