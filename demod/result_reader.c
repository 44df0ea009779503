#include "demod/result_reader.h"

#include "demod/finished_file.h"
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

/* The validator judges the rows and merging uses the peaks, so the two must be one. */
static oc_status check_part(oc_result_file *file) {
    oc_candidates ranked;
    if (file->part.settings.method != file->candidates.method)
        return OC_FAIL(OC_ERROR_VALUE, "%s: its Part and Format lines name two methods",
                       file->path);
    oc_part *part = &file->part;
    oc_status status = oc_part_check_findings(part);
    if (status == OC_OK)
        status = oc_rank_rows(part->findings, &part->sizes, part->settings.false_alarm, &ranked);
    if (status != OC_OK)
        return OC_FAIL(status, "%s: %s", file->path, oc_error_message());
    uint32_t row = 0;
    while (row < oc_min_u32(ranked.count, file->candidates.count) &&
           same_row(&file->candidates.rows[row], &ranked.rows[row]))
        row++;
    if (row < oc_max_u32(ranked.count, file->candidates.count))
        return OC_FAIL(OC_ERROR_VALUE, "%s: row %u is not what the part's peaks give", file->path,
                       row + 1);
    return OC_OK;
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
