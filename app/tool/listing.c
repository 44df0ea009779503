#include "app/tool/listing.h"

#include "formats/text/csv.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int width;
    bool is_text;
} column_layout;

typedef struct {
    const oc_column *columns;
    column_layout *layouts;
} table;

typedef struct {
    char text[1024];
} shown_cell;

static shown_cell show(const oc_value *cell, const oc_column *column) {
    shown_cell shown;
    if (cell->kind == OC_SQL_REAL)
        snprintf(shown.text, sizeof shown.text, "%.*f", column->decimals, cell->real);
    else
        snprintf(shown.text, sizeof shown.text, "%s", *cell->text ? cell->text : "-");
    oc_make_printable(shown.text);
    return shown;
}

static oc_status measure_row(const oc_value *cells, unsigned count, void *context) {
    const table *list = context;
    for (unsigned index = 0; index < count; index++) {
        column_layout *layout = &list->layouts[index];
        const int width = (int)strlen(show(&cells[index], &list->columns[index]).text);
        layout->width = width > layout->width ? width : layout->width;
        layout->is_text |= cells[index].kind == OC_SQL_TEXT;
    }
    return OC_OK;
}

static oc_status print_table_row(const oc_value *cells, unsigned count, void *context) {
    const table *list = context;
    for (unsigned index = 0; index < count; index++) {
        const column_layout layout = list->layouts[index];
        const bool is_last = index + 1 == count;
        const int text_width = is_last ? 0 : -layout.width;
        printf("%*s%s", layout.is_text ? text_width : layout.width,
               show(&cells[index], &list->columns[index]).text, is_last ? "\n" : "  ");
    }
    return OC_OK;
}

static oc_status print_csv_row(const oc_value *cells, unsigned count, void *context) {
    (void)context;
    for (unsigned index = 0; index < count; index++) {
        if (cells[index].kind == OC_SQL_TEXT)
            oc_print_csv_text(stdout, cells[index].text);
        else if (cells[index].kind == OC_SQL_REAL)
            fputs(oc_sql_real_text(cells[index].real).text, stdout);
        else
            fputs(cells[index].text, stdout);
        putchar(index + 1 < count ? ',' : '\n');
    }
    return OC_OK;
}

static oc_status print_rows(oc_database *database, const char *query, table *list, unsigned count,
                            bool as_csv) {
    oc_value *titles;
    OC_NEW(titles, count);
    for (unsigned index = 0; index < count; index++) {
        titles[index] = (oc_value){.text = list->columns[index].title};
        list->layouts[index].width = (int)strlen(titles[index].text);
    }
    const oc_row_taker print_row = as_csv ? print_csv_row : print_table_row;
    const oc_status status = as_csv ? OC_OK : oc_sql_rows(database, query, NULL, measure_row, list);
    if (status == OC_OK)
        print_row(titles, count, list);
    free(titles);
    OC_TRY(status);
    OC_TRY(oc_sql_rows(database, query, NULL, print_row, list));
    if (fflush(stdout) != 0 || ferror(stdout))
        return OC_FAIL(OC_ERROR_IO, "cannot write the list: %s", strerror(errno));
    return OC_OK;
}

oc_status oc_print_listing(oc_database *database, const char *query, const oc_column *columns,
                           unsigned column_count, bool as_csv) {
    table list = {.columns = columns};
    OC_NEW(list.layouts, column_count);
    const oc_status status = print_rows(database, query, &list, column_count, as_csv);
    free(list.layouts);
    return status;
}
