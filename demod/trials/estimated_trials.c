#include "demod/trials/estimated_trials.h"

#include "demod/generator.h"
#include "demod/templates/banks/ellipse_bank.h"
#include "demod/templates/banks/priors.h"
#include "wrappers/hash.h"
#include "wrappers/os/memory.h"

#include <stddef.h>
#include <stdlib.h>

enum { LONGEST_SAMPLE = 4096 };

static oc_status draw_templates(const oc_bank_request *request, gsl_rng *generator,
                                oc_bank *sample) {
    oc_phase_space space;
    oc_priors priors;
    /* Orbits are far more numerous than accelerations, where a bank has both. */
    if (oc_wants_orbits(request)) {
        OC_TRY(oc_phase_space_make(request, &space));
        oc_priors_make(&space, &priors);
    }
    OC_NEW(sample->templates, sample->count);
    for (uint32_t id = 0; id < sample->count; id++) {
        if (oc_wants_orbits(request)) {
            sample->templates[id] = oc_orbit_template(
                oc_wants_ellipses(request) ? oc_draw_ellipse(request, generator)
                                           : oc_draw_orbit(&priors, OC_PRIOR_METRIC, generator));
            continue;
        }
        oc_acceleration motion = {.epoch_s = request->observation_s / 2};
        motion.acceleration_m_s2 = request->most_acceleration_m_s2 * gsl_ran_flat(generator, -1, 1);
        motion.jerk_m_s3 = request->most_jerk_m_s3 * gsl_ran_flat(generator, -1, 1);
        sample->templates[id] = oc_acceleration_template(motion);
    }
    return OC_OK;
}

oc_status oc_estimate_trials_once(const oc_sizes *sizes, const oc_bank_request *request,
                                  double template_count, oc_trials_cache *cache) {
    const uint64_t request_hash = oc_hash(0, request, offsetof(oc_bank_request, seed));
    if (oc_same_sizes(&cache->sizes, sizes) && cache->bank_hash == request_hash)
        return OC_OK;
    *cache = (oc_trials_cache){.bank_hash = request_hash};
    gsl_rng *generator;
    OC_TRY(oc_new_generator(request->seed, &generator));
    oc_bank sample = {.count = (uint32_t)fmin(template_count, LONGEST_SAMPLE)};
    oc_status status = draw_templates(request, generator, &sample);
    if (status == OC_OK)
        status = oc_count_trials(sizes, &sample, &cache->trials);
    gsl_rng_free(generator);
    free(sample.templates);
    OC_TRY(status);
    oc_scale_trials(template_count / sample.count, &cache->trials);
    cache->sizes = *sizes;
    return OC_OK;
}
