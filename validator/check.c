#include "validator/check.h"

#include "demod/significance.h"
#include "validator/precise_rows.h"
#include "validator/rank.h"
#include "validator/upload.h"
#include "validator/verdict.h"

static bool is_printed_within(double significance, double low, double high) {
    /* A probability near 1 has few digits left. */
    const double rounding = oc_printing_tolerance * high + 1e-12;
    return significance >= low - rounding && significance <= high + rounding;
}

static oc_status wrong_significance(const oc_candidate *row, double expected) {
    return OC_INVALID("its significance is %g, but its power gives %g", row->significance,
                      expected);
}

static bool significance_fits(const oc_candidate *row) {
    const double margin = oc_printing_tolerance, sum = oc_sum_of(row);
    const double low = oc_significance(row->harmonics, sum * (1 - margin));
    double high = oc_significance(row->harmonics, sum * (1 + margin));
    if (high == oc_underflow_significance) {
        if (row->significance == high)
            return true;
        high = low == high ? low : oc_highest_significance;
    }
    return is_printed_within(row->significance, low, high);
}

static oc_status check_brp4_row(const oc_candidates *list, const oc_candidate *row) {
    if (!significance_fits(row))
        return wrong_significance(row, oc_significance(row->harmonics, oc_sum_of(row)));
    if (oc_row_at(list, row->frequency_hz) != row)
        return OC_INVALID("an earlier row has its frequency");
    for (const oc_candidate *earlier = list->rows; earlier < row; earlier++)
        if (row->significance > earlier->significance ||
            (row->significance == earlier->significance && oc_outranks(row, earlier)))
            return OC_INVALID("it is out of order");
    return OC_OK;
}

static oc_status check_precise_row(const oc_candidates *list, const oc_candidate *row) {
    if (!is_printed_within(row->significance,
                           oc_precise_significance_at(row, 1 - oc_printing_tolerance),
                           oc_precise_significance_at(row, 1 + oc_printing_tolerance)))
        return wrong_significance(row, oc_precise_significance_at(row, 1));
    if (row->orbit.eccentricity < 0 || row->orbit.eccentricity >= 1)
        return OC_INVALID("its eccentricity is impossible");
    if (oc_twin_in(list, row) != row)
        return OC_INVALID("an earlier row has its frequency and harmonics");
    if (row > list->rows && row->significance > row[-1].significance)
        return OC_INVALID("it is out of order");
    return OC_OK;
}

static oc_status check_row(const oc_candidates *list, const oc_candidate *row) {
    return (list->method == OC_METHOD_PRECISE ? check_precise_row : check_brp4_row)(list, row);
}

oc_status oc_check_result(const char *path, oc_result_file *file) {
    OC_TRY(oc_read_uploaded_result(path, file));
    const oc_candidates *list = &file->candidates;
    for (uint32_t row = 0; row < list->count; row++)
        if (check_row(list, &list->rows[row]) != OC_OK)
            return OC_INVALID("%s: row %u: %s", path, row + 1, oc_error_message());
    return OC_OK;
}
