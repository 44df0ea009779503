#include "demod/text_lines.h"

#include "wrappers/files.h"

#include <stdlib.h>
#include <string.h>

enum { LIMIT_LINE_BYTES = 4096 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

static oc_status split_lines(const char *path, oc_bytes file,
                             oc_status (*take_line)(void *, char *), void *context) {
    if (memchr(file.data, 0, file.size))
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "%s: it holds zero bytes, so it is binary or UTF-16; save it as plain text",
                       path);
    char *line = (char *)file.data;
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    for (unsigned number = 1; *line; number++) {
        const size_t length = strcspn(line, "\r\n");
        char *next = line + length;
        next += strncmp(next, "\r\n", 2) == 0 ? 2 : *next != 0;
        line[length] = 0;
        const oc_status status =
            length <= LIMIT_LINE_BYTES
                ? take_line(context, line)
                : OC_FAIL(OC_ERROR_VALUE, "longer than the limit of %d bytes", LIMIT_LINE_BYTES);
        if (status != OC_OK)
            return OC_FAIL(status, "%s, line %u: %s", path, number, oc_error_message());
        line = next;
    }
    return OC_OK;
}

oc_status oc_read_lines(const char *path, size_t limit_bytes,
                        oc_status (*take_line)(void *context, char *line), void *context) {
    oc_bytes file;
    OC_TRY(oc_read_file(path, limit_bytes, &file));
    const oc_status status = split_lines(path, file, take_line, context);
    free(file.data);
    return status;
}
