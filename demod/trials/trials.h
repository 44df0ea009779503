/* Significance after allowing for all the tests of a search. docs/design/significance.md has the
 * method.
 */
#ifndef OC_TRIALS_H
#define OC_TRIALS_H

#include "demod/candidates/candidates.h"
#include "demod/templates/bank.h"

enum { OC_TRIAL_KNOTS = 6 };

/* What counts as significant after allowing for trials: a chance of 1%. */
static const double oc_least_significant = 2;

typedef struct {
    double test_count; /* every harmonic sum of every template */
    /* As many independent tests give the same false alarms, at a significance of 2, 4, .. 64. */
    double independent_count[OC_TRIAL_KNOTS];
    double event_count; /* of the series, from oc_count_events(); 0 stands for Gaussian noise */
} oc_trials;

/* The harmonic sums of one template. */
double oc_count_sums(oc_band band);

/* `bank` holds the templates that were searched. The same arguments give the same counts. */
oc_status oc_count_trials(const oc_sizes *sizes, const oc_bank *bank, oc_trials *trials);

/* Series of one length and sample time share their trials. Start with zeros. */
typedef struct {
    oc_sizes sizes;
    uint64_t bank_hash;
    oc_trials trials;
} oc_trials_cache;

/* Afterwards the cache has the trials of these arguments. */
oc_status oc_count_trials_once(const oc_sizes *sizes, const oc_bank *bank, oc_trials_cache *cache);

/* Makes them the trials of a bank that is so many times as large, with no more related tests. */
void oc_scale_trials(double factor, oc_trials *trials);

/* The number of independent tests at a row's significance; at least 1. */
double oc_independent_trials(const oc_trials *trials, double significance);

/* -log10 of the chance that one of `count` independent tests is at least this significant. */
double oc_best_of_many(double count, double significance);

/* -log10 of the chance that pure noise gives a row at least this significant anywhere in the
 * search. It is finite, and 0 where such a row is certain. */
double oc_corrected_significance(const oc_trials *trials, double significance);

/* The same for a row, which also allows for noise that consists of few events. */
double oc_significance_after_trials(const oc_trials *trials, const oc_candidate *row);

#endif
