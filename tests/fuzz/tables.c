/* Banks and zap lists, each in all of its formats. */
#include "demod/inputs/bank.h"
#include "demod/inputs/workunit.h"
#include "demod/whitening.h"
#include "tests/fuzz/orbits.h"
#include "tests/fuzz/targets.h"

#include <stdlib.h>

enum { SAMPLE_COUNT = 300, MOST_USED_ROWS = 4, VARIANTS = 6 };

/* Both methods, at a usual sample time and at the two limits. */
static oc_sizes sizes_of(unsigned variant) {
    const double sample_us[] = {64, oc_least_sample_us, oc_most_sample_us};
    oc_settings settings = variant % 2 ? oc_default_precise_settings : oc_default_settings;
    settings.box_bins = 8;
    oc_sizes sizes;
    const oc_status status =
        oc_compute_sizes(&settings, SAMPLE_COUNT, sample_us[variant / 2], &sizes);
    assert(status == OC_OK);
    return sizes;
}

static void use_bank(const oc_bank *bank, const oc_sizes *sizes) {
    assert(bank->count >= 1 && bank->count <= OC_MAX_TEMPLATES);
    for (uint32_t id = 0; id < oc_min_u32(bank->count, MOST_USED_ROWS); id++)
        map_orbit(sizes, bank->orbits[id]);
}

void fuzz_bank(const uint8_t *data, size_t size) {
    put_file("a.bank", data, size);
    for (oc_bank_format format = 0; format <= OC_BANK_PEASOUP; format++) {
        oc_bank bank = {0};
        if (is_accepted(oc_bank_read_as("a.bank", format, &bank), "a.bank"))
            for (unsigned variant = 0; variant < VARIANTS; variant++) {
                const oc_sizes sizes = sizes_of(variant);
                use_bank(&bank, &sizes);
            }
        free(bank.orbits);
    }
}

static void use_zaplist(const oc_zaplist *zaplist, const oc_sizes *sizes) {
    assert(zaplist->count <= OC_MAX_ZAP_BANDS);
    const oc_observation observation = {.sample_count = sizes->sample_count,
                                        .sample_us = sizes->sample_us,
                                        .is_barycentred = sizes->method == OC_METHOD_PRECISE};
    oc_zaplist last = *zaplist, fitted;
    const uint32_t skipped = last.count - oc_min_u32(last.count, MOST_USED_ROWS);
    last.count -= skipped;
    last.bands += skipped;
    if (last.is_barycentric)
        last.is_barycentric += skipped;
    const oc_status status = oc_zaplist_fit(&last, &observation, &fitted);
    assert(status == OC_OK);
    for (const oc_zap_band *band = fitted.bands; band < fitted.bands + fitted.count; band++) {
        assert(band->low_hz <= band->high_hz); /* a NaN would zap everything */
        const oc_bin_range bins = oc_zapped_bins(sizes, *band);
        assert(bins.first < sizes->bin_count && bins.count <= sizes->bin_count - bins.first);
    }
    oc_zaplist_free(&fitted);
}

void fuzz_zaplist(const uint8_t *data, size_t size) {
    put_file("a.zap", data, size);
    for (oc_zap_format format = 0; format <= OC_ZAP_PEASOUP; format++) {
        oc_zaplist zaplist;
        if (is_accepted(oc_zaplist_read_as("a.zap", format, &zaplist), "a.zap"))
            for (unsigned variant = 0; variant < VARIANTS; variant++) {
                const oc_sizes sizes = sizes_of(variant);
                use_zaplist(&zaplist, &sizes);
            }
        oc_zaplist_free(&zaplist);
    }
}
