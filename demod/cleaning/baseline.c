#include "demod/cleaning/baseline.h"

#include "demod/cleaning/noise.h"
#include "demod/integers.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Over the whole series this follows three cycles, and so spares every frequency searched. */
    MOST_ORDER = 9,
    SHORT_PIECE_ORDER = 3,
    MOST_CELLS = 256,
    KNOT_SAMPLES = 16, /* a polynomial is a straight line between its knots */
    MOST_PROBES = 256,
};

/* Squares of a coefficient over its error: one that shows a drift, and one worth keeping then. */
static const double drifting_chi2 = 30, useful_chi2 = 9;

/* Forsythe's polynomials are orthogonal over the points that are fitted, whatever their gaps. So
 * each coefficient is found, and judged, on its own. */
typedef struct {
    double centre, scale; /* from a place in the series to x, between -1 and 1 */
    uint32_t order;
    double shifts[MOST_ORDER + 1], ratios[MOST_ORDER + 1], coefficients[MOST_ORDER + 1];
} polynomial;

/* The means of consecutive samples, which are all that a slow drift needs. */
typedef struct {
    uint32_t count;
    double x[MOST_CELLS], mean[MOST_CELLS], weight[MOST_CELLS];
} cells;

static oc_stretch piece_at(const oc_real_samples *real, const oc_events *steps, uint32_t index) {
    return (oc_stretch){index > 0 ? steps->items[index - 1].first : 0,
                        index < steps->count ? steps->items[index].first : real->count};
}

/* How many samples from `first` on, but before `end`, follow each other in the series too. */
static uint32_t unbroken_count(const oc_real_samples *real, uint32_t first, uint32_t end) {
    return oc_min_u32(end - first, real->stretches[oc_stretch_of(real, first)].end -
                                       oc_series_index(real, first));
}

static void gather_cells(const oc_real_samples *real, oc_stretch piece, const polynomial *fit,
                         cells *points) {
    const uint64_t length = piece.end - piece.first;
    points->count = oc_min_u32((uint32_t)length, MOST_CELLS);
    for (uint32_t cell = 0; cell < points->count; cell++) {
        const uint32_t first = piece.first + (uint32_t)(cell * length / points->count),
                       end = piece.first + (uint32_t)((cell + 1) * length / points->count);
        double place_sum = 0;
        for (uint32_t sample = first, count; sample < end; sample += count) {
            count = unbroken_count(real, sample, end);
            place_sum += count * (oc_series_index(real, sample) + (count - 1) / 2.0);
        }
        points->weight[cell] = end - first;
        points->x[cell] = (place_sum / (end - first) - fit->centre) * fit->scale;
        points->mean[cell] = oc_mean_between(real, first, end);
    }
}

/* A bright pulsar's pulses scatter the cells by more than the noise does, and are no drift. Second
 * differences show that scatter, and next to nothing of a smooth curve. */
static double scatter_of(const cells *points) {
    double squares = 0;
    for (uint32_t cell = 2; cell < points->count; cell++) {
        const double bend =
            points->mean[cell] - 2 * points->mean[cell - 1] + points->mean[cell - 2];
        squares += bend * bend * points->weight[cell] / 6;
    }
    return sqrt(squares / points->count);
}

static void fit_cells(const cells *points, uint32_t most_order, double sigma, polynomial *fit) {
    double earlier[MOST_CELLS] = {0}, current[MOST_CELLS], earlier_norm = 1;
    for (uint32_t cell = 0; cell < points->count; cell++)
        current[cell] = 1;
    bool drifts = false;
    for (uint32_t order = 0; order <= most_order; order++) {
        double norm = 0, moment = 0, product = 0;
        for (uint32_t cell = 0; cell < points->count; cell++) {
            const double weighted = points->weight[cell] * current[cell];
            norm += weighted * current[cell];
            moment += weighted * current[cell] * points->x[cell];
            product += weighted * (points->mean[cell] - (order > 0 ? fit->coefficients[0] : 0));
        }
        fit->coefficients[order] = product / norm;
        fit->shifts[order] = moment / norm;
        fit->ratios[order] = norm / earlier_norm;
        const double chi2 = order > 0 ? product * product / norm / (sigma * sigma) : 0;
        drifts |= chi2 > drifting_chi2;
        fit->order = chi2 > useful_chi2 ? order : fit->order;
        for (uint32_t cell = 0; cell < points->count; cell++) {
            const double next = (points->x[cell] - fit->shifts[order]) * current[cell] -
                                fit->ratios[order] * earlier[cell];
            earlier[cell] = current[cell];
            current[cell] = next;
        }
        earlier_norm = norm;
    }
    fit->order = drifts ? fit->order : 0;
}

static double value_at(const polynomial *fit, double place) {
    const double x = (place - fit->centre) * fit->scale;
    double earlier = 0, current = 1, value = fit->coefficients[0];
    for (uint32_t order = 0; order < fit->order; order++) {
        const double next = (x - fit->shifts[order]) * current - fit->ratios[order] * earlier;
        earlier = current;
        current = next;
        value += fit->coefficients[order + 1] * current;
    }
    return value;
}

/* Returns the polynomial's span. */
static double subtract(const oc_real_samples *real, oc_stretch piece, const polynomial *fit) {
    double least = INFINITY, most = -INFINITY;
    for (uint32_t first = piece.first, count; first < piece.end; first += count) {
        count = unbroken_count(real, first, piece.end);
        const double place = oc_series_index(real, first);
        const uint32_t knot_samples =
            fit->order > 1 ? (uint32_t)KNOT_SAMPLES >> real->mean_log : count;
        double from = value_at(fit, place);
        for (uint32_t done = 0; done < count; done += knot_samples) {
            const uint32_t length = oc_min_u32(knot_samples, count - done);
            const double to = value_at(fit, place + done + length), slope = (to - from) / length;
            float *values = real->values + first + done;
            for (int32_t n = 0; n < (int32_t)length; n++)
                values[n] = (float)(values[n] - (from + slope * n));
            least = fmin(least, fmin(from, to));
            most = fmax(most, fmax(from, to));
            from = to;
        }
    }
    return most - least;
}

double oc_remove_drifts(oc_real_samples *real, const oc_events *steps, double sigma) {
    double largest_span = 0;
    for (uint32_t index = 0; index <= steps->count; index++) {
        const oc_stretch piece = piece_at(real, steps, index);
        if (piece.first == piece.end)
            continue;
        const double first = oc_series_index(real, piece.first),
                     last = oc_series_index(real, piece.end - 1);
        polynomial fit = {(first + last) / 2, 2 / (last + 1 - first)};
        cells points;
        gather_cells(real, piece, &fit, &points);
        const double share = (double)(piece.end - piece.first) / real->count;
        const uint32_t order =
            (uint32_t)(SHORT_PIECE_ORDER + share * (MOST_ORDER - SHORT_PIECE_ORDER));
        fit_cells(&points, sigma > 0 ? oc_min_u32(order, points.count / 16) : 0,
                  fmax(sigma, scatter_of(&points)), &fit);
        largest_span = fmax(largest_span, subtract(real, piece, &fit));
    }
    return largest_span;
}

static double spread_of_means(const oc_real_samples *real, uint32_t samples) {
    float means[MOST_PROBES];
    const uint32_t count = oc_min_u32(real->count / samples, MOST_PROBES);
    for (uint64_t probe = 0; probe < count; probe++) {
        const uint32_t first = (uint32_t)(probe * (real->count - samples) / count);
        means[probe] = (float)oc_mean_between(real, first, first + samples);
    }
    return oc_quantile_of(means, count, 0.65) - oc_quantile_of(means, count, 0.15);
}

oc_level_window oc_best_level_window(const oc_real_samples *real) {
    oc_level_window best = {oc_max_u32(real->count, 1), INFINITY};
    const uint32_t most_samples = oc_min_u32(real->count / 64, 4096 >> real->mean_log);
    for (uint32_t samples = 1; samples <= most_samples; samples *= 4) {
        const double error = oc_error_of_mean(real, samples);
        if (error > 0 && error < best.error) /* short windows of sparse counts are all empty */
            best = (oc_level_window){samples, error};
    }
    if (isfinite(best.error))
        best.usual_spread = spread_of_means(real, best.samples);
    return best;
}

static double mean_at_end(const oc_real_samples *real, oc_stretch piece, uint32_t samples,
                          bool is_start) {
    samples = oc_min_u32(samples, piece.end - piece.first);
    return is_start ? oc_mean_between(real, piece.first, piece.first + samples)
                    : oc_mean_between(real, piece.end - samples, piece.end);
}

/* The bend is slow and smooth, so that it adds power only below the frequencies searched. A level
 * that is unusual and does not last is a pulse, and bending to that would make a step. */
static void level_end(const oc_real_samples *real, oc_stretch piece, oc_level_window window,
                      bool is_start) {
    const double level = mean_at_end(real, piece, window.samples, is_start);
    if (piece.end - piece.first < window.samples || fabs(level) <= 5 * window.error ||
        (fabs(level) > 4 * window.usual_spread &&
         mean_at_end(real, piece, real->count / 64, is_start) / level < 0.3))
        return;
    const uint32_t length = oc_min_u32((piece.end - piece.first) / 2, real->count / 4);
    for (uint32_t n = 0; n < length; n++) {
        const double x = (double)n / length;
        float *value = &real->values[is_start ? piece.first + n : piece.end - 1 - n];
        *value = (float)(*value - level * (1 - x * x * (3 - 2 * x)));
    }
}

void oc_level_ends(oc_real_samples *real, const oc_events *steps, oc_level_window window) {
    for (uint32_t index = 0; index <= steps->count; index++) {
        level_end(real, piece_at(real, steps, index), window, true);
        level_end(real, piece_at(real, steps, index), window, false);
    }
}

typedef struct {
    float before, after;
} gap_levels;

/* A window as long as the gap adds no more power than the missing noise would have had. */
static gap_levels levels_before(const oc_real_samples *real, uint32_t stretch,
                                oc_level_window window) {
    const uint32_t gap = real->stretches[stretch].first - real->stretches[stretch - 1].end;
    const uint32_t samples = oc_min_u32(window.samples, oc_max_u32(gap, 64)),
                   at = real->offsets[stretch];
    return (gap_levels){(float)oc_mean_between(real, at - oc_min_u32(at, samples), at),
                        (float)oc_mean_between(real, at, oc_min_u32(real->count, at + samples))};
}

oc_status oc_spread_and_bridge(const oc_real_samples *real, uint32_t series_count,
                               oc_level_window window) {
    gap_levels *levels;
    OC_NEW(levels, real->stretch_count + 1);
    for (uint32_t index = 1; index < real->stretch_count; index++)
        levels[index] = levels_before(real, index, window);
    for (uint32_t index = real->stretch_count; index-- > 0;) {
        const oc_stretch stretch = real->stretches[index];
        if (stretch.first != real->offsets[index])
            memmove(real->values + stretch.first, real->values + real->offsets[index],
                    (stretch.end - stretch.first) * sizeof *real->values);
    }
    for (uint32_t index = 0; index <= real->stretch_count; index++) {
        const uint32_t first = index > 0 ? real->stretches[index - 1].end : 0;
        const uint32_t end =
            index < real->stretch_count ? real->stretches[index].first : series_count;
        const gap_levels gap = levels[index];
        for (uint32_t n = first; n < end; n++)
            real->values[n] = gap.before + (gap.after - gap.before) * ((float)(n - first) + 0.5f) /
                                               (float)(end - first);
    }
    free(levels);
    return OC_OK;
}
