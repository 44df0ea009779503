#include "validator/rank.h"

#include "demod/significance.h"

double oc_sum_of(const oc_candidate *candidate) {
    return candidate->power * sqrt(candidate->harmonics);
}

double oc_relative_difference(double a, double b) {
    return a == b ? 0 : fabs(a - b) / fmax(a, b);
}

bool oc_same_power(double a, double b) {
    return oc_relative_difference(a, b) <= oc_power_tolerance;
}

static double significance_at(const oc_candidate *candidate, double factor) {
    return oc_significance(candidate->harmonics, factor * oc_sum_of(candidate));
}

/* A rank is a significance. Where that has underflowed, power decides: the term is too small to
 * reach the next significance that a subnormal probability can give. */
static double underflowed_rank(double power) {
    return oc_underflow_significance + 1e-7 * log(power);
}

/* A significance past 320 is no safer than an underflowed one, since a larger sum can take its
 * place in the toplist. */
static double lowest_rank(const oc_candidate *candidate) {
    const double factor = 1 - oc_power_tolerance / 2;
    const double significance = significance_at(candidate, factor);
    return significance < oc_underflow_significance ? significance
                                                    : underflowed_rank(factor * candidate->power);
}

static double highest_rank(const oc_candidate *candidate) {
    const double factor = 1 + oc_power_tolerance / 2;
    const double significance = significance_at(candidate, factor);
    if (significance != oc_underflow_significance)
        return significance;
    const bool surely_underflows = significance_at(candidate, 1 / factor) == significance;
    return surely_underflows ? underflowed_rank(factor * candidate->power)
                             : oc_highest_significance;
}

bool oc_outranks(const oc_candidate *a, const oc_candidate *b) {
    return lowest_rank(a) > highest_rank(b);
}

bool oc_clears_threshold(const oc_candidate *candidate, double threshold_significance) {
    /* Any sum passes a threshold of 0, though a small one's significance rounds to 0. */
    return threshold_significance <= 0 ||
           significance_at(candidate, 1 - oc_power_tolerance) > threshold_significance;
}

const oc_candidate *oc_row_at(const oc_candidates *list, double frequency_hz) {
    for (uint32_t row = 0; row < list->count; row++)
        if (oc_same_frequency(list->rows[row].frequency_hz, frequency_hz))
            return &list->rows[row];
    return NULL;
}

bool oc_list_allows(const oc_candidates *list, double threshold_significance,
                    const oc_candidate *candidate) {
    if (!oc_clears_threshold(candidate, threshold_significance))
        return true;
    const oc_candidate *rival = oc_row_at(list, candidate->frequency_hz);
    if (rival && rival->harmonics == candidate->harmonics)
        return candidate->power < rival->power || oc_same_power(candidate->power, rival->power);
    if (!rival && list->count == OC_MAX_CANDIDATES)
        rival = &list->rows[list->count - 1];
    return rival && !oc_outranks(candidate, rival);
}
