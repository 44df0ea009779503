#include "demod/staged/short_spectra.h"

#include "demod/integers.h"
#include "wrappers/fft/real_fft.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

enum {
    OVERSAMPLING = 4, /* so the nearest bin loses under 2% of the power, on average */
    MOST_THREADS = 16,
    BINS_IN_CACHE_LINE = 16,
};

/* Noise has this amplitude, which leaves room for a line with 16,000 times its power. */
static const double noise_amplitude = 256;

typedef struct {
    const oc_staging *staging;
    const float *whitened;
    oc_short_spectra *spectra;
    uint32_t fft_length;
    float gain;
    oc_real_fft *fft;
    struct {
        float *samples;
        oc_complex *spectrum;
        bool fft_failed;
    } threads[MOST_THREADS];
} transformer;

/* A brighter line is weakened, but keeps its phase. */
static oc_short_amplitude round_amplitude(oc_complex value, float gain) {
    const float larger = fabsf(value.re) > fabsf(value.im) ? fabsf(value.re) : fabsf(value.im);
    if (larger * gain > INT16_MAX)
        gain = INT16_MAX / larger;
    return (oc_short_amplitude){(int16_t)lrintf(value.re * gain), (int16_t)lrintf(value.im * gain)};
}

static void transform_segment(void *context, unsigned thread, uint32_t segment) {
    transformer *self = context;
    oc_short_spectra *spectra = self->spectra;
    const uint32_t count = self->staging->segment_samples, middle = count / 2;
    const float *from = self->whitened + (size_t)segment * count;
    double energy = 0;
    for (uint32_t sample = 0; sample < count; sample++)
        energy += from[sample] * from[sample];
    spectra->energy_before[segment + 1] = energy;

    /* The middle sample comes first, and the earlier ones wrap round to the end. */
    float *samples = self->threads[thread].samples;
    oc_complex *spectrum = self->threads[thread].spectrum;
    memcpy(samples, from + middle, (count - middle) * sizeof *samples);
    memcpy(samples + self->fft_length - middle, from, middle * sizeof *samples);
    self->threads[thread].fft_failed |= oc_real_fft_forward(self->fft, samples, spectrum) != OC_OK;
    oc_short_amplitude *to = spectra->amplitudes + (size_t)segment * spectra->bin_count;
    for (uint32_t bin = 0; bin < oc_min_u32(spectra->bin_count, self->fft_length / 2); bin++)
        to[bin] = round_amplitude(spectrum[bin], self->gain);
}

static oc_status transform(transformer *self, unsigned thread_count) {
    for (unsigned thread = 0; thread < thread_count; thread++) {
        OC_NEW_PAGES(self->threads[thread].samples, self->fft_length);
        OC_NEW_PAGES(self->threads[thread].spectrum, self->fft_length / 2 + 1);
    }
    OC_TRY(oc_real_fft_plan_forward(self->fft_length, self->threads->samples,
                                    self->threads->spectrum, &self->fft));
    oc_parallel_for(thread_count, self->staging->segment_count, transform_segment, self);
    for (unsigned thread = 0; thread < thread_count; thread++)
        if (self->threads[thread].fft_failed)
            return oc_real_fft_failure();
    return OC_OK;
}

oc_status oc_make_short_spectra(const oc_staging *staging, const float *whitened,
                                unsigned thread_count, oc_short_spectra *spectra) {
    const uint32_t segment_count = staging->segment_count;
    /* Whitened noise has a power of `sizes.fft_length` in the transform of the whole series. */
    transformer self = {
        staging, whitened, spectra,
        .fft_length = (uint32_t)oc_quick_fft_length(OVERSAMPLING * staging->segment_samples),
        .gain = (float)(noise_amplitude * sqrt((double)segment_count / staging->sizes.fft_length))};
    *spectra = (oc_short_spectra){.bins_per_hz = self.fft_length * staging->sizes.sample_us * 1e-6,
                                  .noise_power = noise_amplitude * noise_amplitude * segment_count};
    /* With an odd number of cache lines, the same bin of many spectra can stay in the cache. */
    const double top_bin = oc_doppler_room * oc_band_end_hz(staging) * spectra->bins_per_hz;
    spectra->bin_count = (((uint32_t)top_bin / BINS_IN_CACHE_LINE + 1) | 1) * BINS_IN_CACHE_LINE;
    OC_NEW_PAGES(spectra->amplitudes, (size_t)segment_count * spectra->bin_count);

    const oc_status status = transform(&self, oc_min_u32(thread_count, MOST_THREADS));
    oc_real_fft_free(self.fft);
    for (unsigned thread = 0; thread < MOST_THREADS; thread++) {
        oc_free_pages(self.threads[thread].samples);
        oc_free_pages(self.threads[thread].spectrum);
    }
    double *before = spectra->energy_before;
    for (uint32_t segment = 0; segment < segment_count; segment++)
        before[segment + 1] += before[segment];
    for (uint32_t segment = 1; segment <= segment_count && before[segment_count] > 0; segment++)
        before[segment] /= before[segment_count];
    return status;
}
