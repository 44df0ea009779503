#include "demod/staged/bright_lines.h"

#include "demod/search/thresholds.h"
#include "wrappers/fft/real_fft.h"
#include "wrappers/os/memory.h"

enum { BLOCK_BINS = 64 };

/* Noise reaches this mean power in one block of 10^11. */
static const double bright_block_power = 2;
/* A line keeps this many times the power that makes a single harmonic significant. */
static const double kept_over_goal = 2.5;
/* However much power its band holds, a block keeps this mean. */
static const double least_block_power = 0.25;

typedef struct {
    oc_complex *spectrum;
    uint32_t fft_length;
    double noise_power;
    oc_real_fft *fft;
} dimmer;

static double block_power(const dimmer *self, uint32_t block) {
    const oc_complex *bins = self->spectrum + (size_t)block * BLOCK_BINS;
    double sum = 0;
    for (int bin = 0; bin < BLOCK_BINS; bin++)
        sum += bins[bin].re * bins[bin].re + bins[bin].im * bins[bin].im;
    return sum / (BLOCK_BINS * self->noise_power);
}

static void dim_blocks(const dimmer *self, uint32_t first, uint32_t end, double share) {
    for (uint32_t block = first; block < end; block++) {
        const float gain = (float)sqrt(fmax(share, least_block_power / block_power(self, block)));
        oc_complex *bins = self->spectrum + (size_t)block * BLOCK_BINS;
        for (int bin = 0; bin < BLOCK_BINS; bin++)
            bins[bin] = (oc_complex){gain * bins[bin].re, gain * bins[bin].im};
    }
}

/* A line is a run of bright blocks. Returns whether any was dimmed. */
static bool dim_lines(const dimmer *self, const oc_staging *staging) {
    const double kept_power = kept_over_goal * oc_thresholds_at(staging->goal_significance).sum[0];
    const double top_bin = oc_doppler_room * oc_band_end_hz(staging) * self->fft_length *
                           staging->sizes.sample_us * 1e-6;
    const uint32_t block_count = (uint32_t)fmin(top_bin, self->fft_length / 2.0) / BLOCK_BINS;
    const double bins_per_cycle = (double)self->fft_length / staging->sizes.sample_count;
    bool has_dimmed = false;
    double line_power = 0;
    for (uint32_t first = 0, block = 0; block <= block_count; block++) {
        const double power = block < block_count ? block_power(self, block) : 0;
        if (power > bright_block_power) {
            line_power += (power - 1) * BLOCK_BINS / bins_per_cycle;
            continue;
        }
        if (line_power > kept_power) {
            dim_blocks(self, first, block, kept_power / line_power);
            has_dimmed = true;
        }
        first = block + 1;
        line_power = 0;
    }
    return has_dimmed;
}

static oc_status dim(dimmer *self, const oc_staging *staging, const float *whitened,
                     float **dimmed) {
    const uint32_t count = staging->sizes.sample_count;
    OC_NEW_PAGES(*dimmed, self->fft_length);
    OC_NEW_PAGES(self->spectrum, self->fft_length / 2 + 1);
    OC_TRY(oc_real_fft_plan_in_blocks(self->fft_length, *dimmed, self->spectrum, &self->fft));
    memcpy(*dimmed, whitened, count * sizeof *whitened);
    OC_TRY(oc_real_fft_forward(self->fft, *dimmed, self->spectrum));
    if (!dim_lines(self, staging)) {
        oc_free_pages(*dimmed);
        *dimmed = NULL;
        return OC_OK;
    }
    OC_TRY(oc_real_fft_inverse(self->fft, self->fft_length, self->spectrum, *dimmed));
    for (uint32_t sample = 0; sample < count; sample++) /* what was masked stays so */
        (*dimmed)[sample] = whitened[sample] == 0 ? 0 : (*dimmed)[sample] / (float)self->fft_length;
    return OC_OK;
}

oc_status oc_dim_bright_lines(const oc_staging *staging, const float *whitened, float **dimmed) {
    dimmer self = {.fft_length = (uint32_t)oc_quick_fft_length(staging->sizes.sample_count),
                   .noise_power = staging->sizes.fft_length};
    const oc_status status = dim(&self, staging, whitened, dimmed);
    oc_real_fft_free(self.fft);
    oc_free_pages(self.spectrum);
    return status;
}
