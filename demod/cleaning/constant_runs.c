#include "demod/cleaning/faults.h"
#include "demod/cleaning/pulse_trains.h"

#include <math.h>
#include <stdlib.h>

/* The commonest value repeats more often than the average one. In sparse counts, each photon ends
 * two repeats, and the rate may vary, so they get a wider margin. */
double oc_least_run_samples(uint32_t sample_count, const oc_noise *noise) {
    const double repeat_chance = noise->is_sparse
                                     ? sqrt(noise->repeat_share)
                                     : fmin(0.9, fmax(0.01, 1.5 * noise->repeat_share));
    return (log(sample_count) + (noise->is_sparse ? 25 : 10)) / -log(repeat_chance);
}

/* A bright pulsar may saturate with each pulse, and an X-ray pulsar may be dark between them. */
static oc_status list_runs(const oc_real_samples *real, const oc_noise *noise, oc_events *runs,
                           oc_events *doubtful) {
    const double least = oc_least_run_samples(real->count, noise);
    /* A run that is long enough holds one of the samples that are looked at. */
    const uint32_t stride = (uint32_t)fmax(1, fmin(least, real->count));
    for (uint32_t seen = 0; seen < real->count; seen += stride) {
        const float value = real->values[seen];
        uint32_t first = seen;
        while (first > 0 && real->values[first - 1] == value)
            first--;
        while (seen + 1 < real->count && real->values[seen + 1] == value)
            seen++;
        const oc_event run = {first, seen + 1, (float)(value - noise->level)};
        if (run.end - first >= least)
            OC_TRY(oc_add_event(noise->is_sparse || run.height > 0 ? doubtful : runs, run));
    }
    oc_timing timing;
    const oc_timing_test test = {real};
    OC_TRY(oc_timing_of(test, doubtful, &timing));
    if (timing != OC_AT_RANDOM)
        OC_TRY(oc_keep_strays(test, doubtful));
    for (uint32_t index = 0; index < doubtful->count; index++)
        OC_TRY(oc_add_event(runs, doubtful->items[index]));
    oc_sort_events(runs);
    return OC_OK;
}

oc_status oc_find_constant_runs(const oc_real_samples *real, const oc_noise *noise,
                                oc_events *runs) {
    oc_events doubtful = {0};
    const oc_status status = list_runs(real, noise, runs, &doubtful);
    free(doubtful.items);
    return status;
}
