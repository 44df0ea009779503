/* Reading plain or gzip files, and replacing files atomically. Failures name the file. */
#ifndef OC_FILES_H
#define OC_FILES_H

#include "wrappers/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* `data` has a zero byte after `size` bytes. Release it with free(). */
typedef struct {
    uint8_t *data;
    size_t size;
} oc_bytes;

/* Unpacks gzip. More than `limit_bytes` after unpacking is OC_ERROR_VALUE. */
oc_status oc_read_file(const char *path, size_t limit_bytes, oc_bytes *bytes);

/* After a crash at any moment, `path` holds either its old content or all of the new. A device or
 * pipe, such as /dev/stdout, is simply written to. */
oc_status oc_replace_file(const char *path, const void *data, size_t size);
oc_status oc_replace_file_gzip(const char *path, const void *data, size_t size);

/* Replaces `path` by what `print` writes. */
oc_status oc_replace_file_printing(const char *path, void (*print)(FILE *, const void *),
                                   const void *content);

/* Fails now if oc_replace_file() would fail for want of a folder or of permission. */
oc_status oc_check_writable(const char *path);

/* These concern regular files only, so that a checkpoint sent to /dev/null stays harmless. */
bool oc_file_exists(const char *path);
void oc_remove_file(const char *path);

/* Whether two names lead to one regular file, which need not exist yet. */
bool oc_same_file(const char *first, const char *second);

/* The path of `name` in the user's cache folder for Orbitcomb, which is made if need be. */
bool oc_cache_path(const char *name, char *path, size_t capacity);

#endif
