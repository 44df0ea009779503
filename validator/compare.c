#include "validator/compare.h"

#include "validator/rank.h"
#include "validator/verdict.h"

/* A threshold that only one side states could have been chosen to excuse a row. */
static double agreed_threshold(const oc_result_file *a, const oc_result_file *b) {
    const double first = a->threshold_significance, second = b->threshold_significance;
    return fabs(first - second) <= oc_printing_tolerance * fmin(first, second) ? fmin(first, second)
                                                                               : 0;
}

static bool names(const oc_candidates *list, const oc_candidate *row) {
    for (const oc_tie *tie = list->ties; tie < list->ties + list->tie_count; tie++)
        if (oc_same_frequency(tie->other.frequency_hz, row->frequency_hz) &&
            tie->other.harmonics == row->harmonics && oc_same_orbit(tie->other.orbit, row->orbit))
            return true;
    return false;
}

static oc_status compare_twins(const oc_candidate *row, const oc_candidate *twin, bool is_vouched,
                               const char *twin_path, oc_agreement *agreement) {
    if (!oc_same_power(row->power, twin->power))
        return OC_INVALID("its power is %g, but %g in %s", row->power, twin->power, twin_path);
    oc_candidates *disputed = &agreement->disputed;
    if (!oc_same_orbit(row->orbit, twin->orbit) && !is_vouched)
        disputed->rows[disputed->count++] = *row;
    agreement->paired_rows++;
    agreement->largest_difference =
        fmax(agreement->largest_difference, oc_relative_difference(row->power, twin->power));
    return OC_OK;
}

static oc_status find_row(const oc_candidate *row, const oc_result_file *file,
                          const oc_result_file *other, double threshold_significance,
                          oc_agreement *agreement) {
    const oc_candidate *twin = oc_row_at(&other->candidates, row->frequency_hz);
    if (twin && twin->harmonics == row->harmonics)
        return compare_twins(row, twin,
                             names(&file->candidates, twin) && names(&other->candidates, row),
                             other->path, agreement);
    if (!oc_list_allows_finalist(&other->candidates, threshold_significance, row))
        return OC_INVALID("it is missing from %s", other->path);
    agreement->excused_rows++;
    return OC_OK;
}

static oc_status find_rows(const oc_result_file *file, const oc_result_file *other,
                           oc_agreement *agreement) {
    const double threshold_significance = agreed_threshold(file, other);
    agreement->paired_rows = agreement->disputed.count =
        0; /* each direction finds the same pairs */
    for (uint32_t place = 0; place < file->candidates.count; place++) {
        const oc_candidate *row = &file->candidates.rows[place];
        if (find_row(row, file, other, threshold_significance, agreement) != OC_OK)
            return OC_INVALID("%s: row %u (%.6f Hz): %s", file->path, place + 1, row->frequency_hz,
                              oc_error_message());
    }
    return OC_OK;
}

oc_status oc_compare_results(const oc_result_file *a, const oc_result_file *b,
                             oc_agreement *agreement) {
    *agreement = (oc_agreement){0};
    if (!oc_same_stretch(&a->part, &b->part))
        return OC_INVALID("%s and %s are not the same part of one search", a->path, b->path);
    OC_TRY(find_rows(a, b, agreement));
    return find_rows(b, a, agreement);
}
