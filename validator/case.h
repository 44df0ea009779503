/* A result under audit, beside the search that the server asked for. */
#ifndef OC_CASE_H
#define OC_CASE_H

#include "demod/job/job.h"
#include "demod/outputs/result_reader.h"
#include "validator/part_peaks.h"

typedef struct {
    const oc_job *job;
    oc_task task;
    double threshold_significance;
    oc_thresholds noise;

    oc_result_file result;
    oc_part_peaks peaks; /* if the search is a part */
    /* Where each row claims to come from. A place counts from the search's first template. */
    uint32_t row_places[OC_MAX_CANDIDATES], row_bins[OC_MAX_CANDIDATES];

    const char *witness_path;    /* or NULL */
    const oc_witness *witnesses; /* NULL too, or one for each place */
} oc_case;

static inline uint32_t oc_case_template_id(const oc_case *audited, uint32_t place) {
    return audited->job->scope.first_template_id + place;
}

static inline oc_candidate oc_case_candidate(const oc_case *audited, uint32_t harmonics,
                                             uint32_t bin, float sum) {
    return (oc_candidate){.frequency_hz = oc_bin_frequency_hz(&audited->task.sizes, bin),
                          .power = sum / sqrt(harmonics),
                          .harmonics = harmonics};
}

/* Whether a search that met this sum at a fundamental bin can have ended with the result. */
bool oc_case_allows(const oc_case *audited, uint32_t level, uint32_t bin, float sum);

#endif
