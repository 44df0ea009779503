#include "demod/outputs/result_reader.h"

#include "demod/outputs/finished_file.h"
#include "demod/peak_index.h"
#include "wrappers/log.h"

#include <stdlib.h>

static void keep_provenance(const char *line, oc_result_file *file) {
    static const char *const keys[] = {"Options", "Threshold", "Input", "Bank", "Zap list"};
    const size_t used = strlen(file->provenance), size = strlen(line);
    for (size_t key = 0; key < OC_COUNT_OF(keys); key++) {
        if (oc_header_value(line, keys[key]) && used + size + 2 <= sizeof file->provenance) {
            memcpy(file->provenance + used, line, size + 1);
            oc_make_printable(file->provenance + used);
            file->provenance[used + size] = '\n';
        }
    }
}

static oc_status take_format(const char *text, oc_candidates *candidates) {
    double format;
    OC_TRY(oc_take_numbers(text, &format, 1));
    candidates->method = format > 1 ? OC_METHOD_PRECISE : OC_METHOD_BRP4;
    if (format != oc_result_format_of(candidates->method))
        return OC_FAIL(OC_ERROR_VALUE, "the result has format %g; this program reads 1 and 2",
                       format);
    return candidates->count ? OC_FAIL(OC_ERROR_VALUE, "the Format line follows a row") : OC_OK;
}

static oc_status parse_row(const char *line, oc_method method, oc_candidate *row) {
    enum {
        FREQUENCY,
        PERIOD,
        RADIUS,
        PHASE,
        POWER,
        SIGNIFICANCE,
        HARMONICS,
        ECCENTRICITY,
        PERIASTRON,
        FIELDS
    };
    double values[FIELDS] = {0};
    OC_TRY(oc_take_numbers(line, values, method == OC_METHOD_PRECISE ? FIELDS : ECCENTRICITY));
    if (oc_level_of(values[HARMONICS]) == OC_LEVELS)
        return OC_FAIL(OC_ERROR_VALUE, "the harmonics are not 1, 2, 4, 8 or 16");
    if (values[FREQUENCY] <= 0 || values[PERIOD] <= 0 || values[POWER] <= 0)
        return OC_FAIL(OC_ERROR_VALUE, "the frequency, period and power must be positive");
    *row = (oc_candidate){
        .frequency_hz = values[FREQUENCY],
        .orbit = {values[PERIOD], values[RADIUS], values[PHASE], values[ECCENTRICITY],
                  values[PERIASTRON]},
        .power = values[POWER],
        .significance = values[SIGNIFICANCE],
        .harmonics = (uint32_t)values[HARMONICS],
    };
    return OC_OK;
}

static oc_status take_row(const char *line, oc_candidates *candidates) {
    if (candidates->count == OC_MAX_CANDIDATES)
        return OC_FAIL(OC_ERROR_VALUE, "there are more than %d rows", OC_MAX_CANDIDATES);
    return parse_row(line, candidates->method, &candidates->rows[candidates->count++]);
}

static oc_status take_tie(const char *text, oc_candidates *candidates) {
    if (candidates->tie_count == OC_MAX_TIES)
        return OC_FAIL(OC_ERROR_VALUE, "there are more than %d ties", OC_MAX_TIES);
    char *rest;
    const double row_number = strtod(text, &rest);
    if (!oc_is_whole_below(row_number, OC_MAX_CANDIDATES + 1))
        return OC_FAIL(OC_ERROR_VALUE, "the tie names no row");
    oc_tie *tie = &candidates->ties[candidates->tie_count++];
    tie->row_number = (uint32_t)row_number;
    return *rest ? parse_row(rest, candidates->method, &tie->other) : OC_OK;
}

static oc_status take_header_line(const char *line, oc_result_file *file) {
    const char *tie = oc_header_value(line, "Tie");
    if (tie)
        return take_tie(tie, &file->candidates);
    const char *threshold = oc_header_value(line, "Threshold");
    if (threshold)
        file->threshold_significance = strtod(threshold, NULL);
    const char *format = oc_header_value(line, "Format");
    if (format)
        OC_TRY(take_format(format, &file->candidates));
    keep_provenance(line, file);
    return oc_part_take_line(line, &file->part);
}

static oc_status take_line(const char *line, void *context) {
    oc_result_file *file = context;
    return line[0] == '%' ? take_header_line(line, file) : take_row(line, &file->candidates);
}

static bool same_row(const oc_candidate *a, const oc_candidate *b) {
    return oc_same_frequency(a->frequency_hz, b->frequency_hz) &&
           oc_same_orbit(a->orbit, b->orbit) && a->harmonics == b->harmonics &&
           fabs(a->power - b->power) <= oc_printing_tolerance * b->power;
}

static bool is_one_toplist(const oc_part *part, const oc_peak_index *index) {
    const oc_findings *findings = &part->findings;
    for (uint32_t place = 0; place < index->count; place++) {
        const oc_finding *finding = &findings->items[place];
        const oc_finding *best = oc_indexed_peak(index, finding->level, finding->peak.bin);
        if (oc_peak_is_better(best->peak, finding->peak) != (place >= findings->count) ||
            index->peak_counts[finding->level] > oc_toplist_length(part->settings.method))
            return false;
    }
    return true;
}

static oc_status stray_row(uint32_t row) {
    return OC_FAIL(OC_ERROR_VALUE, "row %u is not what the part's peaks give", row + 1);
}

static oc_status check_brp4_rows(const oc_part *part, const oc_candidates *rows) {
    oc_candidates ranked;
    OC_TRY(oc_rank_rows(part->findings, &part->sizes, part->settings.false_alarm, &ranked));
    uint32_t row = 0;
    while (row < oc_min_u32(ranked.count, rows->count) &&
           same_row(&rows->rows[row], &ranked.rows[row]))
        row++;
    return row < oc_max_u32(ranked.count, rows->count) ? stray_row(row) : OC_OK;
}

/* A stranger's peaks are not folded here: they could be chosen to make that slow. */
static oc_status check_precise_rows(const oc_part *part, const oc_peak_index *index,
                                    const oc_candidates *rows) {
    for (uint32_t place = 0; place < rows->count; place++) {
        const oc_candidate *row = &rows->rows[place];
        const uint32_t level = oc_level_of(row->harmonics);
        const oc_finding *peak = oc_indexed_peak(
            index, level, oc_fundamental_bin(oc_highest_bin_of(&part->sizes, row), level));
        if (!peak)
            return stray_row(place);
        const oc_candidate expected = oc_candidate_of(&part->sizes, peak);
        if (!same_row(row, &expected))
            return stray_row(place);
    }
    return OC_OK;
}

static oc_status check_indexed_part(const oc_result_file *file, const oc_peak_index *index) {
    const oc_part *part = &file->part;
    if (part->settings.method != file->candidates.method)
        return OC_FAIL(OC_ERROR_VALUE, "its Part and Format lines name two methods");
    if (!is_one_toplist(part, index))
        return OC_FAIL(OC_ERROR_VALUE,
                       "its peaks repeat a bin or are too many, or a rival lost to none");
    return part->settings.method == OC_METHOD_PRECISE
               ? check_precise_rows(part, index, &file->candidates)
               : check_brp4_rows(part, &file->candidates);
}

static oc_status check_part(const oc_result_file *file) {
    oc_peak_index index;
    OC_TRY(oc_index_findings(file->part.findings, &index));
    const oc_status status = check_indexed_part(file, &index);
    free(index.items);
    return status == OC_OK ? OC_OK : OC_FAIL(status, "%s: %s", file->path, oc_error_message());
}

oc_status oc_result_read_findings(const char *path, oc_result_file *file) {
    *file = (oc_result_file){.path = path, .threshold_significance = NAN};
    OC_TRY(oc_read_finished_file(path, OC_RESULT_LIMIT_BYTES, take_line, file));
    return file->part.template_count > 0 ? check_part(file) : OC_OK;
}

oc_status oc_result_read(const char *path, oc_result_file *file) {
    const oc_status status = oc_result_read_findings(path, file);
    free(file->part.findings.items);
    file->part.findings = (oc_findings){0};
    return status;
}
