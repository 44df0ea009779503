#include "beam/dedispersion/subbands.h"

#include "demod/integers.h"
#include "kernels/cpu/plan.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"
#include "wrappers/wide_vectors.h"

#include <stdlib.h>
#include <string.h>

/* A tile is a stretch of time in all trials. Its subbands are taken a group at a time, so that the
 * sums of their patterns stay in the nearest cache while the trials use them. */
enum {
    TILE_PAIRS = OC_ADDED_WORDS,
    TILE_SAMPLES = 2 * TILE_PAIRS,
    TILES_PER_ITEM = 16,
    GROUP_SUBBANDS = 8,
    GROUP_CHANNELS = GROUP_SUBBANDS * OC_SUBBAND_CHANNELS,
};

/* Trials whose subband starts further apart than a tile's length would share no sum. */
enum {
    MOST_SPREAD = TILE_SAMPLES,
    MOST_PATTERN_PAIRS = TILE_PAIRS + MOST_SPREAD / 2 + OC_VECTOR_WORDS,
    MOST_GROUP_PATTERNS = GROUP_SUBBANDS * OC_MOST_DEDISPERSED_TRIALS,
};

typedef struct {
    uint32_t first_channel, channel_count;
    uint32_t delays[OC_SUBBAND_CHANNELS]; /* of the earliest trial that has this pattern */
    uint32_t spread;                      /* from that to the latest */
    uint32_t even, odd;                   /* where its sums are kept; they are equally many */
} pattern;

typedef struct {
    uint32_t subband_count, pattern_count;
    pattern *patterns;
    /* Where each trial finds each subband's sums, for its even samples and for its odd ones. */
    uint32_t starts[OC_MOST_DEDISPERSED_TRIALS][2][GROUP_SUBBANDS];
} group;

/* Each thread has one. */
typedef struct {
    uint16_t pattern_sums[MOST_GROUP_PATTERNS * 2 * MOST_PATTERN_PAIRS];
    uint16_t short_totals[OC_MOST_DEDISPERSED_TRIALS][2][TILE_PAIRS];
    int32_t totals[OC_MOST_DEDISPERSED_TRIALS][2][TILE_PAIRS];
} workspace;

typedef struct {
    oc_channel_adder adder;
    const oc_window *window;
    const oc_dedispersion *work;
    group *groups;
    uint32_t group_count;
    pattern *patterns; /* of one group after another */
    workspace *workspaces;
} summer;

/* Widens the pattern to take in a trial with these delays, if it can. */
static bool takes_in(pattern *shared, const uint32_t *delays) {
    const uint32_t earliest = oc_min_u32(*shared->delays, *delays);
    const uint32_t spread = oc_max_u32(*shared->delays + shared->spread, *delays) - earliest;
    for (uint32_t channel = 1; channel < shared->channel_count; channel++)
        if (delays[channel] - *delays != shared->delays[channel] - *shared->delays)
            return false;
    if (spread > MOST_SPREAD)
        return false;
    if (*delays == earliest)
        memcpy(shared->delays, delays, shared->channel_count * sizeof *delays);
    shared->spread = spread;
    return true;
}

static void plan_subband(const summer *self, uint32_t first_channel, uint32_t *used_words,
                         group *own) {
    const uint32_t trial_count = self->work->trial_count, width = self->window->channel_count;
    pattern *const first = own->patterns + own->pattern_count;
    pattern *end = first, *chosen[OC_MOST_DEDISPERSED_TRIALS];
    for (size_t trial = 0; trial < trial_count; trial++) {
        const uint32_t *delays = self->work->delays + trial * width + first_channel;
        pattern *shared = first;
        while (shared < end && !takes_in(shared, delays))
            shared++;
        if (shared == end) {
            *end++ =
                (pattern){first_channel, oc_min_u32(OC_SUBBAND_CHANNELS, width - first_channel)};
            memcpy(shared->delays, delays, shared->channel_count * sizeof *delays);
        }
        chosen[trial] = shared;
    }
    for (pattern *shared = first; shared < end; shared++) {
        const uint32_t pair_count =
            oc_round_up(TILE_PAIRS + oc_divide_up(shared->spread, 2), OC_VECTOR_WORDS);
        shared->even = *used_words;
        shared->odd = shared->even + pair_count;
        *used_words = shared->odd + pair_count;
    }
    for (size_t trial = 0; trial < trial_count; trial++)
        for (uint32_t parity = 0; parity < 2; parity++) {
            const pattern *shared = chosen[trial];
            const uint32_t sample =
                self->work->delays[trial * width + first_channel] - *shared->delays + parity;
            own->starts[trial][parity][own->subband_count] =
                (sample % 2 ? shared->odd : shared->even) + sample / 2;
        }
    own->pattern_count += (uint32_t)(end - first);
    own->subband_count++;
}

static oc_status plan(summer *self, unsigned thread_count) {
    const uint32_t channel_count = self->window->channel_count;
    self->group_count = oc_divide_up(channel_count, GROUP_CHANNELS);
    OC_NEW(self->groups, self->group_count);
    OC_NEW(self->patterns, (size_t)self->group_count * MOST_GROUP_PATTERNS);
    OC_NEW_PAGES(self->workspaces, thread_count);
    pattern *unused = self->patterns;
    for (uint32_t index = 0; index < self->group_count; index++) {
        group *own = &self->groups[index];
        own->patterns = unused;
        uint32_t used_words = 0;
        for (uint32_t channel = index * GROUP_CHANNELS;
             channel < channel_count && own->subband_count < GROUP_SUBBANDS;
             channel += OC_SUBBAND_CHANNELS)
            plan_subband(self, channel, &used_words, own);
        unused += own->pattern_count;
    }
    return OC_OK;
}

static const uint8_t *codes_of(const oc_window *window, uint32_t channel, uint32_t sample) {
    return window->codes + channel * window->stride + sample;
}

static void sum_patterns(const summer *self, const group *own, uint32_t first, uint16_t *sums) {
    for (const pattern *shared = own->patterns; shared < own->patterns + own->pattern_count;
         shared++) {
        const uint8_t *channels[OC_SUBBAND_CHANNELS];
        for (uint32_t index = 0; index < shared->channel_count; index++)
            channels[index] = codes_of(self->window, shared->first_channel + index,
                                       first + shared->delays[index]);
        self->adder.sum_codes(channels, shared->channel_count, shared->odd - shared->even,
                              sums + shared->even, sums + shared->odd);
    }
}

/* The processor cannot foresee reads from a thousand channels at once. The last trial usually has
 * the longest delays, and so is the first to need each code. */
static void prefetch(const summer *self, uint32_t channel, uint32_t first) {
    const uint32_t width = self->window->channel_count;
    if (channel >= width)
        return;
    const uint32_t delay =
        self->work->delays[(size_t)(self->work->trial_count - 1) * width + channel];
    for (uint32_t ahead = OC_CACHE_LINE_BYTES; ahead <= TILE_SAMPLES; ahead += OC_CACHE_LINE_BYTES)
        __builtin_prefetch(codes_of(self->window, channel, first + delay + ahead));
}

static void add_group(const summer *self, uint32_t index, uint32_t first, workspace *room) {
    const group *own = &self->groups[index];
    sum_patterns(self, own, first, room->pattern_sums);
    for (uint32_t trial = 0; trial < self->work->trial_count; trial++) {
        if (trial < GROUP_CHANNELS)
            prefetch(self, (index + 1) * GROUP_CHANNELS + trial, first);
        for (int parity = 0; parity < 2; parity++)
            self->adder.add_words(room->pattern_sums, own->starts[trial][parity],
                                  own->subband_count, room->short_totals[trial][parity]);
    }
}

static void empty_short_totals(uint32_t trial_count, workspace *room) {
    for (uint32_t trial = 0; trial < trial_count; trial++)
        for (int parity = 0; parity < 2; parity++)
            for (int pair = 0; pair < TILE_PAIRS; pair++) {
                room->totals[trial][parity][pair] += room->short_totals[trial][parity][pair];
                room->short_totals[trial][parity][pair] = 0;
            }
}

OC_WITH_WIDE_VECTORS static void sum_tile(const summer *self, uint32_t first, workspace *room) {
    const oc_dedispersion *work = self->work;
    for (uint32_t index = 0; index < self->group_count; index++) {
        add_group(self, index, first, room);
        if ((index + 1) * GROUP_CHANNELS % OC_MOST_SUMMED_CHANNELS == 0 ||
            index + 1 == self->group_count)
            empty_short_totals(work->trial_count, room);
    }
    const int32_t levels = OC_LEVEL_CODE * (int32_t)self->window->channel_count;
    for (size_t trial = 0; trial < work->trial_count; trial++) {
        float samples[TILE_SAMPLES];
        for (int pair = 0; pair < TILE_PAIRS; pair++)
            for (int parity = 0; parity < 2; parity++)
                samples[2 * pair + parity] = (float)(room->totals[trial][parity][pair] - levels);
        memset(room->totals[trial], 0, sizeof *room->totals);
        memcpy(work->series.on_host + trial * work->series_stride + first, samples,
               oc_min_u32(TILE_SAMPLES, work->sample_count - first) * sizeof *samples);
    }
}

static void sum_tiles(void *context, unsigned thread, uint32_t item) {
    const summer *self = context;
    const uint32_t first = item * TILES_PER_ITEM * TILE_SAMPLES;
    const uint32_t end =
        oc_min_u32(first + TILES_PER_ITEM * TILE_SAMPLES, self->work->sample_count);
    for (uint32_t sample = first; sample < end; sample += TILE_SAMPLES)
        sum_tile(self, sample, &self->workspaces[thread]);
}

oc_status oc_dedisperse_in_subbands(oc_channel_adder adder, unsigned thread_count,
                                    const oc_window *window, const oc_dedispersion *work) {
    summer self = {adder, window, work};
    const oc_status status = plan(&self, thread_count);
    if (status == OC_OK)
        oc_parallel_for(thread_count,
                        oc_divide_up(work->sample_count, TILES_PER_ITEM * TILE_SAMPLES), sum_tiles,
                        &self);
    free(self.groups);
    free(self.patterns);
    oc_free_pages(self.workspaces);
    return status;
}
