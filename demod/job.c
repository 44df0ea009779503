#include "demod/job.h"

#include "wrappers/hash.h"
#include "wrappers/log.h"
#include "wrappers/memory.h"

#include <stdlib.h>

oc_job_options oc_job_request_options(oc_job_request *request) {
    *request = (oc_job_request){.settings = oc_default_settings};
    oc_settings *settings = &request->settings;
    return (oc_job_options){
        {
            {'i', "input-file", "FILE", "workunit; may repeat", .list = &request->inputs},
            {'o', "output-file", "FILE", "result; one for each -i", .list = &request->outputs},
            {'t', "template-bank-file", "FILE", "orbit templates", .text = &request->bank_path},
            {'t', "template-bank", .text = &request->bank_path},
            {'l', "zaplist-file", "FILE", "bands to blank, with -W",
             .text = &request->zaplist_path},
            {'c', "checkpoint-file", "FILE", "save progress here, and resume from it",
             .text = &request->checkpoint_path},
            {'f', "f0", "HZ", "highest fundamental frequency (250)",
             .single = &settings->max_frequency_hz, .most = 16000},
            {'A', "false-alarm", "P", "false-alarm probability of one spectrum (0.04)",
             .single = &settings->false_alarm, .most = 1},
            {'P', "padding", "FACTOR", "FFT length over sample count (1)",
             .single = &settings->padding, .least = 1, .most = 10},
            {'W', "whitening", .help = "whiten and zap", .flag = &settings->whiten},
            {'B', "box", "BINS", "width of the running median (1000)", .count = &settings->box_bins,
             .least = 2, .most = 250000},
        },
        {
            {0, "witness-file", "FILE", "evidence for an audit; one for each -o",
             .list = &request->witness_paths},
            {0, "start-template-id", "N", "search a part of the bank, from this template (0)",
             .count = &request->first_template_id, .most = OC_MAX_TEMPLATES},
            {0, "no-of-templates", "K", "search a part of the bank, of at most this length",
             .count = &request->template_count, .least = 1, .most = OC_MAX_TEMPLATES},
        }};
}

void oc_job_request_free(oc_job_request *request) {
    free(request->inputs.items);
    free(request->outputs.items);
    free(request->witness_paths.items);
}

static uint64_t hash_shared_inputs(const oc_job *job) {
    const oc_settings *settings = &job->request.settings;
    const double numbers[] = {settings->max_frequency_hz, settings->false_alarm, settings->padding,
                              settings->box_bins, settings->whiten};
    uint64_t hash = oc_hash(0, numbers, sizeof numbers);
    hash = oc_hash(hash, job->bank.orbits, job->bank.count * sizeof *job->bank.orbits);
    return oc_hash(hash, job->zaplist.bands, job->zaplist.count * sizeof *job->zaplist.bands);
}

/* Free the workunit in any case. */
static oc_status read_member(const oc_job *job, uint32_t member, oc_workunit *workunit,
                             oc_sizes *sizes, uint64_t *search_hash) {
    const char *path = job->request.inputs.items[member];
    const unsigned bits = job->request.ignores_suffixes ? 0 : oc_workunit_bits_by_name(path);
    OC_TRY(oc_workunit_read_as(path, bits, workunit));
    const oc_workunit_header *header = &workunit->header;
    const oc_status status =
        oc_compute_sizes(&job->request.settings, header->sample_count, header->sample_us, sizes);
    if (status != OC_OK)
        return OC_FAIL(status, "%s: %s", path, oc_error_message());
    *search_hash = oc_hash(hash_shared_inputs(job) + workunit->bits_per_sample, workunit->file.data,
                           workunit->file.size);
    return OC_OK;
}

static oc_status check_member(oc_job *job, uint32_t member) {
    oc_workunit workunit;
    oc_sizes sizes;
    const oc_status status =
        read_member(job, member, &workunit, &sizes, &job->search_hashes[member]);
    oc_workunit_free(&workunit);
    if (status == OC_OK && oc_band_is_empty(sizes.band))
        oc_log(OC_LOG_WARNING,
               "%s: no frequency is searched, since half the median's box reaches %g Hz; "
               "raise --f0 or lower --box",
               job->request.inputs.items[member],
               oc_bin_frequency_hz(&sizes, sizes.band.first_bin));
    return status;
}

bool oc_job_is_part(const oc_job *job) {
    return job->request.first_template_id > 0 || job->request.template_count > 0;
}

oc_part oc_job_part(const oc_job *job, uint32_t member, const oc_sizes *sizes) {
    return (oc_part){job->search_hashes[member], job->scope.first_template_id,
                     job->scope.template_count, job->bank.count, sizes->padded_s};
}

static uint64_t hash_with_range(const oc_job *job, uint64_t hash) {
    const uint32_t range[] = {job->scope.first_template_id, job->scope.template_count};
    return oc_job_is_part(job) ? oc_hash(hash, range, sizeof range) : hash;
}

uint64_t oc_job_result_hash(const oc_job *job, uint32_t member) {
    return hash_with_range(job, job->search_hashes[member]);
}

oc_witness_file oc_job_witness_file(const oc_job *job, uint32_t member, oc_witness *witnesses) {
    return (oc_witness_file){oc_job_result_hash(job, member), job->scope.first_template_id,
                             job->scope.template_count, witnesses};
}

static oc_status set_scope(oc_job *job) {
    const oc_job_request *request = &job->request;
    if (request->first_template_id >= job->bank.count)
        return OC_FAIL(OC_ERROR_VALUE,
                       "%s: --start-template-id is %u, but its templates are 0 to %u",
                       request->bank_path, request->first_template_id, job->bank.count - 1);
    const uint32_t left = job->bank.count - request->first_template_id;
    job->scope = (oc_checkpoint_scope){
        .member_count = request->inputs.count,
        .first_template_id = request->first_template_id,
        .template_count =
            request->template_count ? oc_min_u32(request->template_count, left) : left,
    };
    /* A checkpoint without witnesses cannot continue a run with them. */
    const bool has_witnesses = request->witness_paths.count > 0;
    job->scope.job_hash =
        hash_with_range(job, oc_hash(has_witnesses, job->search_hashes,
                                     request->inputs.count * sizeof *job->search_hashes));
    if (has_witnesses)
        OC_NEW(job->witnesses, 2 * (size_t)job->scope.template_count);
    return OC_OK;
}

oc_status oc_job_open(const oc_job_request *request, oc_job *job) {
    *job = (oc_job){.request = *request};
    const uint32_t member_count = request->inputs.count;
    if (member_count == 0)
        return OC_FAIL(OC_ERROR_FILE_KIND, "no workunit: name one with -i; see --help");
    if (!request->bank_path)
        return OC_FAIL(OC_ERROR_FILE_KIND, "no template bank: name one with -t");
    OC_TRY(oc_bank_read(request->bank_path, &job->bank));
    for (uint32_t place = 0; place < job->bank.count; place++)
        job->bank.orbits[place] = oc_orbit_in_single(job->bank.orbits[place]);
    if (request->zaplist_path && !request->settings.whiten) {
        oc_log(OC_LOG_WARNING, "%s is ignored: zapping needs -W", request->zaplist_path);
        job->request.zaplist_path = NULL;
    }
    if (job->request.zaplist_path)
        OC_TRY(oc_zaplist_read(request->zaplist_path, &job->zaplist));

    OC_NEW(job->search_hashes, member_count);
    for (uint32_t member = 0; member < member_count; member++)
        OC_TRY(check_member(job, member));
    return set_scope(job);
}

void oc_job_close(oc_job *job) {
    free(job->bank.orbits);
    free(job->zaplist.bands);
    free(job->search_hashes);
    free(job->witnesses);
}

static bool names_file(const char *const *paths, uint32_t count, const char *path) {
    for (uint32_t place = 0; place < count; place++)
        if (paths[place] && oc_same_file(path, paths[place]))
            return true;
    return false;
}

static oc_status check_output(const oc_job_request *request, const char *path,
                              uint32_t earlier_outputs, uint32_t earlier_witnesses) {
    const char *const shared_inputs[] = {request->bank_path, request->zaplist_path};
    if (names_file(request->inputs.items, request->inputs.count, path) ||
        names_file(shared_inputs, OC_COUNT_OF(shared_inputs), path))
        return OC_FAIL(OC_ERROR_FILE_KIND, "%s: it is an input, and would be overwritten", path);
    if (names_file(request->outputs.items, earlier_outputs, path) ||
        names_file(request->witness_paths.items, earlier_witnesses, path))
        return OC_FAIL(OC_ERROR_FILE_KIND, "%s: it is named as an output twice", path);
    return oc_check_writable(path);
}

oc_status oc_job_check_outputs(const oc_job_request *request) {
    const oc_text_list *outputs = &request->outputs, *witnesses = &request->witness_paths;
    if (outputs->count != request->inputs.count)
        return OC_FAIL(OC_ERROR_FILE_KIND, "each -i needs its own -o, but there are %u and %u",
                       request->inputs.count, outputs->count);
    if (witnesses->count > 0 && witnesses->count != outputs->count)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "each -o needs its own --witness-file, but there are %u and %u",
                       outputs->count, witnesses->count);
    for (uint32_t member = 0; member < outputs->count; member++)
        OC_TRY(check_output(request, outputs->items[member], member, 0));
    for (uint32_t member = 0; member < witnesses->count; member++)
        OC_TRY(check_output(request, witnesses->items[member], outputs->count, member));
    return request->checkpoint_path
               ? check_output(request, request->checkpoint_path, outputs->count, witnesses->count)
               : OC_OK;
}

static oc_status fill_task(const oc_job *job, uint32_t member, oc_workunit *workunit,
                           oc_task *task) {
    uint64_t search_hash;
    OC_TRY(read_member(job, member, workunit, &task->sizes, &search_hash));
    if (search_hash != job->search_hashes[member])
        return OC_FAIL(OC_ERROR_IO, "%s: it changed during the run",
                       job->request.inputs.items[member]);
    task->settings = job->request.settings;
    task->zaplist = job->zaplist;
    oc_free_pages(task->series);
    OC_NEW_PAGES(task->series, task->sizes.sample_count);
    oc_workunit_decode(workunit, task->series);
    return OC_OK;
}

oc_status oc_job_read_task(const oc_job *job, uint32_t member, oc_task *task) {
    oc_workunit workunit;
    const oc_status status = fill_task(job, member, &workunit, task);
    oc_workunit_free(&workunit);
    return status;
}
