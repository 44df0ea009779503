#include "demod/staged/leakage.h"

#include "demod/candidates/significance.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

enum { ANGLE_BITS = 10, ANGLES = 1 << ANGLE_BITS, MOST_LINES = 2048 };

/* A line leaks into frequencies up to this many cycles a segment from its own. */
static const double reach_cycles = 2;
/* No signal follows its track exactly or is quite steady. So the part of a line's amplitude that is
 * clearly more than noise may leak this share of what it would if its phase always suited. */
static const double stray_share = 0.25, clear_amplitude = 3.5;
/* A pulse that needs all the harmonics of a sum seldom has this many times their mean in one. */
static const double most_over_mean_power = 3;

/* The phase and observed frequency of a signal's fundamental in each segment. */
typedef struct {
    uint32_t phases[OC_MOST_SEGMENTS]; /* in units of 2^-32 turns, so they wrap by themselves */
    double hz[OC_MOST_SEGMENTS];
    double least_hz, most_hz;
} signal_track;

typedef struct {
    signal_track track;
    uint32_t line_count;
    float amplitudes[MOST_LINES]; /* from the first harmonic on, and 0 where there is only noise */
} known_signal;

struct oc_known_signals {
    const oc_follower *follower;
    double sines[ANGLES];
    known_signal **signals;
    uint32_t count;
};

typedef struct {
    const signal_track *track;
    uint32_t harmonic;
} line;

static double sine_of(const oc_known_signals *known, uint32_t phase) {
    return known->sines[phase >> (32 - ANGLE_BITS)];
}

static double cosine_of(const oc_known_signals *known, uint32_t phase) {
    return sine_of(known, phase + (1U << 30));
}

static void trace(const oc_staging *staging, const oc_staged_signal *signal, signal_track *track) {
    const double length_s = oc_segment_s(staging), start_s = oc_half_start_s(staging, signal->half);
    track->least_hz = INFINITY;
    track->most_hz = 0;
    double after_s = oc_emission_time_s(&signal->motion,
                                        oc_segment_middle_s(staging, 0) - length_s / 2 - start_s);
    for (uint32_t segment = 0; segment < staging->segment_count; segment++) {
        const double time_s = oc_segment_middle_s(staging, segment) - start_s, before_s = after_s;
        after_s = oc_emission_time_s(&signal->motion, time_s + length_s / 2);
        const double middle_s = oc_emission_time_s(&signal->motion, time_s);
        track->phases[segment] =
            oc_fixed_phase(signal->spin_hz * (before_s + 4 * middle_s + after_s) / 6);
        track->hz[segment] = signal->spin_hz * (after_s - before_s) / length_s;
        track->least_hz = fmin(track->least_hz, track->hz[segment]);
        track->most_hz = fmax(track->most_hz, track->hz[segment]);
    }
}

/* Noise has a mean square of 1. */
static double amplitude_of(const oc_known_signals *known, line wanted) {
    const oc_short_spectra *spectra = known->follower->spectra;
    double re = 0, im = 0;
    for (size_t segment = 0; segment < known->follower->staging->segment_count; segment++) {
        const double bin = wanted.harmonic * wanted.track->hz[segment] * spectra->bins_per_hz + 0.5;
        if (bin >= spectra->bin_count)
            continue;
        const oc_short_amplitude value =
            spectra->amplitudes[segment * spectra->bin_count + (uint32_t)bin];
        const uint32_t phase = wanted.harmonic * wanted.track->phases[segment];
        re += value.re * cosine_of(known, phase) + value.im * sine_of(known, phase);
        im += value.im * cosine_of(known, phase) - value.re * sine_of(known, phase);
    }
    return sqrt((re * re + im * im) / spectra->noise_power);
}

/* The amplitude that one line can show along the track of another. */
static double leak(const oc_known_signals *known, line source, double amplitude, line target) {
    const oc_staging *staging = known->follower->staging;
    const double length_s = oc_segment_s(staging);
    double re = 0, im = 0, total = 0;
    for (uint32_t segment = 0; segment < staging->segment_count; segment++) {
        const double gap_cycles = length_s * fabs(source.harmonic * source.track->hz[segment] -
                                                  target.harmonic * target.track->hz[segment]);
        const double response =
            gap_cycles < 0.1 ? 1
                             : sine_of(known, oc_fixed_phase(gap_cycles / 2)) / (M_PI * gap_cycles);
        const uint32_t phase = source.harmonic * source.track->phases[segment] -
                               target.harmonic * target.track->phases[segment];
        re += response * cosine_of(known, phase);
        im += response * sine_of(known, phase);
        total += fabs(response);
    }
    const double stray = stray_share * fmax(0, amplitude - clear_amplitude);
    return (amplitude * hypot(re, im) + stray * total) / staging->segment_count;
}

static double largest_leak(const oc_known_signals *known, line target) {
    const double reach_hz = reach_cycles / oc_segment_s(known->follower->staging);
    const double low_hz = target.harmonic * target.track->least_hz - reach_hz,
                 high_hz = target.harmonic * target.track->most_hz + reach_hz;
    double largest = 0;
    for (uint32_t index = 0; index < known->count; index++) {
        const known_signal *signal = known->signals[index];
        line source = {&signal->track,
                       low_hz > 0 ? (uint32_t)(low_hz / signal->track.most_hz) + 1 : 1};
        for (; source.harmonic <= signal->line_count &&
               source.harmonic * signal->track.least_hz <= high_hz;
             source.harmonic++) {
            const double amplitude = signal->amplitudes[source.harmonic - 1];
            if (amplitude > largest)
                largest = fmax(largest, leak(known, source, amplitude, target));
        }
    }
    return largest;
}

oc_status oc_known_signals_open(const oc_follower *follower, uint32_t capacity,
                                oc_known_signals **known) {
    OC_NEW(*known, 1);
    (*known)->follower = follower;
    for (int angle = 0; angle < ANGLES; angle++)
        (*known)->sines[angle] = sin(2 * M_PI * (angle + 0.5) / ANGLES);
    OC_NEW((*known)->signals, capacity); // NOLINT(bugprone-sizeof-expression): a list of pointers
    return OC_OK;
}

void oc_known_signals_close(oc_known_signals *known) {
    if (!known)
        return;
    for (uint32_t index = 0; index < known->count; index++)
        free(known->signals[index]);
    free(known->signals);
    free(known);
}

oc_status oc_add_known_signal(oc_known_signals *known, const oc_staged_signal *signal) {
    const oc_staging *staging = known->follower->staging;
    known_signal *added;
    OC_NEW(added, 1);
    known->signals[known->count++] = added;
    trace(staging, signal, &added->track);
    added->line_count = (uint32_t)fmin(MOST_LINES, oc_band_end_hz(staging) / signal->spin_hz + 1);
    for (line own = {&added->track, 1}; own.harmonic <= added->line_count; own.harmonic++) {
        const double amplitude = amplitude_of(known, own);
        if (own.harmonic <= 1U << signal->level || amplitude > clear_amplitude)
            added->amplitudes[own.harmonic - 1] = (float)amplitude;
    }
    return OC_OK;
}

double oc_unexplained_significance(const oc_known_signals *known, const oc_staged_signal *signal) {
    signal_track track;
    trace(known->follower->staging, signal, &track);
    const uint32_t harmonics = 1U << signal->level;
    double sum = 0;
    for (line own = {&track, 1}; own.harmonic <= harmonics; own.harmonic++) {
        const double amplitude = amplitude_of(known, own);
        const double left =
            amplitude > 1 ? fmax(1, amplitude - largest_leak(known, own)) : amplitude;
        sum += left * left;
    }
    return oc_uncapped_significance(harmonics, sum);
}

double oc_significance_as_pulse(const oc_known_signals *known, const oc_staged_signal *signal) {
    const uint32_t harmonics = 1U << signal->level;
    if (harmonics <= most_over_mean_power)
        return oc_signal_significance(signal);
    signal_track track;
    trace(known->follower->staging, signal, &track);
    const double most_power = most_over_mean_power * signal->sum / harmonics;
    double sum = signal->sum;
    for (line own = {&track, 1}; own.harmonic <= harmonics; own.harmonic++)
        sum -= fmax(0, pow(amplitude_of(known, own), 2) - most_power);
    return oc_uncapped_significance(harmonics, fmax(1, sum));
}
