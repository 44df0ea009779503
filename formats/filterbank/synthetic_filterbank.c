#include "formats/filterbank/synthetic_filterbank.h"

#include "demod/dispersion.h"
#include "demod/generator.h"
#include "wrappers/os/files.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <string.h>

enum { CHANNEL_COUNT = 64, CODES_PER_SIGMA = 16, LEVEL_CODE = 128, START_MJD = 60000 };

static const oc_synthetic_band small_band = {CHANNEL_COUNT, 1526, 4};

typedef struct {
    const oc_recipe *recipe;
    float *pulses, *interference;
    gsl_rng *generator;
} synthesiser;

static void put_text(FILE *stream, const char *text) {
    const int32_t length = (int32_t)strnlen(text, 79);
    fwrite(&length, sizeof length, 1, stream);
    fwrite(text, 1, (size_t)length, stream);
}

static void put_integer(FILE *stream, const char *key, int32_t value) {
    put_text(stream, key);
    fwrite(&value, sizeof value, 1, stream);
}

static void put_real(FILE *stream, const char *key, double value) {
    put_text(stream, key);
    fwrite(&value, sizeof value, 1, stream);
}

void oc_put_filterbank_header(FILE *stream, const oc_recipe *recipe, oc_synthetic_band band) {
    put_text(stream, "HEADER_START");
    put_text(stream, "source_name");
    put_text(stream, *recipe->source_name ? recipe->source_name : "unnamed");
    put_integer(stream, "data_type", 1);
    put_integer(stream, "nchans", (int32_t)band.channel_count);
    put_integer(stream, "nbits", 8);
    put_integer(stream, "nifs", 1);
    put_real(stream, "fch1", band.top_mhz);
    put_real(stream, "foff", -band.channel_mhz);
    put_real(stream, "tstart", START_MJD);
    put_real(stream, "tsamp", recipe->sample_us * 1e-6);
    put_text(stream, "HEADER_END");
}

uint32_t oc_synthetic_delay(const oc_recipe *recipe, oc_synthetic_band band, uint32_t channel) {
    const double delay_s =
        recipe->dm_pc_per_cm3 *
        oc_delay_s_per_dm(band.top_mhz - channel * band.channel_mhz, band.top_mhz);
    return (uint32_t)fmin(UINT32_MAX, round(delay_s / (recipe->sample_us * 1e-6)));
}

static void put_filterbank(FILE *stream, const void *content) {
    const synthesiser *self = content;
    const oc_recipe *recipe = self->recipe;
    uint32_t delays[CHANNEL_COUNT];
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++)
        delays[channel] = oc_synthetic_delay(recipe, small_band, channel);
    oc_put_filterbank_header(stream, recipe, small_band);
    for (uint32_t n = 0; n < recipe->sample_count; n++) {
        uint8_t codes[CHANNEL_COUNT];
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
            const float pulse = n >= delays[channel] ? self->pulses[n - delays[channel]] : 0;
            const double sigmas = gsl_ran_gaussian_ziggurat(self->generator, 1) +
                                  (pulse + self->interference[n]) / sqrt(CHANNEL_COUNT);
            codes[channel] =
                (uint8_t)fmax(0, fmin(UINT8_MAX, rint(LEVEL_CODE + CODES_PER_SIGMA * sigmas)));
        }
        fwrite(codes, 1, sizeof codes, stream);
    }
}

static oc_status synthesise(synthesiser *self, const char *path) {
    oc_recipe pulses = *self->recipe, interference = *self->recipe;
    pulses.lacks_white_noise = interference.lacks_white_noise = true;
    pulses.tone_count = interference.pulsar_count = 0;
    pulses.red_noise = pulses.offset = 0;
    OC_NEW_PAGES(self->pulses, pulses.sample_count);
    OC_NEW_PAGES(self->interference, pulses.sample_count);
    OC_TRY(oc_synthesise_series(&pulses, self->pulses));
    OC_TRY(oc_synthesise_series(&interference, self->interference));
    /* The red noise has taken the numbers of the recipe's own seed. */
    OC_TRY(oc_new_generator(~pulses.seed, &self->generator));
    return oc_replace_file_printing(path, put_filterbank, self);
}

oc_status oc_synthesise_filterbank(const oc_recipe *recipe, const char *path) {
    synthesiser self = {recipe};
    const oc_status status = synthesise(&self, path);
    oc_free_pages(self.pulses);
    oc_free_pages(self.interference);
    gsl_rng_free(self.generator);
    return status;
}
