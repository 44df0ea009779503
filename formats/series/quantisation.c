#include "formats/series/quantisation.h"

#include "demod/integers.h"
#include "demod/selection.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PROBES = 1 << 16, JUMP_SAMPLES = 64 };

static const double fastest_rate = 0.25;

typedef struct {
    double least, centre, most;
    /* A step is the larger of these shares of the white noise and of the whole scatter. */
    double step_per_white, step_per_scatter;
    double most_scatter; /* over the white noise; beyond it rounding adds over 5% of noise power */
} code_range;

static const code_range narrow = {0, 7, 15, 0.5, 0.4, 1.9};
static const code_range wide = {INT8_MIN, 0, INT8_MAX, 1.0 / 8, 1.0 / 24, 18};

typedef struct {
    const oc_observation *observation;
    const code_range *range;
    uint32_t real_count;
    float *residuals; /* of the real samples only, end to end */
    float *probes;
    double white;
} quantiser;

/* Evenly spread values, enough for robust statistics. */
static uint32_t take_probes(const float *values, uint32_t count, float *probes) {
    const uint32_t taken = oc_min_u32(count, MAX_PROBES);
    for (uint32_t index = 0; index < taken; index++)
        probes[index] = values[(uint64_t)index * count / taken];
    return taken;
}

static double median_of(const float *values, uint32_t count, float *probes) {
    return oc_median(probes, take_probes(values, count, probes));
}

/* The standard deviation about 0 that the smallest 90% of the residuals imply. Sparse counts, which
 * have none that way, get the plain one. */
static double scatter_of(const quantiser *work) {
    static const double kept_share = 0.9, kept_gaussian_variance = 0.623;
    const uint32_t count = take_probes(work->residuals, work->real_count, work->probes);
    for (uint32_t index = 0; index < count; index++)
        work->probes[index] = fabsf(work->probes[index]);
    const uint32_t kept = (uint32_t)ceil(kept_share * count);
    const double edge = oc_select(work->probes, count, kept - 1);
    double sum = 0, below = 0;
    for (uint32_t index = 0; index < count; index++)
        if (work->probes[index] < edge) {
            sum += (double)work->probes[index] * work->probes[index];
            below++;
        }
    if (edge > 0)
        return sqrt((sum + (kept - below) * edge * edge) / kept / kept_gaussian_variance);
    for (uint32_t n = 0; n < work->real_count; n++)
        sum += (double)work->residuals[n] * work->residuals[n];
    return sqrt(sum / work->real_count);
}

/* Differences of neighbours hold the white noise twice, and almost none of the red. */
static double measure_white_noise(const quantiser *work) {
    const oc_observation *observation = work->observation;
    float *residual = work->residuals;
    for (uint32_t index = 0; index < observation->stretch_count; index++) {
        const oc_stretch stretch = observation->stretches[index];
        *residual++ = 0;
        for (uint32_t n = stretch.first + 1; n < stretch.end; n++)
            *residual++ = observation->samples[n] - observation->samples[n - 1];
    }
    return scatter_of(work) / M_SQRT2;
}

/* Subtracts a baseline that follows the samples at `rate` a sample. Such a filter turns a random
 * walk white, and so costs it no signal-to-noise. An outlier pulls no harder than a sample at the
 * codes' end would. Returns how many samples lie far away for long. */
static uint32_t follow_baseline(const quantiser *work, const float *samples, uint32_t count,
                                double rate, float *residuals) {
    const code_range *range = work->range;
    const double reach =
        work->white * range->most_scatter * range->step_per_scatter * (range->most - range->centre);
    const uint32_t opening = rate > 0 ? (uint32_t)fmin(count, 1 / rate) : count;
    double baseline = median_of(samples, opening, work->probes);
    uint32_t far_run = 0, stranded_count = 0;
    for (uint32_t n = 0; n < count; n++) {
        const double residual = samples[n] - baseline;
        residuals[n] = (float)residual;
        far_run = fabs(residual) > reach ? far_run + 1 : 0;
        baseline += rate * (far_run ? copysign(reach, residual) : residual);
        if (far_run >= JUMP_SAMPLES && rate > 0) {
            baseline = median_of(samples + n + 1 - JUMP_SAMPLES, JUMP_SAMPLES, work->probes);
            far_run = 0;
        }
        stranded_count += far_run >= JUMP_SAMPLES;
    }
    return stranded_count;
}

static bool fits_at(const quantiser *work, double rate) {
    const oc_observation *observation = work->observation;
    uint32_t done = 0, stranded_count = 0;
    for (uint32_t index = 0; index < observation->stretch_count; index++) {
        const oc_stretch stretch = observation->stretches[index];
        stranded_count +=
            follow_baseline(work, observation->samples + stretch.first, stretch.end - stretch.first,
                            rate, work->residuals + done);
        done += stretch.end - stretch.first;
    }
    return stranded_count <= work->real_count / 100 &&
           scatter_of(work) <= work->range->most_scatter * work->white;
}

/* The gentlest filter that fits. Its residuals stay in `work`. */
static double choose_rate(const quantiser *work) {
    double rate = 0;
    while (!fits_at(work, rate) && rate < fastest_rate)
        rate = fmin(fastest_rate, rate > 0 ? 2 * rate : 16.0 / work->real_count);
    return rate;
}

static double clip(const code_range *range, double code) {
    return code < range->least ? range->least : code > range->most ? range->most : code;
}

/* Puts the mean on a whole code, so that padding, which gets that code, makes no step. */
static double offset_for(const quantiser *work, double gain) {
    double sum = 0;
    for (uint32_t n = 0; n < work->real_count; n++)
        sum += clip(work->range, work->residuals[n] * gain + work->range->centre);
    return 2 * work->range->centre - sum / work->real_count;
}

static uint32_t round_residuals(const quantiser *work, double gain, int8_t *codes) {
    const oc_observation *observation = work->observation;
    const double offset = offset_for(work, gain);
    memset(codes, (int)work->range->centre, observation->sample_count);
    const float *residual = work->residuals;
    uint32_t clipped_count = 0;
    for (uint32_t index = 0; index < observation->stretch_count; index++)
        for (uint32_t n = observation->stretches[index].first;
             n < observation->stretches[index].end; n++) {
            const double code = rint(*residual++ * gain + offset);
            codes[n] = (int8_t)clip(work->range, code);
            clipped_count += codes[n] != code;
        }
    return clipped_count;
}

static oc_status quantise(quantiser *work, int8_t *codes, oc_quantisation *outcome) {
    OC_NEW(work->residuals, work->real_count);
    OC_NEW(work->probes, MAX_PROBES);
    work->white = measure_white_noise(work);
    if (work->white == 0)
        return OC_FAIL(OC_ERROR_VALUE, "the data are constant, so they hold no signal");
    const double rate = choose_rate(work);
    const double step = fmax(work->range->step_per_white * work->white,
                             work->range->step_per_scatter * scatter_of(work));
    *outcome = (oc_quantisation){
        .codes_per_sigma = work->white / step,
        .high_pass_hz = rate / (2 * M_PI * work->observation->sample_us * 1e-6),
        .real_count = work->real_count,
        .clipped_count = round_residuals(work, 1 / step, codes),
    };
    return OC_OK;
}

oc_status oc_quantise(const oc_observation *observation, unsigned bits_per_sample, int8_t *codes,
                      oc_quantisation *outcome) {
    quantiser work = {observation, bits_per_sample == 4 ? &narrow : &wide,
                      oc_real_sample_count(observation)};
    const oc_status status = quantise(&work, codes, outcome);
    free(work.residuals);
    free(work.probes);
    return status;
}
