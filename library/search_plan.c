#include "library/search_plan.h"

#include "demod/method.h"
#include "demod/methods/methods.h"
#include "demod/templates/banks/design.h"
#include "formats/lists/bank_file.h"
#include "formats/lists/zap_file.h"
#include "formats/results/search_hash.h"
#include "library/durations.h"
#include "library/head_start.h"
#include "library/slow_lengths.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

enum { LEAST_TEMPLATES_WORTH_STAGES = 2000 };

static oc_status start_plan(const oc_request *request, uint32_t member_count,
                            oc_search_plan *plan) {
    *plan = (oc_search_plan){.request = *request};
    OC_NEW(plan->members, member_count);
    plan->member_count = member_count;
    return OC_OK;
}

/* The members have their names and formats. */
static oc_status choose_method(oc_search_plan *plan) {
    const oc_request *request = &plan->request;
    const char *workunit = NULL, *other = NULL;
    for (const oc_planned_series *member = plan->members;
         member < plan->members + plan->member_count; member++)
        *(member->observation.format == OC_FORMAT_WORKUNIT ? &workunit : &other) = member->name;
    const oc_method *method = request->settings.method;
    const bool needs_general = oc_wants_accelerations(&request->binaries) || request->is_staged;
    if (!method && !needs_general && workunit && other)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "by default %s takes the method %s and %s takes %s; name one for the whole "
                       "bundle with --method",
                       workunit, oc_workunit_method->name, other, oc_general_method->name);
    if (!method)
        method = needs_general || other ? oc_general_method : oc_workunit_method;
    plan->settings = oc_settings_for(request, method);
    return OC_OK;
}

static oc_status adapt_settings(const oc_search_plan *plan, oc_planned_series *member) {
    const oc_method *method = plan->settings.method;
    const oc_observation *series = &member->observation;
    OC_TRY(oc_settings_for_series(&plan->request, method, series->format, &member->settings));
    if (method->adapt_settings && series->format != OC_FORMAT_WORKUNIT)
        method->adapt_settings(series->sample_count, series->sample_us,
                               !oc_request_has(&plan->request, "box"), &member->settings);
    return OC_OK;
}

oc_status oc_open_zaplist(const oc_request *request, oc_zaplist *zaplist) {
    *zaplist = (oc_zaplist){0};
    if (request->zaplist && request->zaplist_path)
        return OC_FAIL(OC_ERROR_VALUE,
                       "zap bands are given, and --zaplist-file names others; drop either");
    if (request->zaplist_path)
        return oc_zaplist_read(request->zaplist_path, request->zap_format, zaplist);
    if (!request->zaplist)
        return OC_OK;
    OC_NEW(zaplist->bands, request->zaplist->count);
    zaplist->count = request->zaplist->count;
    memcpy(zaplist->bands, request->zaplist->bands, zaplist->count * sizeof *zaplist->bands);
    return OC_OK;
}

/* The list is not even read unless some member is whitened. */
static oc_status open_zaplist(oc_search_plan *plan, bool whitens_any) {
    const oc_request *request = &plan->request;
    if (whitens_any)
        return oc_open_zaplist(request, &plan->zaplist);
    if (request->zaplist_path || request->zaplist)
        oc_log(OC_LOG_WARNING, "%s is ignored: zapping needs --whitening",
               request->zaplist_path ? request->zaplist_path : "the zap list");
    return OC_OK;
}

static oc_status fit_zaplist(const oc_search_plan *plan, oc_planned_series *member) {
    const char *path = plan->request.zaplist_path, *name = path ? path : "the zap list";
    if (!member->settings.whiten) {
        if (plan->zaplist.count > 0)
            oc_log(OC_LOG_WARNING, "%s is ignored for %s: zapping needs --whitening", name,
                   member->name);
        return OC_OK;
    }
    member->zaplist_path = path;
    OC_TRY(oc_zaplist_fit(&plan->zaplist, &member->sizes, member->observation.is_barycentred,
                          &member->zaplist));
    if (oc_check_zapped_bins(&member->sizes, &member->zaplist) != OC_OK)
        return OC_FAIL(OC_ERROR_VALUE, "%s: %s", name, oc_error_message());
    return OC_OK;
}

static oc_status settle_member(const oc_search_plan *plan, oc_planned_series *member) {
    const oc_observation *series = &member->observation;
    const oc_status status = oc_compute_sizes(&member->settings, series->sample_count,
                                              series->sample_us, &member->sizes);
    if (status != OC_OK)
        return OC_FAIL(status, "%s: %s", member->name, oc_error_message());
    if (oc_band_is_empty(member->sizes.band))
        oc_log(OC_LOG_WARNING, "%s: no frequency is searched, since the lowest is %g Hz; %s",
               member->name, oc_bin_frequency_hz(&member->sizes, member->sizes.band.first_bin),
               member->settings.method->empty_band_advice);
    return fit_zaplist(plan, member);
}

/* Accelerations hold in the middle of --tobs. In a series with another middle, a jerk shifts them,
 * and pulsars within the limits would have no template. */
static oc_status check_bank_length(const oc_planned_series *member) {
    const oc_bank_request *binaries = &member->binaries;
    const double span_s = oc_unpadded_s(member),
                 offset_s = fabs(binaries->observation_s - span_s) / 2;
    if (offset_s > 0.005 * span_s &&
        binaries->most_jerk_m_s3 * offset_s > 0.02 * binaries->most_acceleration_m_s2)
        return OC_FAIL(OC_ERROR_VALUE,
                       "%s: it has %g s of data, but the bank of jerks is for %g s; leave out "
                       "--tobs, and each series gets a bank for its own length",
                       member->name, span_s, binaries->observation_s);
    if (binaries->observation_s < 0.9 * span_s)
        oc_log(
            OC_LOG_WARNING,
            "%s: it has %g s of data, so a bank for --tobs %g is too coarse and will lose pulsars",
            member->name, span_s, binaries->observation_s);
    return OC_OK;
}

/* A bank is for the member's own length, and up to the highest frequency that it holds. */
static oc_status complete_binaries(const oc_search_plan *plan, oc_planned_series *member) {
    oc_bank_request *binaries = &member->binaries;
    *binaries = plan->request.binaries;
    oc_template sample = oc_acceleration_template((oc_acceleration){0});
    if (oc_wants_accelerations(binaries) &&
        plan->settings.method->adopt_template(&member->sizes, &sample) != OC_OK)
        return OC_FAIL(OC_ERROR_VALUE, "a template of --acc-max or --jerk-max: %s",
                       oc_error_message());
    /* The stages try motions for the whole series, so its trials are those of that length. A whole
     * bank of orbits alone includes the padding, since its Search hash may not change. */
    if (plan->request.is_staged)
        binaries->observation_s = fmax(binaries->observation_s, oc_unpadded_s(member));
    else if (binaries->observation_s == 0)
        binaries->observation_s = oc_wants_accelerations(binaries) ? oc_unpadded_s(member)
                                                                   : oc_duration_s(&member->sizes);
    const double nyquist_hz = 0.5e6 / member->sizes.sample_us;
    binaries->frequency_hz = fmax(1e-3, fmin(member->settings.max_frequency_hz, nyquist_hz));
    OC_TRY(oc_complete_bank_request(binaries));
    return check_bank_length(member);
}

static oc_status copy_bank(const oc_bank *bank, oc_planned_series *member) {
    member->owns_bank = true;
    return oc_bank_append(&member->bank, bank->templates, bank->count);
}

/* This comes before the first bank is made, since that can itself take long. */
static oc_status suggest_stages(const oc_bank_maker *maker, const oc_bank_request *binaries) {
    double template_count, speed_up;
    OC_TRY(oc_estimate_bank(binaries, &template_count));
    if (maker->bank.count == 0 && template_count >= LEAST_TEMPLATES_WORTH_STAGES &&
        oc_estimate_staged_speed_up(binaries, oc_default_staged_loss, &speed_up) == OC_OK &&
        speed_up >= 3)
        oc_log(OC_LOG_INFO, "With --staged this search would be roughly %.0f times as fast",
               oc_round_to_digits(speed_up, 1));
    return OC_OK;
}

static oc_status make_or_share_bank(const oc_search_plan *plan, oc_bank_maker *maker,
                                    oc_planned_series *member) {
    for (const oc_planned_series *earlier = plan->members; earlier < member; earlier++) {
        if (oc_same_bank_request(&earlier->binaries, &member->binaries)) {
            member->bank = earlier->bank;
            return OC_OK;
        }
    }
    OC_TRY(suggest_stages(maker, &member->binaries));
    OC_TRY(oc_make_bank(maker, &member->binaries, oc_threads_of(&plan->request.engine)));
    return copy_bank(&maker->bank, member);
}

/* The follow-up takes its motions from the limits, so the bank has to be of the same kinds. */
static oc_status read_half_bank(const oc_request *request, oc_bank *bank) {
    OC_TRY(oc_bank_read(request->bank_path, request->bank_format, bank));
    bool has_accelerations = false;
    for (uint32_t id = 0; id < bank->count; id++)
        has_accelerations |= bank->templates[id].kind == OC_TEMPLATE_ACCELERATION;
    if (!oc_is_isolated(bank->templates) || bank->count > OC_MAX_TEMPLATES / OC_HALVES ||
        has_accelerations != oc_wants_accelerations(&request->binaries))
        return OC_FAIL(OC_ERROR_VALUE,
                       "%s: with --staged, the bank must be the one that `orbitcomb-tool bank` "
                       "makes of the same options for half of the data",
                       request->bank_path);
    return OC_OK;
}

/* No device is open yet. A program can forecast the time on its own device once it has begun. */
static oc_status announce_stages(const oc_staging *staging) {
    /* A server's core takes these for each point of a template's FFT, and to place a template. */
    const double point_s = 1.4e-9, placing_s = 1e-3;
    double speed_up;
    OC_TRY(oc_estimate_staged_speed_up(&staging->binaries, staging->loss, &speed_up));
    const double exhaustive_s =
        (point_s * staging->sizes.fft_length + placing_s * oc_wants_orbits(&staging->binaries)) *
        staging->exhaustive_template_count;
    const oc_duration staged = oc_duration_of(exhaustive_s / speed_up),
                      exhaustive = oc_duration_of(exhaustive_s);
    oc_log(OC_LOG_INFO,
           "Searching in stages, in place of roughly %.0f templates; that should find about %.0f%% "
           "of their pulsars, and take one CPU core roughly %g %s instead of %g %s",
           staging->exhaustive_template_count, 100 * oc_expected_share(staging),
           oc_round_to_digits(staged.amount, 1), staged.unit,
           oc_round_to_digits(exhaustive.amount, 1), exhaustive.unit);
    if (speed_up < 1)
        oc_log(OC_LOG_INFO, "So few templates are quicker without --staged");
    return OC_OK;
}

static oc_status check_half_bank(const oc_request *request, const oc_staging *staging,
                                 const oc_bank *given) {
    double due_count;
    OC_TRY(oc_estimate_unlimited_bank(&staging->half_binaries, &due_count));
    if (given->count + 2 < due_count / 2)
        oc_log(OC_LOG_WARNING,
               "%s has %u template%s, but half of the data needs roughly %.0f, so pulsars will be "
               "lost; leave out --template-bank-file, or make it with --tobs %.6g",
               request->bank_path, given->count, oc_plural(given->count), due_count,
               staging->half_binaries.observation_s);
    return OC_OK;
}

static oc_status stage_member(const oc_search_plan *plan, oc_bank_maker *maker,
                              const oc_bank *given, oc_planned_series *member) {
    const oc_request *request = &plan->request;
    member->is_staged = member->owns_bank = true;
    member->settings.whitens_in_blocks = true; /* which would otherwise take much of the time */
    const oc_status status = oc_plan_staging(
        &member->binaries,
        request->staged_loss != 0 ? request->staged_loss : oc_default_staged_loss,
        &member->settings, &member->sizes, member->observation.unpadded_count, &member->staging);
    if (status != OC_OK)
        return OC_FAIL(status, "%s: %s", member->name, oc_error_message());
    if (maker->bank.count == 0 && member == plan->members)
        OC_TRY(announce_stages(&member->staging));
    if (given->count == 0)
        OC_TRY(
            oc_make_bank(maker, &member->staging.half_binaries, oc_threads_of(&request->engine)));
    else
        OC_TRY(check_half_bank(request, &member->staging, given));
    const oc_bank *bank = given->count > 0 ? given : &maker->bank;
    for (int half = 0; half < OC_HALVES; half++)
        OC_TRY(oc_bank_append(&member->bank, bank->templates, bank->count));
    member->staging.shares_children = member->bank.count >= OC_LEAST_TEMPLATES_SHARING_CHILDREN;
    return OC_OK;
}

static oc_status stage_members(oc_search_plan *plan, oc_bank_maker *maker) {
    oc_bank given = {0};
    oc_status status = plan->request.bank_path ? read_half_bank(&plan->request, &given) : OC_OK;
    for (uint32_t member = 0; member < plan->member_count && status == OC_OK; member++)
        status = stage_member(plan, maker, &given, &plan->members[member]);
    free(given.templates);
    return status;
}

static oc_status make_banks(oc_search_plan *plan, oc_bank_maker *maker) {
    for (uint32_t member = 0; member < plan->member_count; member++)
        OC_TRY(complete_binaries(plan, &plan->members[member]));
    if (plan->request.is_staged)
        return stage_members(plan, maker);
    for (uint32_t member = 0; member < plan->member_count; member++)
        OC_TRY(make_or_share_bank(plan, maker, &plan->members[member]));
    return OC_OK;
}

static oc_status take_given_bank(const oc_request *request, oc_planned_series *member) {
    if (request->bank)
        return copy_bank(request->bank, member);
    member->owns_bank = true;
    if (request->bank_path)
        return oc_bank_read(request->bank_path, request->bank_format, &member->bank);
    oc_log(OC_LOG_INFO, "With no template bank (--pb-min, --acc-max or --template-bank-file), only "
                        "isolated pulsars are searched for");
    return copy_bank(&oc_isolated_bank, member);
}

static oc_status open_banks(oc_search_plan *plan, oc_bank_maker *maker) {
    const oc_request *request = &plan->request;
    const char *physical = oc_bank_setting_given(request);
    if (request->bank && (request->bank_path || physical))
        return OC_FAIL(OC_ERROR_VALUE, "a bank is given, and --%s asks for another; drop either",
                       physical ? physical : "template-bank-file");
    if (request->bank_path && physical && !request->is_staged)
        return OC_FAIL(OC_ERROR_VALUE,
                       "--template-bank-file names a bank and --%s asks for a new one; drop either",
                       physical);
    if ((request->staged_loss != 0 || oc_wants_ellipses(&request->binaries)) && !request->is_staged)
        return OC_FAIL(OC_ERROR_VALUE, "--%s needs --staged",
                       request->staged_loss != 0 ? "staged-loss" : "ecc-max");
    if (request->is_staged && !physical)
        return OC_FAIL(OC_ERROR_VALUE, "--staged needs --pb-min or --acc-max, even with a bank");
    if (physical)
        return make_banks(plan, maker);
    OC_TRY(take_given_bank(request, plan->members));
    for (uint32_t member = 1; member < plan->member_count; member++)
        plan->members[member].bank = plan->members->bank;
    return OC_OK;
}

/* A method rounds a template alike for any sizes, so members can still share a bank. */
static oc_status adopt_templates(const oc_search_plan *plan, oc_planned_series *member) {
    const char *bank_path = plan->request.bank_path;
    for (uint32_t id = 0; id < member->bank.count; id++)
        if (plan->settings.method->adopt_template(&member->sizes, &member->bank.templates[id]) !=
            OC_OK)
            return OC_FAIL(OC_ERROR_VALUE, "%s: template %u%s%s: %s", member->name, id,
                           bank_path ? " of " : "", bank_path ? bank_path : "", oc_error_message());
    return OC_OK;
}

/* The members have their observations. The banks come last, since making one takes time. */
static oc_status finish_plan(oc_search_plan *plan, oc_bank_maker *maker) {
    const oc_planned_series *end = plan->members + plan->member_count;
    bool whitens_any = false;
    for (oc_planned_series *member = plan->members; member < end; member++) {
        OC_TRY(oc_check_sample_limit(member->name, member->observation.sample_count,
                                     plan->settings.method->most_samples));
        OC_TRY(adapt_settings(plan, member));
        whitens_any |= member->settings.whiten;
    }
    if (whitens_any && oc_request_has(&plan->request, "whitening") &&
        !plan->request.settings.whiten)
        oc_log(OC_LOG_WARNING,
               "--whitening cannot be switched off, except for a workunit with the method %s",
               oc_workunit_method->name);
    OC_TRY(open_zaplist(plan, whitens_any));
    for (oc_planned_series *member = plan->members; member < end; member++)
        OC_TRY(settle_member(plan, member));
    OC_TRY(open_banks(plan, maker));
    for (oc_planned_series *member = plan->members; member < end; member++) {
        OC_TRY(adopt_templates(plan, member));
        oc_warn_of_slow_length(member);
        member->search_hash = oc_search_hash(member->observation.content_hash, &member->settings,
                                             &member->bank, &member->zaplist);
        if (member->is_staged)
            member->search_hash = oc_staging_hash(member->search_hash, &member->staging);
    }
    return OC_OK;
}

/* Each member is read to its end before the next is opened, since one program may fill their pipes
 * in turn. A bundle may have more members than a process can keep open, so the later ones give
 * their descriptors back, and most stay free for the outputs and the drivers. */
static oc_status read_members(oc_search_plan *plan, oc_text_list paths) {
    const size_t most_open_members = oc_descriptor_limit() / 4 / OC_SERIES_DESCRIPTORS;
    const oc_method *named_method = plan->request.settings.method;
    oc_read_options reading = plan->request.reading;
    reading.skips_samples = true;
    reading.most_samples = named_method ? named_method->most_samples : 0;
    for (uint32_t index = 0; index < paths.count; index++) {
        oc_planned_series *member = &plan->members[index];
        member->name = paths.items[index];
        OC_NEW(member->file, 1);
        OC_TRY(oc_series_file_open(member->name, reading, member->file));
        OC_TRY(oc_series_file_read(member->file, reading, &member->observation));
        member->is_put_down = index >= most_open_members;
        if (member->is_put_down)
            oc_series_file_put_down(member->file);
    }
    return OC_OK;
}

oc_status oc_plan_for_files(const oc_request *request, oc_text_list paths, oc_poller poller,
                            oc_search_plan *plan) {
    OC_TRY(start_plan(request, paths.count, plan));
    OC_TRY(read_members(plan, paths));
    OC_TRY(choose_method(plan));
    oc_bank_maker maker = {poller};
    const oc_status status = finish_plan(plan, &maker);
    free(maker.bank.templates);
    return status;
}

oc_status oc_plan_for_series(const oc_request *request, const char *name,
                             const oc_observation *series, oc_bank_maker *maker,
                             oc_search_plan *plan) {
    OC_TRY(start_plan(request, 1, plan));
    plan->members->name = name;
    plan->members->samples = series->samples;
    OC_TRY(oc_observation_copy_header(series, &plan->members->observation));
    OC_TRY(choose_method(plan));
    return finish_plan(plan, maker);
}

void oc_search_plan_close(oc_search_plan *plan) {
    for (uint32_t member = 0; member < plan->member_count; member++) {
        if (plan->members[member].file)
            oc_series_file_close(plan->members[member].file);
        free(plan->members[member].file);
        oc_observation_free(&plan->members[member].observation);
        oc_zaplist_free(&plan->members[member].zaplist);
        if (plan->members[member].owns_bank)
            free(plan->members[member].bank.templates);
    }
    free(plan->members);
    oc_zaplist_free(&plan->zaplist);
}

oc_options_line oc_planned_options(const oc_search_plan *plan, uint32_t member) {
    const oc_planned_series *planned = &plan->members[member];
    oc_request request = plan->request;
    if (oc_bank_setting_given(&request))
        request.binaries = planned->binaries;
    request.staged_loss = planned->staging.loss;
    return oc_options_line_of(&request, &planned->settings);
}

oc_task oc_planned_task(const oc_search_plan *plan, uint32_t member) {
    const oc_planned_series *planned = &plan->members[member];
    return (oc_task){.settings = planned->settings,
                     .sizes = planned->sizes,
                     .zaplist = planned->zaplist,
                     .stretches = planned->observation.stretches,
                     .stretch_count = planned->observation.stretch_count,
                     .is_prepared_on_gpus = planned->is_prepared_on_gpus,
                     .on_device = planned->on_device};
}

oc_status oc_read_planned_samples(const oc_search_plan *plan, uint32_t member, float **samples) {
    const oc_planned_series *planned = &plan->members[member];
    oc_read_options reading = plan->request.reading;
    reading.is_quiet = true;
    *samples = NULL;
    oc_observation fresh;
    const oc_status status = oc_series_file_read(planned->file, reading, &fresh);
    if (planned->is_put_down)
        oc_series_file_put_down(planned->file);
    OC_TRY(status);
    free(fresh.stretches);
    *samples = fresh.samples;
    if (fresh.content_hash != planned->observation.content_hash)
        return OC_FAIL(OC_ERROR_IO, "%s: it changed during the run", planned->name);
    return OC_OK;
}

oc_status oc_load_planned_series(const oc_search_plan *plan, uint32_t member, oc_poller poller,
                                 oc_engine *engine, oc_series_record *record) {
    const oc_planned_series *series = &plan->members[member];
    oc_task task = oc_planned_task(plan, member);
    task.poller = poller;
    if (series->head_start && series->head_start->is_done)
        return oc_load_from_head_start(series, task, engine, record);
    task.record = record;
    if (oc_band_is_empty(task.sizes.band) && !record)
        return OC_OK;
    const float *kept = series->samples;
    float *read = NULL;
    oc_status status =
        kept || task.on_device.buffer ? OC_OK : oc_read_planned_samples(plan, member, &read);
    task.series = kept ? kept : read;
    if (status == OC_OK && !oc_band_is_empty(task.sizes.band))
        status = oc_engine_load(engine, &task);
    if (status == OC_OK && record)
        status = oc_complete_record(&task);
    oc_free_pages(read);
    return status;
}
