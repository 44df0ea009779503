#include "library/beam/memory_plan.h"

#include "beam/dedispersion/stream.h"
#include "wrappers/os/memory.h"

#include <math.h>

static const double most_default_bytes = 16e9;

/* The program, its libraries and its lists. */
static const double fixed_bytes = 40e6;

/* A larger batch would gain nothing while the window holds the whole observation. */
enum { AMPLE_BATCH_TRIALS = OC_MOST_DEDISPERSED_TRIALS, BATCH_TRIALS_PER_SEARCHER = 2 };

/* Each thread of an engine has a spectrum. */
static double thread_bytes(const oc_sizes *sizes) {
    return 6.0 * sizes->fft_length;
}

/* That is the copies of the series while it is cleaned and whitened, and its spectrum at rest.
 * docs/design/staged.md has what a search in stages adds. */
static double searcher_bytes(const oc_memory_needs *needs) {
    const oc_sizes *sizes = needs->sizes;
    const double staged_bytes = needs->is_staged ? 64e6 + 32.0 * sizes->sample_count : 0;
    return staged_bytes + 8e6 + 24.0 * sizes->sample_count + 14.0 * sizes->fft_length +
           thread_bytes(sizes);
}

/* Takes up to `most_count` items from a share of the spare bytes, and returns their number. */
static uint32_t take(double *spare_bytes, double share, double item_bytes, uint32_t most_count) {
    const double count = fmin(most_count, floor(share * *spare_bytes / item_bytes));
    *spare_bytes -= count * item_bytes;
    return (uint32_t)count;
}

/* A window that holds everything saves reading the files again for each batch. If there is no room
 * for that, large batches at least make for few readings. */
static oc_status plan_dedispersion(const oc_memory_needs *needs, double spare_bytes,
                                   oc_memory_plan *plan) {
    const oc_filterbank *filterbank = needs->filterbank;
    const double least = (double)oc_least_window_bytes(filterbank, needs->most_dm);
    const double whole = (double)oc_whole_window_bytes(filterbank, needs->most_dm);
    const double most = (double)needs->most_window_bytes;
    const double series_bytes = 4.0 * filterbank->header.sample_count;
    if (least > most)
        return OC_FAIL(OC_ERROR_DEVICE_MEMORY,
                       "%s: dedispersing it takes %.2g GB of the GPU's memory in one piece; lower "
                       "--dm-max, or use --backend cpu",
                       filterbank->name, least / 1e9);
    const bool fits = whole <= most && whole - least <= 0.8 * spare_bytes;
    const double window = fits ? whole : fmin(fmin(most, whole), least + spare_bytes / 4);
    spare_bytes -= window - least;
    if (fits)
        spare_bytes = fmin(spare_bytes,
                           series_bytes * (2 * fmax(AMPLE_BATCH_TRIALS, BATCH_TRIALS_PER_SEARCHER *
                                                                            plan->searcher_count) -
                                           1));
    plan->window_bytes = (size_t)window;
    plan->batch_bytes = (size_t)(series_bytes + spare_bytes);
    plan->has_two_batches = fits && spare_bytes >= (2 * plan->searcher_count - 1) * series_bytes;
    if (plan->has_two_batches)
        plan->batch_bytes /= 2;
    if (plan->batch_bytes > needs->most_batch_bytes)
        plan->batch_bytes = needs->most_batch_bytes;
    return OC_OK;
}

oc_status oc_plan_memory(const oc_memory_needs *needs, oc_memory_plan *plan) {
    const oc_filterbank *filterbank = needs->filterbank;
    const double limit_bytes =
        needs->limit_gb > 0 ? needs->limit_gb * 1e9
                            : fmin(most_default_bytes, (double)oc_physical_memory_bytes() / 2);
    const double series_bytes = 4.0 * needs->sizes->sample_count;
    double least_bytes = fixed_bytes + searcher_bytes(needs) + series_bytes;
    if (filterbank)
        least_bytes += (double)(oc_mask_bytes(filterbank) + oc_block_bytes(filterbank) +
                                oc_least_window_bytes(filterbank, needs->most_dm));
    if (least_bytes > limit_bytes)
        return OC_FAIL(OC_ERROR_MEMORY,
                       "the search of this beam needs %.2f GB, but its limit is %.2f GB; raise "
                       "--memory-gb",
                       ceil(least_bytes / 1e7) / 100, limit_bytes / 1e9);
    double spare_bytes = limit_bytes - least_bytes;
    const double share = filterbank ? 0.5 : 1;
    *plan = (oc_memory_plan){0};
    plan->searcher_count = 1 + take(&spare_bytes, share, searcher_bytes(needs) + series_bytes,
                                    needs->most_searchers - 1);
    plan->threads_per_searcher =
        1 + take(&spare_bytes, share, plan->searcher_count * thread_bytes(needs->sizes),
                 needs->thread_count / plan->searcher_count - 1);
    if (!filterbank)
        return OC_OK;
    plan->reader_count =
        1 + take(&spare_bytes, 0.25, (double)oc_block_bytes(filterbank), needs->thread_count - 1);
    /* Each further searcher came with room for its trial in the batch. */
    return plan_dedispersion(needs, spare_bytes + (plan->searcher_count - 1) * series_bytes, plan);
}
