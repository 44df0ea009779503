/* Dedisperses a filterbank of any size through one window. If the whole observation fits into the
 * window, it is read once for each downsampling, and otherwise again for each batch of trials. */
#ifndef OC_STREAM_H
#define OC_STREAM_H

#include "beam/dedispersion/dedisperser.h"
#include "beam/dedispersion/dm_plan.h"
#include "beam/stage_clock.h"

/* Set the first six, and start the rest with zeros. Release `window.codes` with oc_free_pages().
 */
typedef struct {
    oc_block_reader reader;
    oc_mask *mask;
    oc_dedisperser *dedisperser;
    oc_stage_clock *clock;
    double most_dm;      /* of any trial */
    size_t window_bytes; /* at least oc_least_window_bytes() */

    oc_window window;
    bool is_filled, is_new, has_levelled_all;
} oc_stream;

/* The window that holds everything at full resolution, and the smallest that makes good headway. */
size_t oc_whole_window_bytes(const oc_filterbank *filterbank, double most_dm);
size_t oc_least_window_bytes(const oc_filterbank *filterbank, double most_dm);

/* All trials with one downsampling are equally long, so that they share a bank and an FFT. The end
 * of a trial therefore lacks the lowest channels, whose pulses came after the data end. */
static inline uint32_t oc_trial_sample_count(const oc_filterbank *filterbank,
                                             uint32_t downsampling) {
    return filterbank->header.sample_count / downsampling;
}

/* Moves the window through the observation. Each time, `visit` may sum `sample_count` samples from
 * the window's start at any DM, and the next window starts after those. */
typedef oc_status oc_window_visitor(void *context, const oc_window *window, uint32_t sample_count);
oc_status oc_for_each_window(oc_stream *stream, uint32_t downsampling, oc_window_visitor *visit,
                             void *context);

/* Each channel's delay, for one trial after another. Release them with free(). */
oc_status oc_list_delays(const oc_filterbank *filterbank, const oc_dm_trial *trials, uint32_t count,
                         uint32_t **delays);

/* The trials have one downsampling. `series` gets the samples of one after another, timed as at the
 * centre of the highest channel. */
oc_status oc_dedisperse(oc_stream *stream, const oc_dm_trial *trials, uint32_t count,
                        oc_sample_room series);

/* A trial as a series. It borrows the samples and `stretch`, so it must not be freed. */
oc_observation oc_trial_series(const oc_filterbank *filterbank, oc_dm_trial trial, float *samples,
                               oc_stretch *stretch);

#endif
