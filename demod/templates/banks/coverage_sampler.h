/* Tries random orbits against a bank, on several threads and with the same outcome on any number.
 */
#ifndef OC_COVERAGE_SAMPLER_H
#define OC_COVERAGE_SAMPLER_H

#include "demod/poller.h"
#include "demod/templates/banks/priors.h"
#include "demod/templates/banks/template_index.h"

typedef struct {
    oc_orbit_draw draw;
    oc_orbit orbit;
    double *vector;
    oc_nearest nearest;
    bool is_covered;
} oc_probe;

/* It points into itself, so it must stay where it is. */
typedef struct {
    oc_phase_space space;
    oc_priors priors;
    oc_template_index template_index;
    unsigned thread_count;
    oc_poller poller;
    oc_probe *probes;
    double *vectors;
} oc_coverage_sampler;

/* `request` is complete. Close the sampler in any case. */
oc_status oc_coverage_sampler_open(const oc_bank_request *request, unsigned thread_count,
                                   oc_poller poller, oc_coverage_sampler *sampler);
void oc_coverage_sampler_close(oc_coverage_sampler *sampler);

typedef struct {
    const oc_bank *bank;
    gsl_rng *generator;
    uint32_t counts[OC_PRIOR_COUNT];
    bool is_exact; /* or else the distance settles clear cases, and only two templates are tried */
    /* Each is NULL, or is shown each probe in turn, with the priors mixed. Only the first may draw
     * from the generator, since the second runs later, while further probes are tried. */
    void (*visit)(void *context, const oc_probe *probe);
    void (*visit_later)(void *context, const oc_probe *probe);
    void *context;
} oc_sampling_plan;

/* Gives the share of each prior's orbits that the bank covers. */
oc_status oc_sample_coverage(oc_coverage_sampler *sampler, const oc_sampling_plan *plan,
                             double *shares);

#endif
