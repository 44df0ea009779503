/* Times a generated beam from its file to its page, or only to its DM trials, stage by stage. */
#ifndef OC_BENCH_BEAM_H
#define OC_BENCH_BEAM_H

#include "library/request.h"

typedef struct {
    uint32_t trial_count, sample_count, channel_count;
    uint32_t template_count; /* of accelerations, unless the request has a bank */
    bool skips_search, prints_json;
} oc_beam_bench;

oc_status oc_bench_beam(oc_beam_bench bench, const oc_request *request);

#endif
