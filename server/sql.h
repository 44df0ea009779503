/* SQLite. Values are always bound, never pasted into a statement. Failures name the file. */
#ifndef OC_SQL_H
#define OC_SQL_H

#include "wrappers/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sqlite3 oc_database;

/* A parameter, or a cell of a row. A cell has its value as both kinds of number, and its column's
 * name. */
typedef struct {
    enum { OC_SQL_NULL, OC_SQL_INTEGER, OC_SQL_REAL, OC_SQL_TEXT, OC_SQL_BLOB } kind;
    int64_t integer;
    double real;
    const char *text; /* or a blob's bytes; in a cell, "" for NULL and for a real */
    size_t size;      /* of a blob */
    const char *column;
} oc_value;

#define OC_INTEGER(value) ((oc_value){OC_SQL_INTEGER, .integer = (int64_t)(value)})
#define OC_REAL(value) ((oc_value){OC_SQL_REAL, .real = (value)})
#define OC_TEXT(value) ((oc_value){OC_SQL_TEXT, .text = (value)})
#define OC_BLOB(data, bytes)                                                                       \
    ((oc_value){OC_SQL_BLOB, .text = (const char *)(data), .size = (bytes)})
/* One for each parameter of the statement. */
#define OC_VALUES(...) ((const oc_value[]){__VA_ARGS__})

/* A real with all the digits that SQLite shows. */
typedef struct {
    char text[32];
} oc_real_text;
oc_real_text oc_sql_real_text(double value);

/* Close it in any case, which also rolls back what was not committed. */
oc_status oc_sql_open(const char *path, bool may_create, oc_database **database);
void oc_sql_close(oc_database *database);

/* Closes the database, and goes on with a copy that is deleted when it is closed in turn. */
oc_status oc_sql_switch_to_copy(oc_database **database);

/* Any number of statements with no parameters. */
oc_status oc_sql_script(oc_database *database, const char *statements);

/* The cells last until the taker returns. */
typedef oc_status (*oc_row_taker)(const oc_value *cells, unsigned count, void *context);
oc_status oc_sql_rows(oc_database *database, const char *statement, const oc_value *values,
                      oc_row_taker take, void *context);
oc_status oc_sql_run(oc_database *database, const char *statement, const oc_value *values);

/* The first cell of the last row, or 0 if there is no row. */
oc_status oc_sql_integer(oc_database *database, const char *statement, const oc_value *values,
                         int64_t *integer);

#endif
