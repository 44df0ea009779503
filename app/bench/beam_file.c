#include "app/bench/beam_file.h"

#include "demod/integers.h"
#include "formats/filterbank/synthetic_filterbank.h"
#include "wrappers/hash.h"
#include "wrappers/os/files.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <errno.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

enum { NOISE_BITS = 12, NOISE_VALUES = 1 << NOISE_BITS, CODES_PER_SIGMA = 16, LEVEL_CODE = 128 };
enum { PIECE_BYTES = 1 << 26, ITEM_SPECTRA = 64 };

/* This is the band of Arecibo's PALFA survey. */
static const double top_mhz = 1526, bandwidth_mhz = 300, sample_us = 64;

typedef struct {
    oc_beam_file request;
    oc_recipe recipe;
    oc_synthetic_band band;
    float noise[NOISE_VALUES]; /* in codes, with the level */
    float *pulses;             /* in codes; it starts as many samples early as the longest delay */
    uint32_t *starts;          /* of each channel within the pulses */
    uint8_t *piece;            /* the spectra that are written together */
    uint32_t first, count;     /* of those */
} generator;

static void make_spectra(void *context, unsigned thread, uint32_t item) {
    (void)thread;
    const generator *self = context;
    const size_t channel_count = self->band.channel_count, offset = (size_t)item * ITEM_SPECTRA;
    const uint32_t first = self->first + item * ITEM_SPECTRA;
    const uint32_t count = oc_min_u32(ITEM_SPECTRA, self->count - item * ITEM_SPECTRA);
    uint64_t state = oc_hash(1, &first, sizeof first);
    for (size_t spectrum = 0; spectrum < count; spectrum++) {
        uint8_t *restrict codes = self->piece + (offset + spectrum) * channel_count;
        const float *pulses = self->pulses + first + spectrum;
        for (size_t channel = 0; channel < channel_count; channel++) {
            /* The high bits of Knuth's linear congruential generator are good enough here. */
            state = state * 6364136223846793005U + 1442695040888963407U;
            codes[channel] =
                (uint8_t)(self->noise[state >> (64 - NOISE_BITS)] + pulses[self->starts[channel]]);
        }
    }
}

static oc_status prepare(generator *self) {
    const uint32_t channel_count = self->band.channel_count;
    for (int index = 0; index < NOISE_VALUES; index++)
        self->noise[index] =
            (float)(LEVEL_CODE +
                    gsl_cdf_gaussian_Pinv((index + 0.5) / NOISE_VALUES, CODES_PER_SIGMA));
    const uint32_t most_delay = oc_synthetic_delay(&self->recipe, self->band, channel_count - 1);
    OC_NEW(self->starts, channel_count);
    for (uint32_t channel = 0; channel < channel_count; channel++)
        self->starts[channel] = most_delay - oc_synthetic_delay(&self->recipe, self->band, channel);
    oc_recipe pulses = self->recipe;
    pulses.sample_count += most_delay;
    pulses.lacks_white_noise = true;
    pulses.pulsar_count = 1;
    /* Its S/N is about 20 at any length, and with any number of channels. */
    const double amplitude =
        80 * CODES_PER_SIGMA / sqrt((double)self->recipe.sample_count * channel_count);
    pulses.pulsars[0] =
        (oc_pulsar){oc_bench_pulsar_hz, amplitude, .period_s = 1000, .duty_cycle = 0.1};
    OC_NEW_PAGES(self->pulses, pulses.sample_count);
    OC_NEW_PAGES(self->piece, PIECE_BYTES);
    return oc_synthesise_series(&pulses, self->pulses);
}

/* The file is not forced out to the disk, as one that must outlive a crash would be. */
static oc_status write_file(generator *self, const char *path) {
    FILE *stream = fopen(path, "wb");
    if (!stream)
        return oc_cannot_write(path, errno);
    oc_put_filterbank_header(stream, &self->recipe, self->band);
    for (; self->first < self->recipe.sample_count && !ferror(stream); self->first += self->count) {
        self->count = oc_min_u32(PIECE_BYTES / self->band.channel_count,
                                 self->recipe.sample_count - self->first);
        oc_parallel_for(self->request.thread_count, oc_divide_up(self->count, ITEM_SPECTRA),
                        make_spectra, self);
        fwrite(self->piece, self->band.channel_count, self->count, stream);
    }
    const bool has_failed = ferror(stream);
    return fclose(stream) != 0 || has_failed ? oc_cannot_write(path, errno) : OC_OK;
}

oc_status oc_write_beam_file(oc_beam_file request, const char *path) {
    generator self = {request,
                      oc_default_recipe,
                      {request.channel_count, top_mhz, bandwidth_mhz / request.channel_count}};
    self.recipe.sample_count = request.sample_count;
    self.recipe.sample_us = sample_us;
    self.recipe.dm_pc_per_cm3 = request.pulsar_dm;
    oc_status status = prepare(&self);
    if (status == OC_OK)
        status = write_file(&self, path);
    free(self.starts);
    oc_free_pages(self.pulses);
    oc_free_pages(self.piece);
    return status;
}
