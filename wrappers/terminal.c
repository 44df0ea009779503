#include "wrappers/terminal.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/ioctl.h>

static atomic_bool stop_signal_arrived;

unsigned oc_terminal_columns(FILE *stream) {
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

static void note_stop_signal(int number) {
    (void)number;
    stop_signal_arrived = true;
}

void oc_catch_stop_signals(void) {
    const struct sigaction action = {.sa_handler = note_stop_signal,
                                     .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool oc_stop_signal_arrived(void) {
    return stop_signal_arrived;
}
