/* Sums a window's channels along the delays of several DMs. The sums are of whole numbers, with no
 * shortcut, so every back end gives the same bits. */
#ifndef OC_DEDISPERSER_H
#define OC_DEDISPERSER_H

#include "beam/masking/levelling.h"
#include "kernels/backends.h"

/* The kernels work in whole vectors, so they may read this far past the last sample that counts. */
enum { OC_WINDOW_MARGIN = 512 };

enum { OC_MOST_DEDISPERSED_TRIALS = 64 }; /* in one call */

/* Room for samples, either in the host's memory or in that of the dedisperser's GPU. */
typedef struct {
    float *on_host;
    oc_device_samples on_device;
} oc_sample_room;

static inline oc_sample_room oc_room_after(oc_sample_room room, size_t sample_count) {
    if (room.on_host)
        room.on_host += sample_count;
    else
        room.on_device.first += sample_count;
    return room;
}

typedef struct {
    const uint32_t *delays; /* of each channel, for one trial after another */
    uint32_t trial_count;
    /* Sample `t` of a trial gets the sum of each channel's code at `t` plus its delay, less their
     * levels. `t` counts from the start of the window. */
    uint32_t sample_count;
    oc_sample_room series;
    size_t series_stride; /* from one trial to the next */
} oc_dedispersion;

/* Each back end extends this, as the first member of its own state. */
typedef struct oc_dedisperser oc_dedisperser;
struct oc_dedisperser {
    size_t most_window_bytes;
    /* A window that is not `new` has the same codes as in the last call. */
    oc_status (*run)(oc_dedisperser *self, const oc_window *window, bool is_new,
                     const oc_dedispersion *work);
    void (*close)(oc_dedisperser *self);

    /* Only a GPU has these. An engine that is opened beside it can read its batches. */
    struct oc_gpu *gpu;
    size_t most_batch_bytes;
    /* Number 0 or 1, which lasts until the next call for it. */
    oc_status (*make_batch)(oc_dedisperser *self, int number, size_t bytes, oc_sample_room *batch);
};

/* `options` has a thread count, and for a GPU its number. Each of these sets `*dedisperser` early:
 * close it even after a failure, unless it is NULL. */
oc_status oc_open_dedisperser(const oc_backend *backend, const oc_engine_options *options,
                              oc_dedisperser **dedisperser);

/* One sample of one trial, as plainly as it can be written. The others must agree with it. */
static inline float oc_dedisperse_sample(const oc_window *window, const uint32_t *delays,
                                         uint32_t sample) {
    int32_t sum = 0;
    for (uint32_t channel = 0; channel < window->channel_count; channel++)
        sum += window->codes[channel * window->stride + delays[channel] + sample] - OC_LEVEL_CODE;
    return (float)sum;
}

#endif
