/* Tables of numbers as people save them: any line ending; spaces, tabs, commas or semicolons
 * between fields; quotes, comments, blank lines and title rows. */
#ifndef OC_TEXT_TABLE_H
#define OC_TEXT_TABLE_H

#include "wrappers/status.h"

#include <stdint.h>

enum { OC_TABLE_MAX_COLUMNS = 3 };

typedef struct {
    unsigned column_count;
    const char *column_names; /* for messages */
    uint32_t max_rows;
    /* Checks one row of finite numbers and stores it as an item of `item_bytes`. */
    oc_status (*store_row)(const double *values, void *item);
    unsigned item_bytes;
} oc_table_format;

/* Release `*items` with free(). Failures name the file and line. */
oc_status oc_read_table(const char *path, const oc_table_format *format, void **items,
                        uint32_t *count);

#endif
