#include "demod/cleaning/filtered_bands.h"

#include "demod/cleaning/noise.h"
#include "demod/integers.h"
#include "wrappers/os/memory.h"

enum { BLOCK_BINS = OC_FILTERED_BLOCK_BINS };

/* Noise averages less than the first share in a block of bins once in 1e21 times. The second tells
 * a stop band that covers most of the spectrum from the noise. */
static const double filtered_share = 1e-3, least_share_of_high = 1e-4;

/* No red noise is so steep that it falls to this share within a twentieth of the spectrum. */
static const double steepest_share = 1e-6;

static float power_of(oc_complex value) {
    return value.re * value.re + value.im * value.im;
}

static uint32_t spread_probes(uint32_t first_bin, uint32_t bin_count, uint32_t *firsts) {
    const uint32_t width = oc_min_u32(OC_LEVEL_PROBE_BINS, bin_count);
    const uint32_t block_count = bin_count / width,
                   count = oc_min_u32(block_count, OC_MOST_LEVEL_PROBES);
    for (uint64_t probe = 0; probe < count; probe++)
        firsts[probe] = first_bin + (uint32_t)(probe * block_count / count) * width;
    return count;
}

uint32_t oc_list_level_probes(uint32_t bin_count, uint32_t firsts[OC_MOST_LEVEL_PROBES]) {
    return spread_probes(1, bin_count - 1, firsts);
}

void oc_measure_levels(const oc_complex *bins, uint32_t bin_count, oc_filtered_bands *filtered) {
    uint32_t firsts[OC_MOST_LEVEL_PROBES];
    const uint32_t width = oc_min_u32(OC_LEVEL_PROBE_BINS, bin_count),
                   count = spread_probes(0, bin_count, firsts);
    float levels[OC_MOST_LEVEL_PROBES], powers[OC_LEVEL_PROBE_BINS];
    for (uint32_t probe = 0; probe < count; probe++) {
        const oc_complex *first = bins + firsts[probe];
        for (uint32_t bin = 0; bin < width; bin++)
            powers[bin] = power_of(first[bin]);
        levels[probe] = oc_quantile_of(powers, width, 0.5) / (float)M_LN2;
    }
    /* The lowest probe is left out, since red noise can make it higher than all the rest. */
    const uint32_t skipped = count > 1;
    filtered->high_level = oc_quantile_of(levels + skipped, count - skipped, 0.95);
    const double highest = oc_extremes_of(levels + skipped, count - skipped).most;
    if (filtered->high_level < steepest_share * highest)
        filtered->high_level = highest;
    uint32_t live_count = 0;
    for (uint32_t probe = skipped; probe < count; probe++)
        if (levels[probe] >= least_share_of_high * filtered->high_level)
            levels[live_count++] = levels[probe];
    filtered->least_level =
        live_count ? filtered_share * oc_quantile_of(levels, live_count, 0.5) : 0;
}

static bool is_filtered(const oc_complex *spectrum, uint32_t first, uint32_t end,
                        double least_level) {
    float sum = 0;
    for (uint32_t bin = first; bin < end; bin++)
        sum += power_of(spectrum[bin]);
    return sum < least_level * (end - first);
}

/* Returns their count, and fills in `bands` unless that is NULL. A band takes in the filtered bins
 * of the blocks on each side, so that its edges are exact. */
static uint32_t list_bands(const oc_complex *spectrum, const oc_sizes *sizes, double least_level,
                           oc_zap_band *bands) {
    uint32_t count = 0, done = 0;
    for (uint32_t first = 0; first + BLOCK_BINS <= sizes->bin_count && count < OC_MAX_ZAP_BANDS;
         first += BLOCK_BINS) {
        if (first < done || !is_filtered(spectrum, first, first + BLOCK_BINS, least_level))
            continue;
        uint32_t low = first, end = first + BLOCK_BINS;
        while (low > done && is_filtered(spectrum, low - 1, low, least_level))
            low--;
        /* A stop band whose level is near the limit must not fall into many pieces. */
        while (end + BLOCK_BINS <= sizes->bin_count &&
               is_filtered(spectrum, end, end + BLOCK_BINS, 10 * least_level))
            end += BLOCK_BINS;
        while (end < sizes->bin_count && is_filtered(spectrum, end, end + 1, least_level))
            end++;
        if (bands)
            bands[count] =
                (oc_zap_band){oc_bin_frequency_hz(sizes, low), oc_bin_frequency_hz(sizes, end - 1)};
        count++;
        done = end;
    }
    return count;
}

oc_status oc_find_filtered_bands(const oc_complex *spectrum, const oc_sizes *sizes,
                                 oc_filtered_bands *filtered) {
    *filtered = (oc_filtered_bands){0};
    oc_measure_levels(spectrum + 1, sizes->bin_count - 1, filtered);
    const uint32_t count = list_bands(spectrum, sizes, filtered->least_level, NULL);
    if (count == 0)
        return OC_OK;
    OC_NEW(filtered->bands.bands, count);
    filtered->bands.count =
        list_bands(spectrum, sizes, filtered->least_level, filtered->bands.bands);
    return OC_OK;
}
