/* The Windows wrappers that no search shows, or that only a BOINC client would reach. Debian has no
 * cmocka for Windows, so the argument names one test, and a Python test checks the exit code. */
#include "wrappers/os/background.h"
#include "wrappers/os/clock.h"
#include "wrappers/os/files.h"
#include "wrappers/process/process.h"
#include "wrappers/process/startup.h"
#include "wrappers/process/starvation.h"

#include <errno.h>
#include <process.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { PATIENCE_SECONDS = 60 };

#define CHECK(condition) check(condition, #condition, __LINE__)
static void check(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s is false\n", line, condition);
        oc_end_process(1);
    }
}

static void sleeps(void) {
    static const double lengths_seconds[] = {20e-6, 0.0015, 0.02};
    for (size_t index = 0; index < OC_COUNT_OF(lengths_seconds); index++) {
        const double start_seconds = oc_now_seconds();
        oc_sleep_seconds(lengths_seconds[index]);
        CHECK(oc_now_seconds() - start_seconds >= lengths_seconds[index]);
    }
}

static void *count_for_ever(void *counter) {
    for (;;) {
        ++*(atomic_uint *)counter;
        oc_sleep_seconds(0.001);
    }
    return NULL;
}

static bool rises_by(const atomic_uint *counter, unsigned steps) {
    const unsigned goal = *counter + steps;
    const double deadline_seconds = oc_now_seconds() + PATIENCE_SECONDS;
    while (*counter < goal && oc_now_seconds() < deadline_seconds)
        oc_sleep_seconds(0.001);
    return *counter >= goal;
}

static void pausing(void) {
    static atomic_uint earlier, exempt, later;
    oc_thread thread;
    CHECK(oc_thread_start(&thread, count_for_ever, &earlier) == OC_OK);
    oc_exempt_from_pausing(true);
    CHECK(oc_thread_start(&thread, count_for_ever, &exempt) == OC_OK);
    oc_exempt_from_pausing(false);
    CHECK(oc_thread_start(&thread, count_for_ever, &later) == OC_OK);
    CHECK(rises_by(&earlier, 1) && rises_by(&exempt, 1) && rises_by(&later, 1));

    oc_pause_threads();
    const unsigned paused_count = earlier + later;
    CHECK(rises_by(&exempt, 100));
    CHECK(earlier + later - paused_count <= 2); /* each may finish the step that it was in */
    oc_resume_threads();
    CHECK(rises_by(&earlier, 2) && rises_by(&later, 2));
}

/* The child makes a file once it knows its parent, and another once it has missed it. */
static void parent(void) {
    char program[OC_PATH_BYTES];
    GetModuleFileNameA(NULL, program, sizeof program);
    CHECK(_spawnl(_P_NOWAIT, program, "test_system", "orphan", NULL) != -1);
    for (int tick = 0; !oc_file_exists("known") && tick < 100 * PATIENCE_SECONDS; tick++)
        oc_sleep_seconds(0.01);
    oc_sleep_seconds(0.1);
    CHECK(oc_file_exists("known") && !oc_file_exists("missed"));
}

static void orphan(void) {
    const long parent_id = oc_parent_id();
    CHECK(oc_replace_file("known", "", 0) == OC_OK);
    for (int tick = 0; oc_parent_id() == parent_id; tick++) {
        CHECK(tick < 100 * PATIENCE_SECONDS);
        oc_sleep_seconds(0.01);
    }
    CHECK(oc_replace_file("missed", "", 0) == OC_OK);
}

static void *close_soon(void *stream) {
    oc_sleep_seconds(0.3);
    fclose(stream);
    return NULL;
}

/* As a virus scanner does, a reader holds the file in a way that forbids replacing it. */
static void held_file(void) {
    CHECK(oc_replace_file("held", "old", 3) == OC_OK && oc_replace_file("other", "", 0) == OC_OK);
    FILE *stream = fopen("held", "rb");
    CHECK(!MoveFileExA("other", "held", MOVEFILE_REPLACE_EXISTING));
    oc_thread reader;
    CHECK(oc_thread_start(&reader, close_soon, stream) == OC_OK);
    CHECK(oc_replace_file("held", "new", 3) == OC_OK);
}

static int by_first_letter(const void *left, const void *right) {
    return *(const char *)left - *(const char *)right;
}

static void sorting(void) {
    char items[] = "c1b1a1c2a2b2a3c3b3a4b4";
    qsort(items, strlen(items) / 2, 2, by_first_letter);
    CHECK(strcmp(items, "a1a2a3a4b1b2b3b4c1c2c3") == 0);
}

/* FFTW does just this when its allocation fails. */
static void allocate_or_abort(void *bytes) {
    void *volatile memory = malloc(*(size_t *)bytes);
    if (!memory)
        abort();
    free(memory);
}

static void starvation(void) {
    size_t little = 1, too_much = (size_t)1 << 60;
    for (int round = 0; round < 2; round++) {
        CHECK(oc_survives_starvation(allocate_or_abort, &little));
        CHECK(!oc_survives_starvation(allocate_or_abort, &too_much));
    }
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        void (*run)(void);
    } tests[] = {{"sleeps", sleeps},        {"pausing", pausing},     {"parent", parent},
                 {"orphan", orphan},        {"held_file", held_file}, {"sorting", sorting},
                 {"starvation", starvation}};
    /* Without this, a failed check's message would still be in a buffer when the process ends. */
    oc_prepare_process();
    for (size_t index = 0; index < OC_COUNT_OF(tests); index++) {
        if (count == 2 && strcmp(words[1], tests[index].name) == 0) {
            tests[index].run();
            oc_end_process(0);
        }
    }
    return 2;
}
