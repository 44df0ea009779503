#include "demod/outputs/result.h"

#include "demod/outputs/finished_file.h"
#include "demod/significance.h"
#include "wrappers/clock.h"
#include "wrappers/files.h"
#include "wrappers/log.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

static const char end_marker[] = OC_END_MARKER "\n";

/* Names from users and files can hold anything; each header line must stay one line. */
static OC_PRINTF(3) void print_header_line(FILE *stream, const char *key, const char *format, ...) {
    char value[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    oc_make_printable(value);
    fprintf(stream, "%% %s: %s\n", key, value);
}

static void print_header(FILE *stream, const oc_result *result) {
    const oc_settings *settings = &result->settings;
    const oc_device *device = &result->engine->device;
    if (result->credit.user)
        print_header_line(stream, "User", "%s", result->credit.user);
    if (result->credit.host)
        print_header_line(stream, "Host", "%s", result->credit.host);
    print_header_line(stream, "Date", "%s", oc_date_now().text);
    print_header_line(stream, "Exec", "orbitcomb");
    if (result->credit.boinc_version)
        print_header_line(stream, "BOINC rev.", "%s", result->credit.boinc_version);
    print_header_line(stream, "Version", "%s", OC_VERSION);
    print_header_line(stream, "Format", "%d", oc_result_format_of(settings->method));
    print_header_line(stream, "Backend", "%s", result->engine->backend->name);
    print_header_line(stream, "Device", "%s (%s)", device->name, device->driver);
    print_header_line(stream, "Options", "%s", result->options);
    print_header_line(stream, "Threshold", "%.7g",
                      oc_threshold_significance(settings->false_alarm, result->sizes.bin_count));
    print_header_line(stream, "Input", "%s", result->input_path);
    print_header_line(stream, "Bank", "%s", result->bank_path ? result->bank_path : "none");
    if (result->zaplist_path)
        print_header_line(stream, "Zap list", "%s", result->zaplist_path);
    print_header_line(stream, "Templates", "%u from %u of %u", result->template_count,
                      result->first_template_id, result->bank_count);
    print_header_line(stream, "Search", "%016" PRIx64, result->search_hash);
}

static void print_row(FILE *stream, oc_method method, const oc_candidate *row) {
    fprintf(stream, "%6.12f %6.12f %6.12f %6.12f %g %g %u", row->frequency_hz, row->orbit.period_s,
            row->orbit.radius_lt_s, row->orbit.phase_rad, row->power, row->significance,
            row->harmonics);
    if (method == OC_METHOD_PRECISE)
        fprintf(stream, " %.12f %.12f", row->orbit.eccentricity, row->orbit.periastron_rad);
    fputc('\n', stream);
}

void oc_result_print_rows(FILE *stream, const oc_candidates *candidates) {
    for (uint32_t place = 0; place < candidates->tie_count; place++) {
        const oc_tie *tie = &candidates->ties[place];
        fprintf(stream, "%% Tie: %u%c", tie->row_number, tie->other.harmonics ? ' ' : '\n');
        if (tie->other.harmonics)
            print_row(stream, candidates->method, &tie->other);
    }
    fputc('\n', stream);
    for (uint32_t place = 0; place < candidates->count; place++)
        print_row(stream, candidates->method, &candidates->rows[place]);
    fputs(end_marker, stream);
}

static void print_result(FILE *stream, const void *content) {
    const oc_result *result = content;
    print_header(stream, result);
    if (result->part)
        oc_part_print(stream, result->part);
    oc_result_print_rows(stream, &result->candidates);
}

oc_status oc_result_write(const char *path, const oc_result *result) {
    return oc_replace_file_printing(path, print_result, result);
}

bool oc_result_is_finished(const char *path, uint64_t search_hash) {
    oc_bytes file;
    if (oc_read_file(path, OC_RESULT_LIMIT_BYTES, &file) != OC_OK)
        return false;
    char line[64];
    snprintf(line, sizeof line, "\n%% Search: %016" PRIx64 "\n", search_hash);
    const char *found = strstr((const char *)file.data, line);
    const bool finished = found && strstr(found, end_marker);
    free(file.data);
    return finished;
}
