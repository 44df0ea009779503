#include "wrappers/log.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static oc_log_level shown_level = OC_LOG_WARNING;

void oc_log_set_level(oc_log_level level) {
    shown_level = level;
}

void oc_log(oc_log_level level, const char *format, ...) {
    static const char *const prefixes[] = {"error: ", "warning: ", "", "debug: "};
    if (level > shown_level)
        return;
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    oc_make_printable(line);
    fprintf(stderr, "%s%s\n", prefixes[level], line);
}

int oc_log_exit(oc_status status) {
    if (status == OC_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = OC_FAIL(OC_ERROR_IO, "cannot write to standard output: %s", strerror(errno));
    if (status != OC_OK)
        oc_log(status == OC_STOPPED ? OC_LOG_WARNING : OC_LOG_ERROR, "%s", oc_error_message());
    return (int)status;
}

void oc_make_printable(char *text) {
    for (unsigned char *byte = (unsigned char *)text; *byte; byte++) {
        /* UTF-8's U+0080 to U+009F command terminals too, and one of them ends a line. */
        if (byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] <= 0x9f)
            byte[0] = byte[1] = '?';
        else if (iscntrl(*byte))
            *byte = '?';
    }
}

oc_printable_text oc_printable(const char *text) {
    oc_printable_text copy;
    snprintf(copy.text, sizeof copy.text, "%s", text);
    oc_make_printable(copy.text);
    return copy;
}
