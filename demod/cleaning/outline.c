#include "demod/cleaning/outline.h"

#include "demod/cleaning/baseline.h"
#include "demod/cleaning/faults.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>

enum { KNOT_SAMPLES = 1 << OC_BASELINE_KNOT_LOG };

oc_outline_limits oc_outline_limits_for(const oc_noise *noise) {
    return (oc_outline_limits){oc_far_difference(noise), nextafterf((float)noise->spike_reach, 0)};
}

bool oc_can_outline(const oc_noise *noise) {
    return !noise->is_counts && noise->sigma > 1e-3 && noise->sigma < 1e6 &&
           fabs(noise->level) < 1e3 * noise->sigma;
}

/* A spike lies beyond the reach of its block's median, and so of half of the block's samples. */
static bool may_have_short_faults(const oc_outline *outline, const oc_noise *noise) {
    const double least_run =
        fmin(oc_least_run_samples(outline->sample_count, noise), OC_LEAST_PADDING_SAMPLES);
    for (uint32_t block = 0; block < outline->block_count; block++)
        if (outline->longest_runs[block] >= least_run ||
            2 * outline->beyond_counts[block] >= OC_MOST_BLOCK_SAMPLES)
            return true;
    return oc_may_be_noisy(outline->far_counts, outline->block_count);
}

/* Returns their count. */
static inline uint32_t list_means(const oc_outline *outline, uint32_t block_samples, float *means) {
    const uint32_t count = outline->sample_count / block_samples,
                   part_count = block_samples / OC_OUTLINE_SUM_SAMPLES;
    for (size_t block = 0; block < count; block++) {
        float sum = 0;
        for (size_t part = 0; part < part_count; part++)
            sum += outline->sums[block * part_count + part];
        means[block] = sum / (float)block_samples;
    }
    return count;
}

static bool may_have_faults(const oc_outline *outline, const oc_noise *noise, float *scratch) {
    return may_have_short_faults(outline, noise) ||
           oc_may_have_bursts(scratch, list_means(outline, OC_BURST_BLOCK_SAMPLES, scratch),
                              noise) ||
           oc_may_have_steps(scratch, list_means(outline, OC_STEP_BLOCK_SAMPLES, scratch), noise);
}

/* In very red noise the ends must be levelled by fewer samples than a mean has. */
static void level_means(oc_real_samples *means, double sigma, oc_outline_verdict *verdict) {
    const oc_events no_steps = {0};
    verdict->summary.drift_sigmas =
        oc_remove_drifts(means, &no_steps, sigma / sqrt(KNOT_SAMPLES)) / sigma;
    const oc_level_window window = oc_best_level_window(means);
    oc_level_ends(means, &no_steps, window);
    verdict->is_sound = window.samples > 1;
}

oc_status oc_clean_outline(const oc_outline *outline, const oc_noise *noise, float *baseline,
                           oc_outline_verdict *verdict) {
    *verdict = (oc_outline_verdict){0};
    if (may_have_faults(outline, noise, baseline))
        return OC_OK;
    double squares = 0;
    for (uint32_t block = 0; block < outline->block_count; block++)
        squares += outline->squares[block];
    verdict->summary.left_energy_share =
        oc_sharp_energy_share(noise, squares, outline->block_count * (OC_MOST_BLOCK_SAMPLES - 1));

    const uint32_t count = list_means(outline, KNOT_SAMPLES, baseline);
    float *levelled;
    OC_NEW(levelled, count);
    oc_real_samples means;
    const oc_status status =
        oc_gather_real_samples(baseline, &(oc_stretch){0, count}, 1, count, levelled, &means);
    means.mean_log = OC_BASELINE_KNOT_LOG;
    if (status == OC_OK)
        level_means(&means, noise->sigma, verdict);
    for (uint32_t knot = 0; knot < count; knot++)
        baseline[knot] -= levelled[knot];
    oc_real_samples_free(&means);
    free(levelled);
    return status;
}
