#include "beam/folding/subband_fold.h"

#include "beam/dedispersion/channel_sums.h"
#include "beam/folding/turned_sum.h"
#include "demod/dispersion.h"
#include "demod/integers.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>

enum { TILE_SAMPLES = 1024, SAMPLES_BETWEEN_POLLS = 1 << 18 };

typedef struct {
    const oc_stream *stream;
    oc_subband_fold *const *folds;
    uint32_t count;
    uint32_t *delays;
    oc_channel_adder adder;
    /* The samples of the window that are being folded. */
    const oc_window *window;
    uint32_t first, end;
} folder;

static uint32_t first_channel_of(const oc_subband_fold *fold, uint32_t channel_count,
                                 uint32_t subband) {
    return subband * channel_count / fold->subband_count;
}

static void find_bins(const oc_observation *header, const oc_spin *spin, uint32_t first,
                      uint32_t count, uint8_t *bins) {
    _Static_assert(OC_FOLD_BINS == 256, "a byte holds a bin, and wraps round as the phase does");
    const double sample_s = header->sample_us * 1e-6;
    const uint32_t run = oc_straight_run(&spin->motion, sample_s, oc_span_s(header));
    for (uint32_t start = 0; start < count; start += run) {
        const uint32_t length = oc_min_u32(run, count - start);
        const double turns = oc_spin_turns(spin, (first + start) * sample_s);
        const double step =
            (oc_spin_turns(spin, (first + start + length) * sample_s) - turns) / length;
        for (uint32_t index = 0; index < length; index++)
            bins[start + index] =
                (uint8_t)(int64_t)((turns - floor(turns) + index * step) * OC_FOLD_BINS);
    }
}

/* Adds the codes of these channels to `values`, less their levels. */
static void add_channels(const folder *self, const uint32_t *delays, uint32_t first_channel,
                         uint32_t channel_count, uint32_t first, uint32_t count, int32_t *values) {
    const oc_window *window = self->window;
    const uint8_t *channels[OC_MOST_SUMMED_CHANNELS];
    for (uint32_t index = 0, channel = first_channel; index < channel_count; index++, channel++)
        channels[index] = window->codes + channel * window->stride + first + delays[channel];
    uint16_t sums[2][TILE_SAMPLES / 2];
    const uint32_t pair_count = oc_divide_up(count, 2);
    self->adder.sum_codes(channels, channel_count, pair_count, sums[0], sums[1]);
    for (size_t pair = 0; pair < pair_count; pair++)
        for (size_t parity = 0; parity < 2; parity++)
            values[2 * pair + parity] +=
                sums[parity][pair] - OC_LEVEL_CODE * (int32_t)channel_count;
}

/* Whole numbers add up in any order, and sooner than the fold's own do. */
static void fold_values(const int32_t *values, const uint8_t *bins, uint32_t count,
                        uint32_t subband, oc_subband_fold *fold) {
    int32_t sums[OC_FOLD_BINS] = {0};
    int64_t squares = 0;
    for (uint32_t sample = 0; sample < count; sample++) {
        sums[bins[sample]] += values[sample];
        squares += (int64_t)values[sample] * values[sample];
    }
    for (int bin = 0; bin < OC_FOLD_BINS; bin++)
        fold->sums[subband][bin] += sums[bin];
    fold->squares[subband] += (double)squares;
}

static void fold_stretch(void *context, unsigned thread, uint32_t item) {
    (void)thread;
    const folder *self = context;
    const oc_window *window = self->window;
    oc_subband_fold *fold = self->folds[item];
    const uint32_t *delays = self->delays + (size_t)item * window->channel_count;
    for (uint32_t first = self->first; first < self->end; first += TILE_SAMPLES) {
        const uint32_t count = oc_min_u32(TILE_SAMPLES, self->end - first);
        uint8_t bins[TILE_SAMPLES] = {0};
        find_bins(&self->stream->reader.filterbank->header, &fold->spin, window->first + first,
                  count, bins);
        for (uint32_t sample = 0; sample < count; sample++)
            fold->counts[bins[sample]]++;
        for (uint32_t subband = 0; subband < fold->subband_count; subband++) {
            const uint32_t end = first_channel_of(fold, window->channel_count, subband + 1);
            int32_t values[TILE_SAMPLES] = {0};
            for (uint32_t channel = first_channel_of(fold, window->channel_count, subband);
                 channel < end; channel += OC_MOST_SUMMED_CHANNELS)
                add_channels(self, delays, channel,
                             oc_min_u32(OC_MOST_SUMMED_CHANNELS, end - channel), first, count,
                             values);
            fold_values(values, bins, count, subband, fold);
        }
    }
}

static oc_status fold_window(void *context, const oc_window *window, uint32_t sample_count) {
    folder *self = context;
    self->window = window;
    for (self->first = 0; self->first < sample_count; self->first = self->end) {
        self->end = oc_min_u32(self->first + SAMPLES_BETWEEN_POLLS, sample_count);
        oc_parallel_for(self->stream->reader.thread_count, self->count, fold_stretch, self);
        OC_TRY(oc_poll(self->stream->reader.poller));
    }
    return OC_OK;
}

/* Afterwards `squares` holds the noise's variance times the number of samples. */
static void remove_means(oc_subband_fold *fold, double sample_count) {
    for (uint32_t subband = 0; subband < fold->subband_count; subband++) {
        double mean = 0;
        for (int bin = 0; bin < OC_FOLD_BINS; bin++)
            mean += fold->sums[subband][bin] / sample_count;
        for (int bin = 0; bin < OC_FOLD_BINS; bin++)
            fold->sums[subband][bin] -= mean * fold->counts[bin];
        fold->squares[subband] -= mean * mean * sample_count;
    }
}

oc_status oc_fold_subbands(oc_stream *stream, oc_subband_fold *const *folds, uint32_t count) {
    const oc_filterbank *filterbank = stream->reader.filterbank;
    folder self = {stream, folds, count};
    oc_dm_trial *trials;
    OC_TRY(oc_find_channel_adder(NULL, &self.adder));
    OC_NEW(trials, count);
    for (uint32_t index = 0; index < count; index++) {
        folds[index]->subband_count = oc_min_u32(OC_MOST_SUBBANDS, filterbank->channel_count);
        trials[index] = (oc_dm_trial){folds[index]->dm, 1};
    }
    oc_status status = oc_list_delays(filterbank, trials, count, &self.delays);
    if (status == OC_OK && count > 0)
        status = oc_for_each_window(stream, 1, fold_window, &self);
    for (uint32_t index = 0; index < count; index++)
        remove_means(folds[index], filterbank->header.sample_count);
    free(trials);
    free(self.delays);
    return status;
}

/* How much later the pulse comes in a subband's profile, if its DM is this and not the fold's. */
static double lag_turns(const oc_filterbank *filterbank, const oc_subband_fold *fold,
                        uint32_t subband, double dm) {
    const uint32_t first = first_channel_of(fold, filterbank->channel_count, subband);
    const uint32_t last = first_channel_of(fold, filterbank->channel_count, subband + 1) - 1;
    const double centre_mhz =
        (oc_channel_centre_mhz(filterbank, first) + oc_channel_centre_mhz(filterbank, last)) / 2;
    return (dm - fold->dm) * oc_delay_s_per_dm(centre_mhz, filterbank->top_mhz) *
           fold->spin.frequency_hz;
}

typedef struct {
    const oc_filterbank *filterbank;
    const oc_subband_fold *fold;
    uint32_t harmonics;
    double complex amplitudes[OC_MOST_SUBBANDS][OC_FOLD_HARMONICS]; /* noise sums to a power of 1 */
} dm_scanner;

static void find_amplitudes(dm_scanner *self) {
    const oc_subband_fold *fold = self->fold;
    double squares = 0;
    for (uint32_t subband = 0; subband < fold->subband_count; subband++)
        squares += fold->squares[subband];
    for (uint32_t index = 0; index < self->harmonics && squares > 0; index++)
        for (uint32_t bin = 0; bin < OC_FOLD_BINS; bin++) {
            const double complex root =
                cexp(-2 * M_PI * I * (index + 1) * bin / OC_FOLD_BINS) / sqrt(squares);
            for (uint32_t subband = 0; subband < fold->subband_count; subband++)
                self->amplitudes[subband][index] += fold->sums[subband][bin] * root;
        }
}

static double power_at(const dm_scanner *self, double dm) {
    oc_turned_sum sum = {self->harmonics};
    for (uint32_t subband = 0; subband < self->fold->subband_count; subband++)
        oc_add_turned(&sum, self->amplitudes[subband],
                      lag_turns(self->filterbank, self->fold, subband, dm));
    return oc_turned_power(&sum);
}

static double signal_to_noise_at(const dm_scanner *self, double dm) {
    return sqrt(2 * fmax(0, power_at(self, dm) - self->harmonics));
}

/* The power is the logarithm of the likelihood, so the curvature at its peak gives the error. */
static void find_peak(const dm_scanner *self, double step, double most_dm, oc_dm_curve *curve) {
    double dm = self->fold->dm;
    for (int direction = -1; direction <= 1; direction += 2)
        for (int count = 0; count < OC_DM_CURVE_POINTS &&
                            power_at(self, dm + direction * step) > power_at(self, dm);
             count++)
            dm += direction * step;
    const double below = power_at(self, dm - step), above = power_at(self, dm + step);
    const double bend = 2 * power_at(self, dm) - below - above;
    dm += bend > 0 ? step * (above - below) / (2 * bend) : 0;
    curve->best_dm = fmax(0, fmin(most_dm, dm));
    curve->dm_error = bend > 0 ? step / sqrt(bend) : NAN;
    curve->gain = signal_to_noise_at(self, curve->best_dm) /
                  fmax(1, signal_to_noise_at(self, self->fold->dm));
}

void oc_scan_dm(const oc_stream *stream, const oc_subband_fold *fold, uint32_t harmonics,
                oc_dm_curve *curve) {
    const oc_filterbank *filterbank = stream->reader.filterbank;
    dm_scanner self = {filterbank, fold, harmonics};
    find_amplitudes(&self);
    /* That far from its DM, even a pulse's low harmonics have faded. */
    const double reach = fmin(1.5, 6.0 / harmonics) /
                         lag_turns(filterbank, fold, fold->subband_count - 1, fold->dm + 1);
    find_peak(&self, reach / OC_DM_CURVE_POINTS, stream->most_dm, curve);
    const double low = fmax(0, curve->best_dm - reach), high = curve->best_dm + reach;
    for (int point = 0; point < OC_DM_CURVE_POINTS; point++) {
        curve->dms[point] = low + (high - low) * point / (OC_DM_CURVE_POINTS - 1);
        curve->signal_to_noise[point] = signal_to_noise_at(&self, curve->dms[point]);
    }
}

/* Of the subbands from `first` up to `end`, and of `width` bins. */
static double deviations(const oc_subband_fold *fold, const uint32_t *lags, uint32_t first,
                         uint32_t end, uint32_t first_bin, uint32_t width) {
    double sum = 0, variance = 0, sample_count = 0;
    for (int bin = 0; bin < OC_FOLD_BINS; bin++)
        sample_count += fold->counts[bin];
    for (uint32_t subband = first; subband < end; subband++)
        for (uint32_t bin = first_bin; bin < first_bin + width; bin++) {
            const uint32_t own = (bin + lags[subband]) % OC_FOLD_BINS;
            sum += fold->sums[subband][own];
            variance += fold->squares[subband] * fold->counts[own] / sample_count;
        }
    return variance > 0 ? sum / sqrt(variance) : 0;
}

void oc_view_subbands(const oc_filterbank *filterbank, const oc_subband_fold *fold, double dm,
                      uint32_t row_count, uint32_t bin_count, double *cells) {
    const uint32_t width = OC_FOLD_BINS / bin_count, count = fold->subband_count;
    uint32_t lags[OC_MOST_SUBBANDS] = {0}, brightest = 0;
    for (uint32_t subband = 0; subband < count; subband++)
        lags[subband] = (uint32_t)llround(lag_turns(filterbank, fold, subband, dm) * OC_FOLD_BINS);
    for (uint32_t bin = 0; bin < OC_FOLD_BINS; bin++)
        if (deviations(fold, lags, 0, count, bin, 3 * width) >
            deviations(fold, lags, 0, count, brightest, 3 * width))
            brightest = bin;
    const uint32_t first_bin = brightest + width + OC_FOLD_BINS / 2;
    for (uint32_t row = 0; row < row_count; row++)
        for (uint32_t bin = 0; bin < bin_count; bin++)
            cells[(row_count - 1 - row) * bin_count + bin] =
                deviations(fold, lags, row * count / row_count, (row + 1) * count / row_count,
                           first_bin + bin * width, width);
}
