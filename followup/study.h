/* A result with the data that it came from, and its chosen rows refined. */
#ifndef OC_STUDY_H
#define OC_STUDY_H

#include "demod/outputs/result_reader.h"
#include "demod/trials/trials.h"
#include "followup/origin.h"
#include "followup/refine.h"
#include "followup/spectrum.h"

/* After allowing for trials: a chance of 1%. */
static const double oc_least_significant = 2;

typedef struct {
    const oc_origin *origin;
    oc_result_file result;
    oc_job job;
    oc_observation series; /* whitened as oc_fold_series() needs it, less any final padding */
    oc_spectrum_outline spectrum;
    oc_trials trials;
    uint32_t template_count;
    oc_refined refined[OC_MAX_CANDIDATES]; /* in the order of their rows */
    uint32_t refined_count;
    /* What a reader must know to trust the figures. Each was also logged as a warning. */
    struct {
        char texts[4][OC_HEADER_VALUE_BYTES + 256];
        uint32_t count;
    } cautions;
} oc_study;

/* Reads the files and chooses the rows, as oc_choose_rows() does. Close the study in any case. */
oc_status oc_study_open(const oc_origin *origin, const char *rows, oc_study **opened);
/* Whitens the series and refines the rows. */
oc_status oc_study_refine(oc_study *study, bool wants_spectrum);
void oc_study_close(oc_study *study);

/* The significance of one trial that is just significant for the whole search. */
double oc_noise_ceiling(const oc_study *study);

#endif
