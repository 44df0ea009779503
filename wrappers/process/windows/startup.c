#include "wrappers/process/startup.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* Windows' shells pass a * in an argument as it is, so MinGW's start-up code is to expand it. */
int _dowildcard = 1; // NOLINT(bugprone-reserved-identifier)

static UINT users_code_page;

static void restore_code_page(void) {
    SetConsoleOutputCP(users_code_page);
}

void oc_prepare_process(void) {
    /* Output then has the same bytes as on Linux, with no carriage returns added. */
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* The C library would hold back messages that go to a file or a pipe, and a kill would lose
     * them. */
    setvbuf(stderr, NULL, _IONBF, 0);
    /* A dialog about a broken DLL would wait for a click that nobody gives. */
    SetErrorMode(SEM_FAILCRITICALERRORS);
    /* A DLL that came with somebody's data, in the working folder, must not pass for a driver. */
    SetDllDirectoryA("");
    /* The console outlives the program, and keeps its code page. */
    users_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);
}

void oc_set_environment(const char *name, const char *value) {
    _putenv_s(name, value);
}
