#include "server/sql.h"

#include <assert.h>
#include <sqlite3.h>
#include <string.h>

enum { MAX_COLUMNS = 32, PATIENCE_MS = 10 * 60 * 1000 };

static oc_status status_of(oc_database *database) {
    return sqlite3_errcode(database) == SQLITE_NOMEM ? OC_ERROR_MEMORY : OC_ERROR_IO;
}

static oc_status failure(oc_database *database) {
    return OC_FAIL(status_of(database), "%s: %s", sqlite3_db_filename(database, "main"),
                   sqlite3_errmsg(database));
}

oc_status oc_sql_open(const char *path, bool may_create, oc_database **database) {
    const int flags =
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (may_create ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(path, database, flags, NULL) != SQLITE_OK)
        return OC_FAIL(status_of(*database), "%s: %s", path, sqlite3_errmsg(*database));
    sqlite3_busy_timeout(*database, PATIENCE_MS);
    return OC_OK;
}

void oc_sql_close(oc_database *database) {
    for (sqlite3_stmt *query; database && (query = sqlite3_next_stmt(database, NULL));)
        sqlite3_finalize(query);
    sqlite3_close(database);
}

oc_status oc_sql_switch_to_copy(oc_database **database) {
    oc_database *original = *database;
    oc_status status = oc_sql_open("", true, database);
    sqlite3_backup *backup =
        status == OC_OK ? sqlite3_backup_init(*database, "main", original, "main") : NULL;
    const int code = backup ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM;
    sqlite3_backup_finish(backup);
    if (code != SQLITE_DONE)
        status = OC_FAIL(OC_ERROR_IO, "%s: cannot make a temporary copy: %s",
                         sqlite3_db_filename(original, "main"), sqlite3_errstr(code));
    oc_sql_close(original);
    return status;
}

oc_status oc_sql_script(oc_database *database, const char *statements) {
    return sqlite3_exec(database, statements, NULL, NULL, NULL) == SQLITE_OK ? OC_OK
                                                                             : failure(database);
}

static int bind(sqlite3_stmt *query, int number, const oc_value *value) {
    switch (value->kind) {
    case OC_SQL_INTEGER:
        return sqlite3_bind_int64(query, number, value->integer);
    case OC_SQL_REAL:
        return sqlite3_bind_double(query, number, value->real);
    case OC_SQL_TEXT:
        return sqlite3_bind_text(query, number, value->text, -1, SQLITE_STATIC);
    case OC_SQL_BLOB:
        return sqlite3_bind_blob64(query, number, value->text, value->size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(query, number);
    }
}

static oc_value cell_of(sqlite3_stmt *query, int column) {
    const int type = sqlite3_column_type(query, column);
    oc_value cell = {.kind = type == SQLITE_INTEGER ? OC_SQL_INTEGER
                             : type == SQLITE_FLOAT ? OC_SQL_REAL
                             : type == SQLITE_TEXT  ? OC_SQL_TEXT
                             : type == SQLITE_BLOB  ? OC_SQL_BLOB
                                                    : OC_SQL_NULL,
                     .column = sqlite3_column_name(query, column)};
    cell.integer = sqlite3_column_int64(query, column);
    cell.real = sqlite3_column_double(query, column);
    const char *text =
        type == SQLITE_FLOAT ? NULL : (const char *)sqlite3_column_text(query, column);
    cell.text = text ? text : "";
    cell.size = text ? (size_t)sqlite3_column_bytes(query, column) : 0;
    return cell;
}

static oc_status step(sqlite3_stmt *query, const oc_value *values, oc_row_taker take,
                      void *context) {
    for (int index = 0; values && index < sqlite3_bind_parameter_count(query); index++)
        if (bind(query, index + 1, &values[index]) != SQLITE_OK)
            return failure(sqlite3_db_handle(query));
    int code;
    while ((code = sqlite3_step(query)) == SQLITE_ROW) {
        const unsigned count = (unsigned)sqlite3_column_count(query);
        assert(count <= MAX_COLUMNS);
        oc_value cells[MAX_COLUMNS];
        for (unsigned column = 0; column < count; column++) {
            cells[column] = cell_of(query, (int)column);
            /* Nothing else tells a cell that could not be converted from an empty one. */
            if (!cells[column].column || status_of(sqlite3_db_handle(query)) == OC_ERROR_MEMORY)
                return OC_FAIL(OC_ERROR_MEMORY, "out of memory while reading the database");
        }
        if (take)
            OC_TRY(take(cells, count, context));
    }
    return code == SQLITE_DONE ? OC_OK : failure(sqlite3_db_handle(query));
}

/* Compiling a statement takes longer than running it for one row, so each is kept until the
 * database is closed. */
static sqlite3_stmt *find_idle(oc_database *database, const char *statement) {
    sqlite3_stmt *query = sqlite3_next_stmt(database, NULL);
    while (query && (strcmp(sqlite3_sql(query), statement) != 0 || sqlite3_stmt_busy(query)))
        query = sqlite3_next_stmt(database, query);
    return query;
}

oc_status oc_sql_rows(oc_database *database, const char *statement, const oc_value *values,
                      oc_row_taker take, void *context) {
    sqlite3_stmt *query = find_idle(database, statement);
    if (!query && sqlite3_prepare_v2(database, statement, -1, &query, NULL) != SQLITE_OK)
        return failure(database);
    const oc_status status = step(query, values, take, context);
    sqlite3_reset(query);
    sqlite3_clear_bindings(query);
    return status;
}

oc_real_text oc_sql_real_text(double value) {
    oc_real_text shown;
    sqlite3_snprintf(sizeof shown.text, shown.text, "%!.15g", value);
    return shown;
}

oc_status oc_sql_run(oc_database *database, const char *statement, const oc_value *values) {
    return oc_sql_rows(database, statement, values, NULL, NULL);
}

static oc_status take_integer(const oc_value *cells, unsigned count, void *integer) {
    *(int64_t *)integer = count > 0 ? cells[0].integer : 0;
    return OC_OK;
}

oc_status oc_sql_integer(oc_database *database, const char *statement, const oc_value *values,
                         int64_t *integer) {
    *integer = 0;
    return oc_sql_rows(database, statement, values, take_integer, integer);
}
