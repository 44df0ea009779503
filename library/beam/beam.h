/* A beam made ready for its search: its DM trials, and where each one's samples come from. That is
 * a filterbank, which is masked and dedispersed, or else a file for each trial. */
#ifndef OC_BEAM_H
#define OC_BEAM_H

#include "beam/dedispersion/stream.h"
#include "formats/results/trial_rows.h"
#include "library/beam/memory_plan.h"
#include "library/search_plan.h"

typedef struct {
    oc_dm_trial dm;
    const char *path; /* NULL if it comes from the filterbank */
    uint32_t sample_count;
    double span_s; /* without any final padding */
    bool is_searched;
    bool is_skipped; /* its file could not be searched, and its warning says why */
    oc_trial_rows found;
} oc_beam_trial;

enum { OC_LISTED_BAD_FILES = 10 };

/* It points into itself, and so must stay in its place. */
typedef struct {
    oc_request request; /* whose bank and zap list have been read, if it names any */
    oc_poller poller;
    const char *name;      /* of the earliest file, or of the trial with the lowest DM */
    oc_observation header; /* of that; it owns no memory */
    oc_beam_trial *trials; /* in the order of their DMs */
    uint32_t trial_count;
    int dm_decimals;
    /* Of all but a trial's own samples that decides its rows. The back end, the memory and the
     * range of DMs play no part. */
    uint64_t search_hash;
    /* Of the files that were left out from the start, with the reasons for the first few. */
    uint32_t bad_file_count;
    char bad_file_messages[OC_LISTED_BAD_FILES][1024];

    oc_search_plan first_plan; /* of the first trial, which shows the settings and the bank */
    oc_bank_maker bank_maker;
    oc_bank bank;
    oc_zaplist zaplist;

    const oc_backend *backend;
    uint32_t devices[OC_MAX_DEVICES], device_count; /* their numbers within the back end */
    oc_memory_plan memory;

    bool has_filterbank;
    oc_filterbank filterbank;
    oc_mask mask;
    oc_stream stream;
    /* Room for the trials that are dedispersed together. The second is NULL if memory is short. */
    float *batches[2];
    bool prepares_on_gpus; /* which then clean and whiten the trials */
    bool keeps_on_gpu;     /* then the search has its batches there instead */

    oc_stage_clock clock;       /* of the calling thread */
    oc_stage_times trial_times; /* summed over the searchers */
} oc_beam;

/* Checks every input and setting, and then masks the filterbank. The paths and the request's texts
 * must outlive the beam. Close it in any case. */
oc_status oc_beam_open(const oc_request *request, oc_text_list paths, oc_poller poller,
                       oc_beam **opened);
void oc_beam_close(oc_beam *beam);

/* A trial's file, or its DM in words. */
oc_path oc_trial_name(const oc_beam *beam, const oc_beam_trial *trial);

/* How many trials of this length are dedispersed together; at least 1. */
uint32_t oc_batch_capacity(const oc_beam *beam, uint32_t sample_count);

/* Dedisperses as many of the filterbank's trials as fit into a batch and have one downsampling,
 * from the first of `indices`. The samples of each follow those of the one before. */
oc_status oc_dedisperse_batch(oc_beam *beam, const uint32_t *indices, uint32_t count,
                              oc_sample_room batch, uint32_t *taken_count);

/* Reads a trial from its file. A failure leaves nothing to free. */
oc_status oc_read_trial(const oc_beam *beam, const oc_beam_trial *trial, oc_observation *series);

#endif
