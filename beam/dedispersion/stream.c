#include "beam/dedispersion/stream.h"

#include "demod/integers.h"
#include "kernels/cpu/plan.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* The whole blocks that must follow the last sample that is summed. */
static uint32_t overlap_samples(const oc_filterbank *filterbank, double most_dm,
                                uint32_t downsampling) {
    const uint32_t delay = oc_channel_delay(filterbank, (oc_dm_trial){most_dm, downsampling},
                                            filterbank->channel_count - 1);
    return oc_round_up(delay + OC_WINDOW_MARGIN, oc_block_spectra(filterbank) / downsampling);
}

/* With an odd number of cache lines between them, channels do not crowd each other out. */
static size_t stride_for(uint32_t sample_count) {
    return (size_t)(oc_divide_up(sample_count, OC_CACHE_LINE_BYTES) | 1) * OC_CACHE_LINE_BYTES;
}

static uint32_t whole_samples(const oc_filterbank *filterbank, double most_dm,
                              uint32_t downsampling) {
    return oc_block_count(filterbank) * (oc_block_spectra(filterbank) / downsampling) +
           overlap_samples(filterbank, most_dm, downsampling);
}

static size_t bytes_for(const oc_filterbank *filterbank, uint32_t sample_count) {
    return (stride_for(sample_count) + 2 * OC_CACHE_LINE_BYTES) * filterbank->channel_count;
}

size_t oc_whole_window_bytes(const oc_filterbank *filterbank, double most_dm) {
    return bytes_for(filterbank, whole_samples(filterbank, most_dm, 1));
}

size_t oc_least_window_bytes(const oc_filterbank *filterbank, double most_dm) {
    return bytes_for(filterbank, oc_min_u32(2 * overlap_samples(filterbank, most_dm, 1),
                                            whole_samples(filterbank, most_dm, 1)));
}

static oc_status move_window(oc_stream *stream, uint32_t downsampling, uint32_t first,
                             uint32_t count) {
    oc_window *window = &stream->window;
    if (stream->is_filled && window->downsampling == downsampling && window->first == first)
        return OC_OK;
    if (!window->codes)
        OC_NEW_PAGES(window->codes, stream->window_bytes);
    *window = (oc_window){window->codes,
                          stride_for(count),
                          stream->reader.filterbank->channel_count,
                          downsampling,
                          first,
                          count};
    stream->is_filled = false;
    const char *stage = oc_enter_stage(stream->clock, "levelling");
    OC_TRY(oc_fill_window(&stream->reader, stream->mask, window));
    oc_enter_stage(stream->clock, stage);
    stream->is_filled = stream->is_new = true;
    return OC_OK;
}

oc_status oc_for_each_window(oc_stream *stream, uint32_t downsampling, oc_window_visitor *visit,
                             void *context) {
    const oc_filterbank *filterbank = stream->reader.filterbank;
    const uint32_t block_samples = oc_block_spectra(filterbank) / downsampling;
    const size_t room = stream->window_bytes / filterbank->channel_count - 2 * OC_CACHE_LINE_BYTES;
    const uint32_t whole = whole_samples(filterbank, stream->most_dm, downsampling);
    const uint32_t count = room < whole ? (uint32_t)room / block_samples * block_samples : whole;
    const uint32_t step = count - overlap_samples(filterbank, stream->most_dm, downsampling);
    const uint32_t end = oc_trial_sample_count(filterbank, downsampling);
    for (uint32_t first = 0; first < end; first += step) {
        OC_TRY(move_window(stream, downsampling, first, count));
        OC_TRY(visit(context, &stream->window, oc_min_u32(step, end - first)));
    }
    stream->has_levelled_all = true;
    return OC_OK;
}

oc_status oc_list_delays(const oc_filterbank *filterbank, const oc_dm_trial *trials, uint32_t count,
                         uint32_t **delays) {
    const size_t channel_count = filterbank->channel_count;
    OC_NEW(*delays, count * channel_count);
    for (size_t trial = 0; trial < count; trial++)
        for (uint32_t channel = 0; channel < channel_count; channel++)
            (*delays)[trial * channel_count + channel] =
                oc_channel_delay(filterbank, trials[trial], channel);
    return OC_OK;
}

typedef struct {
    oc_stream *stream;
    const oc_dm_trial *trials;
    uint32_t count;
    oc_sample_room series;
} batch;

static oc_status sum_window(void *context, const oc_window *window, uint32_t sample_count) {
    const batch *all = context;
    oc_stream *stream = all->stream;
    const size_t stride = oc_trial_sample_count(stream->reader.filterbank, window->downsampling);
    for (uint32_t first = 0; first < all->count; first += OC_MOST_DEDISPERSED_TRIALS) {
        const uint32_t count = oc_min_u32(OC_MOST_DEDISPERSED_TRIALS, all->count - first);
        uint32_t *delays;
        OC_TRY(oc_list_delays(stream->reader.filterbank, all->trials + first, count, &delays));
        const oc_dedispersion work = {delays, count, sample_count,
                                      oc_room_after(all->series, first * stride + window->first),
                                      stride};
        const oc_status status =
            stream->dedisperser->run(stream->dedisperser, window, stream->is_new, &work);
        free(delays);
        OC_TRY(status);
        stream->is_new = false;
        OC_TRY(oc_poll(stream->reader.poller));
    }
    return OC_OK;
}

oc_status oc_dedisperse(oc_stream *stream, const oc_dm_trial *trials, uint32_t count,
                        oc_sample_room series) {
    return oc_for_each_window(stream, trials->downsampling, sum_window,
                              &(batch){stream, trials, count, series});
}

oc_observation oc_trial_series(const oc_filterbank *filterbank, oc_dm_trial trial, float *samples,
                               oc_stretch *stretch) {
    oc_observation series = filterbank->header;
    series.sample_count = series.unpadded_count =
        oc_trial_sample_count(filterbank, trial.downsampling);
    series.sample_us *= trial.downsampling;
    series.dm_pc_per_cm3 = trial.dm;
    series.samples = samples;
    *stretch = (oc_stretch){0, series.sample_count};
    series.stretches = stretch;
    series.stretch_count = 1;
    return series;
}
