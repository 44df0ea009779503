/* The filterbank that the benchmark of a beam searches: noise and one pulsar, in 8 bits. It has
 * gigabytes, so its noise comes from a table, on all cores. */
#ifndef OC_BEAM_FILE_H
#define OC_BEAM_FILE_H

#include "wrappers/status.h"

#include <stdint.h>

static const double oc_bench_pulsar_hz = 173.61;

typedef struct {
    uint32_t sample_count, channel_count;
    double pulsar_dm;
    unsigned thread_count;
} oc_beam_file;

oc_status oc_write_beam_file(oc_beam_file request, const char *path);

#endif
