#include "library/beam/beam.h"

#include "demod/integers.h"
#include "demod/methods/methods.h"
#include "formats/filterbank/channel_list.h"
#include "formats/lists/bank_file.h"
#include "wrappers/hash.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* While the host works for one searcher, the others keep the GPU busy. */
enum { MOST_SEARCHERS_PER_GPU = 16 };

/* Each is read once here, and not again for each trial. */
static oc_status read_lists(oc_beam *beam) {
    oc_request *request = &beam->request;
    OC_TRY(oc_open_zaplist(request, &beam->zaplist));
    request->zaplist = beam->zaplist.count > 0 ? &beam->zaplist : NULL;
    request->zaplist_path = NULL;
    if (!request->bank_path || request->bank || oc_bank_setting_given(request))
        return OC_OK; /* a plan refuses two banks */
    OC_TRY(oc_bank_read(request->bank_path, request->bank_format, &beam->bank));
    request->bank = &beam->bank;
    request->bank_path = NULL;
    return OC_OK;
}

static oc_status open_filterbank(oc_beam *beam, oc_text_list paths) {
    const oc_request *request = &beam->request;
    const oc_filterbank_options options = {request->reading.signedness,
                                           request->beam.polarisations};
    OC_TRY(oc_filterbank_open(paths, options, &beam->filterbank));
    beam->name = beam->filterbank.name;
    beam->header = beam->filterbank.header;
    if (!oc_request_has(request, "dm-max"))
        return OC_FAIL(OC_ERROR_VALUE, "%s is a filterbank, so give the highest DM with --dm-max",
                       beam->name);
    oc_dm_plan plan;
    oc_status status = oc_plan_dms(&beam->filterbank, request->beam.dms, &plan);
    if (status == OC_OK && !(beam->trials = oc_allocate(plan.count, sizeof *beam->trials)))
        status = OC_ERROR_MEMORY;
    for (; status == OC_OK && beam->trial_count < plan.count; beam->trial_count++) {
        const oc_dm_trial dm = plan.trials[beam->trial_count];
        const uint32_t count = oc_trial_sample_count(&beam->filterbank, dm.downsampling);
        beam->trials[beam->trial_count] = (oc_beam_trial){
            dm, NULL, count, count * dm.downsampling * beam->header.sample_us * 1e-6,
            .found.hash = oc_hash(dm.downsampling, &dm.dm, sizeof dm.dm)};
        beam->stream.most_dm =
            1.1 * dm.dm; /* a candidate's DM may be refined past the last trial */
    }
    beam->dm_decimals = plan.decimals;
    free(plan.trials);
    return status;
}

static void note_bad_file(oc_beam *beam) {
    oc_log(OC_LOG_WARNING, "%s; this trial is skipped", oc_error_message());
    if (beam->bad_file_count < OC_LISTED_BAD_FILES)
        snprintf(beam->bad_file_messages[beam->bad_file_count], sizeof *beam->bad_file_messages,
                 "%s", oc_error_message());
    beam->bad_file_count++;
}

static oc_status add_trial_file(oc_beam *beam, const char *path) {
    if (oc_is_stream(path))
        return OC_FAIL(OC_ERROR_FILE_KIND, "%s: a trial is read twice, so it cannot be a pipe",
                       path);
    oc_read_options reading = beam->request.reading;
    reading.skips_samples = true;
    oc_observation series;
    OC_TRY(oc_observation_read(path, reading, &series));
    oc_observation_free(&series);
    series.stretches = NULL;
    series.stretch_count = 0;
    if (isnan(series.dm_pc_per_cm3))
        return OC_FAIL(OC_ERROR_VALUE, "%s: its header has no DM", path);
    oc_sizes sizes;
    const oc_settings settings = oc_settings_for(&beam->request, beam->request.settings.method);
    if (oc_compute_sizes(&settings, series.sample_count, series.sample_us, &sizes) != OC_OK)
        return OC_FAIL(OC_ERROR_VALUE, "%s: %s", path, oc_error_message());
    beam->trials[beam->trial_count++] =
        (oc_beam_trial){{series.dm_pc_per_cm3, 1},
                        path,
                        series.sample_count,
                        series.unpadded_count * series.sample_us * 1e-6,
                        .found.hash = series.content_hash};
    if (!beam->name || series.dm_pc_per_cm3 < beam->header.dm_pc_per_cm3) {
        beam->name = path;
        beam->header = series;
    }
    return OC_OK;
}

static int lowest_dm_first(const void *first, const void *second) {
    const oc_beam_trial *a = first, *b = second;
    if (a->dm.dm != b->dm.dm)
        return a->dm.dm < b->dm.dm ? -1 : 1;
    return strcmp(a->path, b->path);
}

/* A pattern such as trials/DM* names both files of each of PRESTO's pairs. */
static void drop_repeated_trials(oc_beam *beam) {
    uint32_t count = 1;
    for (uint32_t index = 1; index < beam->trial_count; index++) {
        const oc_beam_trial *trial = &beam->trials[index], *last = &beam->trials[count - 1];
        if (trial->dm.dm != last->dm.dm || trial->found.hash != last->found.hash)
            beam->trials[count++] = *trial;
    }
    beam->trial_count = count;
}

static oc_status open_trial_files(oc_beam *beam, oc_text_list paths) {
    static const char *const filterbank_settings[] = {"dm-min",
                                                      "dm-max",
                                                      "dm-step",
                                                      "dm-loss",
                                                      "no-mask",
                                                      "ignore-channels",
                                                      "ignore-channels-file",
                                                      "polarisations"};
    if (paths.count > OC_MOST_DM_TRIALS)
        return OC_FAIL(OC_ERROR_VALUE, "a beam has at most %d trials, not %u", OC_MOST_DM_TRIALS,
                       paths.count);
    OC_NEW(beam->trials, paths.count);
    for (uint32_t index = 0; index < paths.count; index++) {
        const oc_status status = add_trial_file(beam, paths.items[index]);
        if (status == OC_ERROR_MEMORY || (status != OC_OK && paths.count == 1))
            return status;
        if (status != OC_OK)
            note_bad_file(beam);
        OC_TRY(oc_poll(beam->poller));
    }
    if (beam->trial_count == 0)
        return OC_FAIL(OC_ERROR_VALUE, "none of the %u files is a DM trial that can be searched",
                       paths.count);
    for (size_t index = 0; index < OC_COUNT_OF(filterbank_settings); index++)
        if (oc_request_has(&beam->request, filterbank_settings[index]))
            return OC_FAIL(OC_ERROR_VALUE,
                           "--%s is for a filterbank, but %s is dedispersed already",
                           filterbank_settings[index], beam->name);
    qsort(beam->trials, beam->trial_count, sizeof *beam->trials, lowest_dm_first);
    drop_repeated_trials(beam);
    beam->dm_decimals = 2;
    return OC_OK;
}

/* Identical cards share the work. A slower one beside them would only hold up each batch. */
static oc_status list_devices(oc_beam *beam, const oc_device *best) {
    const uint32_t named = beam->request.engine.options.device;
    if (!oc_runs_on_gpus(beam->backend) || named != OC_BEST_DEVICE) {
        beam->devices[beam->device_count++] = named;
        return OC_OK;
    }
    oc_device_list list;
    OC_TRY(beam->backend->list_devices(&list));
    for (uint32_t index = 0; index < list.count; index++)
        if (strcmp(list.devices[index].name, best->name) == 0 &&
            strcmp(list.devices[index].driver, best->driver) == 0)
            beam->devices[beam->device_count++] = index;
    return beam->device_count ? OC_OK : OC_FAIL(OC_ERROR_NO_DEVICE, "%s has gone", best->name);
}

/* The searchers of a GPU share a quarter of its memory. */
static uint32_t most_searchers_on(const oc_beam *beam, const oc_device *device,
                                  const oc_sizes *sizes) {
    const double gpu_bytes_per_searcher = 4e8 + 56.0 * sizes->fft_length;
    const uint32_t thread_count = oc_threads_of(&beam->request.engine);
    const double for_each =
        device->is_gpu ? (double)device->memory_bytes / 4 / gpu_bytes_per_searcher : 1;
    const uint32_t count =
        oc_runs_on_gpus(beam->backend)
            ? beam->device_count * (uint32_t)fmax(1, fmin(MOST_SEARCHERS_PER_GPU, for_each))
            : thread_count;
    return oc_min_u32(oc_min_u32(count, thread_count), beam->trial_count);
}

static oc_status plan_devices_and_memory(oc_beam *beam, const oc_engine *engine) {
    beam->backend = engine->backend;
    /* A GPU would wait for the host's whitening, and rounds in its own way in any case. */
    beam->first_plan.members->settings.whitens_in_blocks = oc_runs_on_gpus(beam->backend);
    beam->prepares_on_gpus = oc_runs_on_gpus(beam->backend) && !beam->request.is_staged &&
                             beam->first_plan.members->settings.method->cleans;
    OC_TRY(list_devices(beam, &engine->device));
    beam->keeps_on_gpu = beam->prepares_on_gpus && beam->has_filterbank && beam->device_count == 1;
    oc_log_engine(engine);
    oc_engine_options options = beam->request.engine.options;
    options.device = beam->devices[0];
    options.thread_count = oc_threads_of(&beam->request.engine);
    oc_sizes longest = beam->first_plan.members->sizes;
    for (const oc_beam_trial *trial = beam->trials; trial < beam->trials + beam->trial_count;
         trial++)
        if (trial->sample_count > longest.sample_count)
            OC_TRY(oc_compute_sizes(&beam->first_plan.members->settings, trial->sample_count,
                                    longest.sample_us, &longest));
    oc_memory_needs needs = {beam->request.beam.memory_gb, &longest, options.thread_count,
                             most_searchers_on(beam, &engine->device, &longest),
                             .is_staged = beam->request.is_staged};
    if (beam->has_filterbank) {
        OC_TRY(oc_open_dedisperser(beam->backend, &options, &beam->stream.dedisperser));
        needs.filterbank = &beam->filterbank;
        needs.most_dm = beam->stream.most_dm;
        needs.most_window_bytes = beam->stream.dedisperser->most_window_bytes;
        const size_t most_batch_bytes = beam->stream.dedisperser->most_batch_bytes;
        beam->keeps_on_gpu &= most_batch_bytes >= longest.sample_count * sizeof(float);
        needs.most_batch_bytes = beam->keeps_on_gpu ? most_batch_bytes : SIZE_MAX;
    }
    return oc_plan_memory(&needs, &beam->memory);
}

/* Planning the first trial finds any bad setting before the long work starts. */
static oc_status plan_search(oc_beam *beam) {
    oc_observation series = beam->header;
    oc_stretch whole = {0, series.sample_count};
    if (beam->has_filterbank)
        series = oc_trial_series(&beam->filterbank, beam->trials->dm, NULL, &whole);
    series.stretches = &whole;
    series.stretch_count = 1;
    OC_TRY(oc_plan_for_series(&beam->request, beam->name, &series, &beam->bank_maker,
                              &beam->first_plan));
    const oc_options_line options =
        oc_options_line_of(&beam->request, &beam->first_plan.members->settings);
    uint64_t hash = oc_hash(0, options.text, strlen(options.text));
    hash = oc_hash(hash, beam->zaplist.bands, beam->zaplist.count * sizeof *beam->zaplist.bands);
    beam->search_hash = beam->request.bank ? oc_bank_hash(hash, beam->request.bank) : hash;

    oc_engine *engine;
    OC_TRY(oc_open_engine(&beam->request.engine, &engine));
    const oc_status status = plan_devices_and_memory(beam, engine);
    oc_engine_close(engine);
    return status;
}

static oc_status mask_filterbank(oc_beam *beam, bool *is_ignored) {
    const oc_beam_request *request = &beam->request.beam;
    const oc_filterbank *filterbank = &beam->filterbank;
    if (request->ignored_channels)
        OC_TRY(oc_parse_channel_list(request->ignored_channels, filterbank, is_ignored));
    if (request->ignored_channels_path)
        OC_TRY(oc_read_channel_list(request->ignored_channels_path, filterbank, is_ignored));
    oc_log(OC_LOG_INFO, "%s: %.6g s in %u channels from %.6g to %.6g MHz, with samples of %.6g us",
           beam->name, beam->trials->span_s, filterbank->channel_count,
           oc_channel_centre_mhz(filterbank, filterbank->channel_count - 1), filterbank->top_mhz,
           filterbank->header.sample_us);
    beam->stream.reader = (oc_block_reader){filterbank, beam->memory.reader_count, beam->poller};
    beam->stream.mask = &beam->mask;
    beam->stream.clock = &beam->clock;
    beam->stream.window_bytes = beam->memory.window_bytes;
    oc_enter_stage(&beam->clock, "masking");
    OC_TRY(oc_make_mask(&beam->stream.reader, is_ignored, !request->skips_masking, &beam->mask));
    const oc_mask_summary summary = oc_summarise_mask(&beam->mask);
    oc_log(summary.masked_share > 0.5 ? OC_LOG_WARNING : OC_LOG_INFO,
           "%s: %.1f%% of the data are masked, with %u whole channel%s", beam->name,
           100 * summary.masked_share, summary.masked_channel_count,
           oc_plural(summary.masked_channel_count));
    const double layout[] = {filterbank->top_mhz, filterbank->header.channel_mhz,
                             filterbank->header.sample_us, request->skips_masking};
    beam->search_hash = oc_hash(beam->search_hash ^ beam->mask.data_hash, layout, sizeof layout);
    beam->search_hash = oc_hash(beam->search_hash, is_ignored, filterbank->channel_count);
    return OC_OK;
}

oc_status oc_beam_open(const oc_request *request, oc_text_list paths, oc_poller poller,
                       oc_beam **opened) {
    OC_NEW(*opened, 1);
    oc_beam *beam = *opened;
    oc_enter_stage(&beam->clock, "set-up");
    beam->request = *request;
    beam->poller = beam->bank_maker.poller = poller;
    /* Trials get the same search in any format, although a workunit alone would get another. */
    if (!request->settings.method)
        OC_TRY(oc_request_set(&beam->request, "method", "method", oc_general_method->name));
    if (!request->revision)
        beam->request.revision = oc_revision_of(beam->request.settings.method, 0)->revision;
    if (paths.count == 0)
        return OC_FAIL(OC_ERROR_FILE_KIND, "name a filterbank, or the DM trials of a beam");
    OC_TRY(read_lists(beam));
    uint32_t filterbank_count = 0;
    for (uint32_t index = 0; index < paths.count; index++)
        filterbank_count += oc_is_filterbank(paths.items[index]);
    /* A damaged filterbank must fail as one, and not be skipped as a bad trial. */
    beam->has_filterbank = 2 * filterbank_count >= paths.count ||
                           (paths.count == 1 && oc_request_has(request, "dm-max"));
    OC_TRY(beam->has_filterbank ? open_filterbank(beam, paths) : open_trial_files(beam, paths));
    OC_TRY(plan_search(beam));
    if (!beam->has_filterbank)
        return OC_OK;
    for (int index = 0; index <= beam->memory.has_two_batches; index++)
        OC_NEW_PAGES(beam->batches[index], beam->memory.batch_bytes / sizeof(float));
    bool *is_ignored;
    OC_NEW(is_ignored, beam->filterbank.channel_count);
    const oc_status status = mask_filterbank(beam, is_ignored);
    free(is_ignored);
    return status;
}

void oc_beam_close(oc_beam *beam) {
    if (!beam)
        return;
    if (beam->stream.dedisperser)
        beam->stream.dedisperser->close(beam->stream.dedisperser);
    oc_free_pages(beam->stream.window.codes);
    oc_free_pages(beam->batches[0]);
    oc_free_pages(beam->batches[1]);
    oc_mask_free(&beam->mask);
    oc_filterbank_close(&beam->filterbank);
    for (uint32_t index = 0; index < beam->trial_count; index++)
        oc_trial_rows_free(&beam->trials[index].found);
    free(beam->trials);
    oc_search_plan_close(&beam->first_plan);
    free(beam->bank_maker.bank.templates);
    free(beam->bank.templates);
    oc_zaplist_free(&beam->zaplist);
    free(beam);
}

oc_path oc_trial_name(const oc_beam *beam, const oc_beam_trial *trial) {
    return trial->path ? oc_path_of("%s", trial->path)
                       : oc_path_of("DM %.*f", beam->dm_decimals, trial->dm.dm);
}

/* Whole rounds of trials leave no searcher idle at the end of a batch. */
uint32_t oc_batch_capacity(const oc_beam *beam, uint32_t sample_count) {
    const size_t room = beam->memory.batch_bytes / sizeof(float) / sample_count;
    const uint32_t count = (uint32_t)fmin(OC_MOST_DM_TRIALS, (double)room),
                   round = beam->memory.searcher_count;
    return count > round ? count - count % round : count;
}

oc_status oc_dedisperse_batch(oc_beam *beam, const uint32_t *indices, uint32_t count,
                              oc_sample_room batch, uint32_t *taken_count) {
    const oc_beam_trial *first = &beam->trials[*indices];
    const uint32_t room = oc_batch_capacity(beam, first->sample_count);
    oc_dm_trial *dms;
    OC_NEW(dms, count);
    uint32_t taken = 0;
    for (; taken < count && taken < room &&
           beam->trials[indices[taken]].dm.downsampling == first->dm.downsampling;
         taken++)
        dms[taken] = beam->trials[indices[taken]].dm;
    *taken_count = taken;
    oc_enter_stage(&beam->clock, "dedispersion");
    const oc_status status = oc_dedisperse(&beam->stream, dms, taken, batch);
    free(dms);
    return status;
}

oc_status oc_read_trial(const oc_beam *beam, const oc_beam_trial *trial, oc_observation *series) {
    oc_read_options reading = beam->request.reading;
    reading.is_quiet = true;
    OC_TRY(oc_observation_read(trial->path, reading, series));
    if (series->content_hash == trial->found.hash)
        return OC_OK;
    oc_observation_free(series);
    return OC_FAIL(OC_ERROR_IO, "%s: it changed during the run", trial->path);
}
