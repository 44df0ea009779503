#include "demod/text_table.h"

#include "demod/text_lines.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { LIMIT_BYTES = 1 << 28, MAX_TITLE_ROWS = 10 };

static const char separators[] = " \t,;\"";

typedef struct {
    unsigned field_count, number_count;
    double values[OC_TABLE_MAX_COLUMNS];
    const char *first_field, *first_word; /* a word is a field that is no number */
    bool has_comma;
} row;

typedef struct {
    const oc_table_format *format;
    char *items;
    uint32_t count, capacity;
    unsigned title_count;
} table;

/* A spreadsheet's error must not pass for a comment, which would drop its row in silence. */
static void cut_comment(char *line) {
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  "#NULL!"};
    char *comment = line + strcspn(line, "#%");
    for (size_t place = 0; place < OC_COUNT_OF(errors); place++)
        if (strncmp(comment, errors[place], strlen(errors[place])) == 0)
            return;
    *comment = 0;
}

static row split_row(char *line) {
    cut_comment(line);
    row fields = {.has_comma = strchr(line, ',') != NULL};
    char *rest = NULL;
    for (char *field = strtok_r(line, separators, &rest); field;
         field = strtok_r(NULL, separators, &rest)) {
        if (strncmp(field, "//", 2) == 0)
            break;
        char *end;
        const double value = strtod(field, &end);
        if (fields.field_count == 0)
            fields.first_field = field;
        if (*end == 0)
            fields.number_count++;
        else if (!fields.first_word)
            fields.first_word = field;
        if (fields.field_count < OC_TABLE_MAX_COLUMNS)
            fields.values[fields.field_count] = value;
        fields.field_count++;
    }
    return fields;
}

/* A damaged first row must not pass for a title: a title starts with a word that does not start
 * like a number, and if it has numbers it has other words too. */
static bool is_title(const table *rows, const row *fields) {
    const unsigned word_count = fields->field_count - fields->number_count;
    const char *after_sign = fields->first_field + strspn(fields->first_field, "+-.");
    return rows->count == 0 && fields->first_word == fields->first_field && *after_sign != '#' &&
           !isdigit((unsigned char)*after_sign) && (fields->number_count == 0 || word_count > 1);
}

static oc_status check_row(const oc_table_format *format, const row *fields) {
    if (fields->first_word)
        return OC_FAIL(OC_ERROR_VALUE, "\"%.40s\" is not a number; a line holds %s",
                       fields->first_word, format->column_names);
    if (fields->field_count != format->column_count)
        return OC_FAIL(OC_ERROR_VALUE, "expected %u numbers (%s) but found %u%s",
                       format->column_count, format->column_names, fields->field_count,
                       fields->has_comma && fields->field_count > format->column_count
                           ? "; a comma separates numbers, so write decimals with a point"
                           : "");
    for (unsigned column = 0; column < format->column_count; column++)
        if (!isfinite(fields->values[column]))
            return OC_FAIL(OC_ERROR_VALUE, "number %u is %g, which is not finite", column + 1,
                           fields->values[column]);
    return OC_OK;
}

static oc_status add_line(void *context, char *line) {
    table *rows = context;
    const row fields = split_row(line);
    if (fields.field_count == 0)
        return OC_OK;
    if (is_title(rows, &fields))
        return ++rows->title_count <= MAX_TITLE_ROWS
                   ? OC_OK
                   : OC_FAIL(OC_ERROR_VALUE, "still no numbers; a line holds %s",
                             rows->format->column_names);
    OC_TRY(check_row(rows->format, &fields));
    if (rows->count == rows->format->max_rows)
        return OC_FAIL(OC_ERROR_VALUE, "more than the limit of %u rows", rows->count);
    const size_t item_bytes = rows->format->item_bytes;
    if (rows->count == rows->capacity) {
        rows->capacity = 2 * rows->capacity + 256;
        char *grown = realloc(rows->items, rows->capacity * item_bytes);
        if (!grown)
            return OC_FAIL(OC_ERROR_MEMORY, "out of memory");
        rows->items = grown;
    }
    return rows->format->store_row(fields.values, rows->items + item_bytes * rows->count++);
}

oc_status oc_read_table(const char *path, const oc_table_format *format, void **items,
                        uint32_t *count) {
    table rows = {.format = format};
    const oc_status status = oc_read_lines(path, LIMIT_BYTES, add_line, &rows);
    if (status != OC_OK) {
        free(rows.items);
        return status;
    }
    *items = rows.items;
    *count = rows.count;
    return OC_OK;
}
