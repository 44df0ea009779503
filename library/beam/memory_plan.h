/* How the search of a beam shares out the memory that it is allowed. */
#ifndef OC_MEMORY_PLAN_H
#define OC_MEMORY_PLAN_H

#include "demod/sizes.h"
#include "formats/filterbank/filterbank.h"

typedef struct {
    double limit_gb;       /* 0 for the default */
    const oc_sizes *sizes; /* of the longest trial */
    uint32_t thread_count, most_searchers;
    const oc_filterbank *filterbank; /* NULL if the trials come from files */
    double most_dm;
    size_t most_window_bytes, most_batch_bytes; /* that the dedisperser takes */
    bool is_staged;
} oc_memory_needs;

typedef struct {
    /* Each searcher takes one trial at a time, with an engine of its own. */
    uint32_t searcher_count, threads_per_searcher;
    /* The rest are only for a filterbank. */
    uint32_t reader_count; /* the threads that read and level it */
    size_t window_bytes;
    size_t batch_bytes; /* for the trials that are dedispersed together; one fits at least */
    /* There is room for a second batch, which is dedispersed while the first is searched. */
    bool has_two_batches;
} oc_memory_plan;

/* Fails, and says how much it would take, if the limit is too low for one trial at a time. */
oc_status oc_plan_memory(const oc_memory_needs *needs, oc_memory_plan *plan);

#endif
