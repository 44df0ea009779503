#include "demod/templates/banks/orbit_bank.h"

#include "demod/generator.h"
#include "demod/templates/banks/ellipse_bank.h"
#include "demod/templates/banks/placement.h"

enum { SETTLING_ROUNDS = 28 };

static const double first_move_share = 0.8, last_move_share = 0.1;

oc_status oc_estimate_unlimited_orbit_bank(const oc_bank_request *request, double *template_count) {
    if (oc_wants_ellipses(request))
        return oc_estimate_ellipse_bank(request, template_count);
    oc_phase_space space;
    oc_priors priors;
    OC_TRY(oc_phase_space_make(request, &space));
    oc_priors_make(&space, &priors);
    const double radius = sqrt(space.covered_distance2);
    /* The factors are fitted to banks that are solid, flat and thread-like, at a coverage of 0.9.
     */
    const double solid = 1.2 * priors.volume / (4 * M_PI / 3 * pow(radius, 3));
    const double flat = 0.85 * priors.area / (M_PI * radius * radius);
    const double thread = 0.85 * priors.length / (2 * radius);
    *template_count =
        ceil(hypot(solid, hypot(flat, thread)) * pow(log1p(-request->coverage) / log(0.1), 0.75));
    return OC_OK;
}

oc_status oc_estimate_orbit_bank(const oc_bank_request *request, double *template_count) {
    OC_TRY(oc_estimate_unlimited_orbit_bank(request, template_count));
    return oc_check_orbit_count(*template_count);
}

static oc_status measure(oc_coverage_sampler *sampler, const oc_bank *bank, oc_coverage *coverage) {
    oc_sampling_plan plan = {bank, .counts = {OC_TEST_ORBITS, OC_TEST_ORBITS}, .is_exact = true};
    OC_TRY(oc_new_generator(sampler->space.request.seed, &plan.generator));
    double shares[OC_PRIOR_COUNT] = {0};
    const oc_status status = oc_sample_coverage(sampler, &plan, shares);
    gsl_rng_free(plan.generator);
    *coverage = (oc_coverage){shares[OC_PRIOR_METRIC], shares[OC_PRIOR_FLAT]};
    return status;
}

oc_status oc_measure_orbit_bank(const oc_bank_request *request, unsigned thread_count,
                                const oc_bank *bank, oc_coverage *coverage) {
    oc_coverage_sampler sampler;
    oc_status status = oc_coverage_sampler_open(request, thread_count, (oc_poller){0}, &sampler);
    if (status == OC_OK)
        status = measure(&sampler, bank, coverage);
    oc_coverage_sampler_close(&sampler);
    return status;
}

/* The share of more templates that would close the gap to the goal, erring low. */
static double shortfall(double coverage, double goal) {
    const double missed = fmax(1 - coverage, (1 - goal) / 2);
    return 0.4 * (1 - log(missed) / log1p(-goal));
}

/* Moves the templates, and changes their number towards the goal. */
static oc_status improve(oc_placement *placement, double goal, double move_share, double *lack) {
    double coverage;
    OC_TRY(oc_placement_try(placement, &coverage));
    oc_placement_move(placement, move_share);
    *lack = shortfall(coverage, goal);
    const double change = *lack * placement->bank.count;
    if (change > 0)
        oc_placement_add(placement, (uint32_t)ceil(change));
    else
        oc_placement_drop(placement, (uint32_t)(0.8 - change)); /* small banks try fewer too */
    return oc_check_orbit_count(placement->bank.count);
}

/* Adds templates until the test orbits, which have no say in where they go, are covered too. */
static oc_status finish(oc_placement *placement, double goal, oc_coverage *coverage) {
    for (oc_bank *bank = &placement->bank;;) {
        for (uint32_t id = 0; id < bank->count; id++)
            bank->templates[id].orbit = oc_orbit_as_printed(bank->templates[id].orbit);
        OC_TRY(measure(placement->sampler, bank, coverage));
        const double lack = shortfall(fmin(coverage->by_metric, coverage->flat), goal);
        if (lack <= 0)
            return OC_OK;
        double unused;
        OC_TRY(oc_placement_try(placement, &unused));
        oc_placement_move(placement, last_move_share);
        oc_placement_add(placement, (uint32_t)ceil((2 * lack + 0.002) * bank->count));
        OC_TRY(oc_check_orbit_count(bank->count));
    }
}

static oc_status place_templates(oc_coverage_sampler *sampler, oc_placement *placement,
                                 oc_coverage *coverage) {
    /* Two standard errors more, so that other test orbits bear the promise out. */
    const double promised = sampler->space.request.coverage;
    const double goal = promised + 2 * sqrt(promised * (1 - promised) / OC_TEST_ORBITS);
    OC_TRY(oc_placement_open(sampler, placement));
    double lack = 1;
    while (lack > 0.1)
        OC_TRY(improve(placement, goal, first_move_share, &lack));
    for (int round = 1; round <= SETTLING_ROUNDS && placement->bank.count > 1; round++) {
        const double move_share =
            first_move_share + (last_move_share - first_move_share) * round / SETTLING_ROUNDS;
        OC_TRY(improve(placement, goal, move_share, &lack));
    }
    return finish(placement, goal, coverage);
}

oc_status oc_design_orbit_bank(const oc_bank_request *request, unsigned thread_count,
                               oc_poller poller, oc_bank *bank, oc_coverage *coverage) {
    *bank = (oc_bank){0};
    double estimate;
    OC_TRY(oc_estimate_orbit_bank(request, &estimate));
    oc_coverage_sampler sampler;
    oc_placement placement = {0};
    oc_status status = oc_coverage_sampler_open(request, thread_count, poller, &sampler);
    if (status == OC_OK)
        status = place_templates(&sampler, &placement, coverage);
    *bank = placement.bank;
    placement.bank.templates = NULL;
    oc_placement_close(&placement);
    oc_coverage_sampler_close(&sampler);
    return status;
}
