#include "demod/finished_file.h"

#include "wrappers/files.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_LIMIT_BYTES = 4096 };

typedef struct {
    oc_line_taker take;
    void *context;
    bool has_ended;
} line_reader;

static oc_status take_line(line_reader *reader, char *line, size_t size) {
    if (size > LINE_LIMIT_BYTES)
        return OC_FAIL(OC_ERROR_VALUE, "the line is longer than %d bytes", LINE_LIMIT_BYTES);
    if (memchr(line, 0, size))
        return OC_FAIL(OC_ERROR_VALUE, "this is not text");
    while (size > 0 && strchr(" \t\r", line[size - 1]))
        size--;
    line[size] = 0;
    if (size == 0)
        return OC_OK;
    if (reader->has_ended)
        return OC_FAIL(OC_ERROR_VALUE, "text follows %s", OC_END_MARKER);
    reader->has_ended = strcmp(line, OC_END_MARKER) == 0;
    return reader->has_ended ? OC_OK : reader->take(line, reader->context);
}

static oc_status take_lines(const char *path, oc_bytes file, line_reader *reader) {
    size_t number = 1;
    for (size_t start = 0; start < file.size; number++) {
        char *line = (char *)file.data + start;
        const char *newline = memchr(line, '\n', file.size - start);
        const size_t size = newline ? (size_t)(newline - line) : file.size - start;
        const oc_status status = take_line(reader, line, size);
        if (status != OC_OK)
            return OC_FAIL(status, "%s:%zu: %s", path, number, oc_error_message());
        start += size + 1;
    }
    if (!reader->has_ended)
        return OC_FAIL(OC_ERROR_VALUE, "%s: it does not end with %s", path, OC_END_MARKER);
    return OC_OK;
}

oc_status oc_read_finished_file(const char *path, size_t limit_bytes, oc_line_taker take,
                                void *context) {
    oc_bytes file;
    OC_TRY(oc_read_file(path, limit_bytes, &file));
    const oc_status status = take_lines(path, file, &(line_reader){take, context, false});
    free(file.data);
    return status;
}

oc_status oc_take_numbers(const char *text, double *values, unsigned count) {
    for (unsigned place = 0; place < count; place++) {
        char *end;
        values[place] = strtod(text, &end);
        if (end == text || (*end && *end != ' ' && *end != '\t') ||
            !(fabs(values[place]) <= FLT_MAX))
            return OC_FAIL(OC_ERROR_VALUE, "field %u of %u is missing or not a finite number",
                           place + 1, count);
        text = end;
    }
    return *text ? OC_FAIL(OC_ERROR_VALUE, "there are more than %u fields", count) : OC_OK;
}

bool oc_is_whole_below(double value, uint32_t end) {
    return value >= 0 && value < end && value == trunc(value);
}

const char *oc_header_value(const char *line, const char *key) {
    const size_t size = strlen(key);
    const bool matches = strncmp(line, "% ", 2) == 0 && strncmp(line + 2, key, size) == 0 &&
                         strncmp(line + 2 + size, ": ", 2) == 0;
    return matches ? line + size + 4 : NULL;
}
