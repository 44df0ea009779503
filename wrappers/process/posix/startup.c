#include "wrappers/process/startup.h"

#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>

void oc_prepare_process(void) {
    signal(SIGXFSZ, SIG_IGN); /* a limit on file sizes then gives an error, as a full disk does */
}

void oc_set_environment(const char *name, const char *value) {
    setenv(name, value, true);
}
