/* Tries random orbits against a bank, on several threads and with the same outcome on any number.
 */
#ifndef OC_SURVEY_H
#define OC_SURVEY_H

#include "demod/banks/atlas.h"
#include "demod/banks/priors.h"

typedef struct {
    oc_prior prior;
    oc_orbit orbit;
    double *track;
    oc_nearest nearest;
    bool is_covered;
} oc_probe;

/* It points into itself, so it must stay where it is. */
typedef struct {
    oc_track_space space;
    oc_priors priors;
    oc_atlas atlas;
    unsigned thread_count;
    oc_probe *probes;
    double *tracks;
} oc_survey;

/* `request` is complete. Close the survey in any case. */
oc_status oc_survey_open(const oc_bank_request *request, unsigned thread_count, oc_survey *survey);
void oc_survey_close(oc_survey *survey);

typedef struct {
    const oc_bank *bank;
    gsl_rng *generator;
    uint32_t counts[OC_PRIOR_COUNT];
    bool is_exact; /* or else the distance settles clear cases, and only two templates are tried */
    /* NULL, or shown each probe in turn, with the priors mixed. */
    void (*visit)(void *context, const oc_probe *probe);
    void *context;
} oc_survey_plan;

/* Gives the share of each prior's orbits that the bank covers. */
oc_status oc_survey_run(oc_survey *survey, const oc_survey_plan *plan, double *shares);

#endif
