#include "demod/job/job_bank.h"

#include "demod/banks/design.h"
#include "demod/precise/precise_orbit.h"
#include "wrappers/log.h"
#include "wrappers/memory.h"
#include "wrappers/threads.h"

static oc_status make_isolated_bank(oc_bank *bank) {
    oc_log(OC_LOG_INFO,
           "With no template bank (-t or --pb-min), only isolated pulsars are searched for");
    OC_NEW(bank->orbits, 1);
    bank->orbits[0] = oc_isolated_template;
    bank->count = 1;
    return OC_OK;
}

/* One bank serves the whole bundle, up to the highest frequency that any of it holds. */
static oc_status complete_binaries(oc_job *job) {
    oc_bank_request *binaries = &job->request.binaries;
    double longest_s = 0, nyquist_hz = 0;
    for (uint32_t member = 0; member < job->request.inputs.count; member++) {
        const oc_sizes *sizes = &job->members[member].sizes;
        const double length_s = sizes->sample_count * sizes->sample_us * 1e-6;
        const double highest_hz = 0.5e6 / sizes->sample_us;
        /* Not fmax(), on which GCC 12 for ARM crashes here. */
        longest_s = length_s > longest_s ? length_s : longest_s;
        nyquist_hz = highest_hz > nyquist_hz ? highest_hz : nyquist_hz;
    }
    if (binaries->observation_s == 0)
        binaries->observation_s = longest_s;
    binaries->frequency_hz = fmax(1e-3, fmin(job->request.settings.max_frequency_hz, nyquist_hz));
    return oc_complete_bank_request(binaries);
}

static oc_status design_bank(oc_job *job) {
    const oc_bank_request *binaries = &job->request.binaries;
    const uint32_t thread_count = job->request.bank_thread_count;
    double estimate;
    oc_coverage coverage;
    OC_TRY(complete_binaries(job));
    OC_TRY(oc_estimate_bank(binaries, &estimate));
    oc_log(OC_LOG_INFO, "Making a bank of roughly %.0f template%s, for --tobs %.12g and -f %.7g",
           estimate, oc_plural(estimate), binaries->observation_s, binaries->frequency_hz);
    OC_TRY(oc_design_bank(binaries, thread_count ? thread_count : oc_core_count(), &job->bank,
                          &coverage));
    oc_log(OC_LOG_INFO, "It has %u, and covers %.1f%% of orbits by the metric and %.1f%% flat",
           job->bank.count, 100 * coverage.by_metric, 100 * coverage.flat);
    return OC_OK;
}

static oc_status get_bank(oc_job *job) {
    const oc_job_request *request = &job->request;
    const char *physical = oc_bank_option_given(&request->binaries);
    if (request->bank_path && physical)
        return OC_FAIL(OC_ERROR_VALUE, "-t names a bank and --%s asks for a new one; drop either",
                       physical);
    if (request->bank_path)
        return oc_bank_read_as(request->bank_path, request->bank_format, &job->bank);
    return physical ? design_bank(job) : make_isolated_bank(&job->bank);
}

static oc_status check_for_precise(const oc_job *job) {
    for (uint32_t member = 0; member < job->request.inputs.count; member++)
        for (uint32_t id = 0; id < job->bank.count; id++)
            if (oc_check_precise_orbit(&job->members[member].sizes, job->bank.orbits[id]) != OC_OK)
                return OC_FAIL(OC_ERROR_VALUE, "%s: template %u: %s",
                               job->request.inputs.items[member], id, oc_error_message());
    return OC_OK;
}

static oc_status round_for_brp4(const oc_job_request *request, oc_bank *bank) {
    for (uint32_t place = 0; place < bank->count; place++) {
        if (bank->orbits[place].eccentricity > 0)
            return OC_FAIL(OC_ERROR_VALUE,
                           "%s: template %u is eccentric, but the method brp4 knows only circular "
                           "orbits; use --method precise",
                           request->bank_path, place);
        bank->orbits[place] = oc_orbit_in_single(bank->orbits[place]);
    }
    return OC_OK;
}

oc_status oc_job_open_bank(oc_job *job) {
    OC_TRY(get_bank(job));
    return job->request.settings.method == OC_METHOD_PRECISE
               ? check_for_precise(job)
               : round_for_brp4(&job->request, &job->bank);
}
