/* Messages on standard error. */
#ifndef OC_LOG_H
#define OC_LOG_H

#include "wrappers/status.h"

typedef enum { OC_LOG_ERROR, OC_LOG_WARNING, OC_LOG_INFO, OC_LOG_DEBUG } oc_log_level;

/* Messages after `level` are dropped. The default is OC_LOG_WARNING. */
void oc_log_set_level(oc_log_level level);
void oc_log(oc_log_level level, const char *format, ...) OC_PRINTF(2);

/* Logs the failure's message, if there is one, and returns the exit code. */
int oc_log_exit(oc_status status);

/* The ending of a noun after `count`. */
static inline const char *oc_plural(double count) {
    return count < 0.5 || count >= 1.5 ? "s" : "";
}

/* Replaces control characters, so that text from a file or a user stays on its one line. */
void oc_make_printable(char *text);

/* The same for a copy, which has room for any path. */
typedef struct {
    char text[4096];
} oc_printable_text;
oc_printable_text oc_printable(const char *text);

#endif
