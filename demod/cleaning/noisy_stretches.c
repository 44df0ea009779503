#include "demod/cleaning/faults.h"
#include "demod/cleaning/pulse_trains.h"
#include "demod/integers.h"

#include <math.h>

enum { BLOCK_SAMPLES = OC_MOST_BLOCK_SAMPLES, LEAST_BLOCKS = 3 };

/* Neighbours in Gaussian noise are three times their median distance apart in one case of 23. That
 * rises to a quarter at three times the variance, which is where masking begins to pay. */
static const double far_jitters = 3, far_tail_jitters = 1.1, least_far_share = 0.25;

static bool is_noisy(const float *block, float far) {
    uint32_t far_count = 0;
    for (uint32_t n = 1; n < BLOCK_SAMPLES; n++)
        far_count += fabsf(block[n] - block[n - 1]) > far;
    return far_count > least_far_share * BLOCK_SAMPLES;
}

/* Once a baseline is taken from coarse samples, their quantum no longer shows, and most neighbours
 * are far closer than the noise makes the rest. So a far difference must also exceed nearly all the
 * usual ones. For Gaussian noise that asks less: 1.8 standard deviations of a difference, not 2. */
float oc_far_difference(const oc_noise *noise) {
    return (float)fmax(far_jitters * noise->jitter + 2 * noise->quantum,
                       far_tail_jitters * noise->tail_jitter);
}

bool oc_may_be_noisy(const float *far_counts, uint32_t block_count) {
    uint32_t run = 0;
    for (uint32_t block = 0; block < block_count && run < LEAST_BLOCKS; block++)
        run = far_counts[block] > least_far_share * BLOCK_SAMPLES ? run + 1 : 0;
    return run == LEAST_BLOCKS;
}

static oc_status list_stretches(const oc_real_samples *real, const oc_noise *noise,
                                oc_events *stretches) {
    const float far = oc_far_difference(noise);
    for (uint32_t first = 0, end = 0; end + BLOCK_SAMPLES <= real->count;
         first = end += BLOCK_SAMPLES) {
        while (end + BLOCK_SAMPLES <= real->count && is_noisy(real->values + end, far))
            end += BLOCK_SAMPLES;
        if (end - first < LEAST_BLOCKS * BLOCK_SAMPLES)
            continue;
        /* The blocks on each side are partly noisy. */
        const oc_event stretch = {first - oc_min_u32(first, BLOCK_SAMPLES),
                                  oc_min_u32(end + BLOCK_SAMPLES, real->count),
                                  (float)(oc_mean_between(real, first, end) - noise->level)};
        OC_TRY(oc_add_event(stretches, stretch));
    }
    oc_join_events(stretches);
    return OC_OK;
}

/* A very bright pulsar adds noise of its own during each pulse, but it raises the level too. */
oc_status oc_find_noisy_stretches(const oc_real_samples *real, const oc_noise *noise,
                                  oc_events *stretches) {
    if (noise->is_counts)
        return OC_OK;
    OC_TRY(list_stretches(real, noise, stretches));
    uint32_t raised_count = 0;
    for (uint32_t index = 0; index < stretches->count; index++)
        raised_count += stretches->items[index].height > noise->sigma;
    oc_timing timing = OC_AT_RANDOM;
    if (4 * raised_count > 3 * stretches->count)
        OC_TRY(oc_timing_of((oc_timing_test){real}, stretches, &timing));
    stretches->count = timing == OC_AT_RANDOM ? stretches->count : 0;
    return OC_OK;
}
