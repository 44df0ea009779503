#include "demod/trials/trials.h"

#include "demod/generator.h"
#include "demod/integers.h"
#include "demod/method.h"
#include "demod/sparse_noise.h"
#include "demod/trials/trial_cluster.h"
#include "wrappers/os/memory.h"

#include <gsl/gsl_interp.h>
#include <stdlib.h>

enum { DRAWS = 300, SHELLS = 9, SHELL_SAMPLE = 4, CELLS = 1 << 16 };

/* Templates further from a test than this variance of phase share none of its false alarms. */
static const double most_variance_rad2 = 2;

/* A template's delay at the moments, in samples. */
typedef struct {
    double residuals[OC_TRIAL_NODES]; /* less its mean and trend */
    double curvature;                 /* one component of the residuals */
} delay_shape;

/* One of the search's tests, and a fair sample of the other templates at each distance from it. */
typedef struct {
    uint32_t template_id, level, highest_bin;
    double template_weight; /* 1 if all templates were equally likely to be drawn */
    delay_shape shape;
    double most_distance2;
    struct {
        uint32_t count, sample[SHELL_SAMPLE];
    } shells[SHELLS];
} draw;

typedef struct {
    oc_cluster cluster;
    draw draws[DRAWS];
    const oc_bank *bank;
    uint32_t cell_counts[CELLS];
    double chances_below[]; /* of drawing an earlier template, for each and for the bank's end */
} simulation;

static void compute_delays(const oc_cluster *cluster, const oc_template *motion, double *delays) {
    const double sample_s = cluster->sizes->sample_us * 1e-6;
    const double length_s = cluster->sizes->sample_count * sample_s;
    const double start_s = oc_delay_s(motion, 0);
    for (int node = 0; node < OC_TRIAL_NODES; node++)
        delays[node] =
            (oc_delay_s(motion, (cluster->moments[node] + 0.5) * length_s) - start_s) / sample_s;
}

static delay_shape shape_of(const oc_cluster *cluster, const oc_template *motion) {
    delay_shape shape = {0};
    compute_delays(cluster, motion, shape.residuals);
    oc_cluster_detrend(cluster, shape.residuals);
    double norm = 0;
    for (int node = 0; node < OC_TRIAL_NODES; node++) {
        const double parabola = cluster->moments[node] * cluster->moments[node] - 1.0 / 12;
        shape.curvature += shape.residuals[node] * parabola;
        norm += parabola * parabola;
    }
    shape.curvature /= sqrt(norm);
    return shape;
}

/* The least highest bin of a sum whose fundamental is `bin` or above. */
static double first_highest_bin(oc_band band, uint32_t bin, uint32_t level) {
    return fmin(oc_highest_end(band, level), fmax(0, ceil(ldexp(bin - 0.5, (int)level))));
}

static double sums_in_level(oc_band band, uint32_t level) {
    return fmax(0, first_highest_bin(band, band.fundamental_end, level) -
                       first_highest_bin(band, band.first_bin, level));
}

double oc_count_sums(oc_band band) {
    double count = 0;
    for (uint32_t level = 0; level < OC_LEVELS; level++)
        count += sums_in_level(band, level);
    return count;
}

/* A few lone templates can hold more trials than a crowd of near-duplicates, and must be drawn. So
 * half of the chance is shared among cells of curvature, each a radian wide at the top frequency.
 */
static void share_chances(simulation *self) {
    const oc_sizes *sizes = self->cluster.sizes;
    const double rad_per_sample = 2 * M_PI * sizes->band.harmonic_end / sizes->fft_length;
    const uint32_t count = self->bank->count;
    uint32_t used_cells = 0;
    for (uint32_t id = 0; id < count; id++) {
        const double curvature = shape_of(&self->cluster, &self->bank->templates[id]).curvature;
        const uint64_t cell =
            (uint64_t)llrint(curvature * rad_per_sample / sqrt(OC_TRIAL_NODES)) % CELLS;
        used_cells += self->cell_counts[cell]++ == 0;
        self->chances_below[id + 1] = (double)cell; /* until the counts are known */
    }
    for (double *below = self->chances_below; below < self->chances_below + count; below++)
        below[1] = below[0] + 0.5 / count + 0.5 / used_cells / self->cell_counts[(size_t)below[1]];
}

static void choose_template(const simulation *self, double share, draw *test) {
    const double *below = self->chances_below;
    const size_t id = gsl_interp_bsearch(below, share, 0, self->bank->count);
    test->template_id = (uint32_t)id;
    test->template_weight = 1 / (below[id + 1] - below[id]) / self->bank->count;
    test->shape = shape_of(&self->cluster, &self->bank->templates[id]);
}

/* The tests are spread evenly over the sums, and by the golden ratio over the templates. */
static void choose_tests(simulation *self, double sum_count) {
    const oc_sizes *sizes = self->cluster.sizes;
    for (uint32_t index = 0; index < DRAWS; index++) {
        draw *test = &self->draws[index];
        double sum = floor((index + gsl_rng_uniform(self->cluster.generator)) / DRAWS * sum_count);
        while (sum >= sums_in_level(sizes->band, test->level))
            sum -= sums_in_level(sizes->band, test->level++);
        test->highest_bin =
            (uint32_t)(sum + first_highest_bin(sizes->band, sizes->band.first_bin, test->level));
        choose_template(self, fmod((index + 0.5) * 0.6180339887, 1), test);

        const double harmonics = 1U << test->level;
        const double mean_square_harmonic =
            (harmonics + 1) * (2 * harmonics + 1) / (6 * harmonics * harmonics);
        const double rad_per_sample = 2 * M_PI * test->highest_bin / sizes->fft_length;
        test->most_distance2 = OC_TRIAL_NODES * most_variance_rad2 /
                               (rad_per_sample * rad_per_sample * mean_square_harmonic);
    }
}

/* Each shell has half the squared radius of the one before, and keeps a reservoir sample. */
static void offer_neighbour(draw *test, uint32_t template_id, const delay_shape *shape,
                            gsl_rng *generator) {
    const double curvature_gap = shape->curvature - test->shape.curvature;
    if (curvature_gap * curvature_gap >= test->most_distance2 || template_id == test->template_id)
        return;
    double distance2 = 0;
    for (int node = 0; node < OC_TRIAL_NODES; node++) {
        const double gap = shape->residuals[node] - test->shape.residuals[node];
        distance2 += gap * gap;
    }
    if (distance2 >= test->most_distance2)
        return;
    const int shell = (int)fmin(SHELLS - 1, logb(test->most_distance2 / distance2));
    const uint32_t seen = test->shells[shell].count++;
    const size_t index = seen < SHELL_SAMPLE ? seen : gsl_rng_uniform_int(generator, seen + 1);
    if (index < SHELL_SAMPLE)
        test->shells[shell].sample[index] = template_id;
}

static void add_template(simulation *self, const double *planted_delays, uint32_t template_id,
                         double weight) {
    double shifts[OC_TRIAL_NODES];
    compute_delays(&self->cluster, &self->bank->templates[template_id], shifts);
    /* Resampling takes whole samples, which parts close templates at high frequencies. */
    for (int node = 0; node < OC_TRIAL_NODES; node++)
        shifts[node] = rint(shifts[node]) - rint(planted_delays[node]);
    oc_cluster_add(&self->cluster, shifts, weight);
}

static void simulate_cluster(simulation *self, const draw *test) {
    double delays[OC_TRIAL_NODES];
    compute_delays(&self->cluster, &self->bank->templates[test->template_id], delays);
    oc_cluster_plant(&self->cluster, test->level, test->highest_bin);
    add_template(self, delays, test->template_id, 1);
    for (int shell = 0; shell < SHELLS; shell++) {
        const uint32_t count = test->shells[shell].count, kept = oc_min_u32(count, SHELL_SAMPLE);
        for (uint32_t index = 0; index < kept; index++)
            add_template(self, delays, test->shells[shell].sample[index], (double)count / kept);
    }
}

static double whitening_factor(const oc_cluster *cluster, const draw *test, int knot) {
    const oc_sizes *sizes = cluster->sizes;
    if (!sizes->method->false_alarm_factor)
        return 1;
    return sizes->method->false_alarm_factor(sizes, test->level, test->highest_bin,
                                             cluster->knot_sums[test->level][knot]);
}

static void simulate(simulation *self, double sum_count, oc_trials *trials) {
    const oc_cluster *cluster = &self->cluster;
    share_chances(self);
    choose_tests(self, sum_count);
    for (uint32_t template_id = 0; template_id < self->bank->count; template_id++) {
        const delay_shape shape = shape_of(cluster, &self->bank->templates[template_id]);
        for (draw *test = self->draws; test < self->draws + DRAWS; test++)
            offer_neighbour(test, template_id, &shape, cluster->generator);
    }
    for (const draw *test = self->draws; test < self->draws + DRAWS; test++) {
        simulate_cluster(self, test);
        for (int knot = 0; knot < OC_TRIAL_KNOTS; knot++)
            trials->independent_count[knot] += trials->test_count / DRAWS * test->template_weight *
                                               cluster->largest[knot] / cluster->total[knot] *
                                               whitening_factor(cluster, test, knot);
    }
}

oc_status oc_count_trials(const oc_sizes *sizes, const oc_bank *bank, oc_trials *trials) {
    const double sum_count = oc_count_sums(sizes->band);
    oc_sizes in_range = *sizes; /* a line above the range is no row unless it is far from noise */
    in_range.band.lists_all_lines = false;
    *trials = (oc_trials){.test_count = sum_count * bank->count};
    if (trials->test_count == 0)
        return OC_OK;
    simulation *self = oc_allocate(1, sizeof *self + (bank->count + 1) * sizeof(double));
    if (!self)
        return OC_ERROR_MEMORY;
    self->bank = bank;
    gsl_rng *generator;
    const oc_status status = oc_new_generator(1, &generator);
    if (status == OC_OK) {
        oc_cluster_prepare(&self->cluster, &in_range, generator);
        simulate(self, sum_count, trials);
    }
    gsl_rng_free(generator);
    free(self);
    return status;
}

oc_status oc_count_trials_once(const oc_sizes *sizes, const oc_bank *bank, oc_trials_cache *cache) {
    const uint64_t bank_hash = oc_bank_hash(0, bank);
    if (oc_same_sizes(&cache->sizes, sizes) && cache->bank_hash == bank_hash)
        return OC_OK;
    *cache = (oc_trials_cache){.bank_hash = bank_hash};
    OC_TRY(oc_count_trials(sizes, bank, &cache->trials));
    cache->sizes = *sizes;
    return OC_OK;
}

void oc_scale_trials(double factor, oc_trials *trials) {
    trials->test_count *= factor;
    for (int knot = 0; knot < OC_TRIAL_KNOTS; knot++)
        trials->independent_count[knot] *= factor;
}

double oc_independent_trials(const oc_trials *trials, double significance) {
    const double index = fmin(OC_TRIAL_KNOTS - 1, log2(fmax(significance, 2)) - 1);
    const int knot = (int)fmin(index, OC_TRIAL_KNOTS - 2);
    const double below = fmax(1, trials->independent_count[knot]);
    const double above = fmax(1, trials->independent_count[knot + 1]);
    return below * pow(above / below, index - knot);
}

double oc_best_of_many(double count, double significance) {
    if (significance > 100) /* the chance may underflow, and is far too small to saturate */
        return significance - log10(count);
    return 0 - log10(-expm1(count * log1p(-pow(10, -fmax(significance, 0)))));
}

double oc_corrected_significance(const oc_trials *trials, double significance) {
    return oc_best_of_many(oc_independent_trials(trials, significance), significance);
}

double oc_significance_after_trials(const oc_trials *trials, const oc_candidate *row) {
    const double sum = row->power * sqrt(row->harmonics);
    const double penalty = oc_sparse_noise_penalty(trials->event_count, row->harmonics, sum);
    return oc_corrected_significance(trials, row->significance - penalty);
}
