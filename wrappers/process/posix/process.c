#include "wrappers/process/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* SIGSTOP would also stop the thread that listens for the end of the pause. SIGURG does not queue
 * up at exempt threads, and unlike SIGUSR1 and 2 it is not claimed by OpenCL compilers. */
enum { PAUSE_SIGNAL = SIGURG, NAP_MS = 50 };

static atomic_bool is_paused;

long oc_parent_id(void) {
    return getppid();
}

void oc_exempt_from_pausing(bool exempt) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, PAUSE_SIGNAL);
    pthread_sigmask(exempt ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);
}

static void wait_out_pause(int number) {
    (void)number;
    const int interrupted_errno = errno;
    while (is_paused)
        poll(NULL, 0, NAP_MS);
    errno = interrupted_errno;
}

/* It reads the folder without opendir(), because that allocates memory. Before 2.30, glibc has no
 * functions for these two system calls. */
static void signal_listed_threads(int folder) {
    struct dirent64 entries[16];
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long offset = 0; offset < size;) {
            const struct dirent64 *entry = (const void *)((const char *)entries + offset);
            const pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
            if (thread > 0)
                syscall(SYS_tgkill, getpid(), thread, PAUSE_SIGNAL);
            offset += entry->d_reclen;
        }
    }
}

void oc_pause_threads(void) {
    const struct sigaction action = {.sa_handler = wait_out_pause, .sa_flags = SA_RESTART};
    sigaction(PAUSE_SIGNAL, &action, NULL);
    is_paused = true;
    const int folder = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        kill(getpid(), PAUSE_SIGNAL); /* each call then stops one more thread */
        return;
    }
    signal_listed_threads(folder);
    close(folder);
}

void oc_resume_threads(void) {
    is_paused = false;
}

void oc_end_process(int exit_code) {
    _Exit(exit_code);
}
