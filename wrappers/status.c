#include "wrappers/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Kept small: BOINC's timer thread has little room for thread-local data. */
static _Thread_local char message[1024];

void oc_set_error_message(const char *format, ...) {
    char draft[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(draft, sizeof draft, format, arguments);
    va_end(arguments);
    memcpy(message, draft, sizeof message);
}

const char *oc_error_message(void) {
    return message;
}
