#include "wrappers/process/process.h"

#include "wrappers/os/background.h"
#include "wrappers/os/clock.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>
#include <windows.h>
/* It needs the header above. */
#include <tlhelp32.h>

/* Windows lists the threads of every process, which takes many milliseconds, so it is done seldom.
 */
static const double relisting_seconds = 10;

/* An open handle keeps its thread's number from being given to another thread. */
typedef struct {
    HANDLE handles[2 * OC_MAX_THREADS];
    size_t count;
} thread_list;

static thread_list exempt_threads, earlier_threads, paused_threads;
static oc_lock exemption_lock = OC_FREE_LOCK; /* held while exempt threads are being started */
static double paused_at_seconds;

static DWORD find_parent(void) {
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32 entry = {.dwSize = sizeof entry};
    BOOL has_entry = Process32First(snapshot, &entry);
    while (has_entry && entry.th32ProcessID != GetCurrentProcessId())
        has_entry = Process32Next(snapshot, &entry);
    CloseHandle(snapshot);
    return has_entry ? entry.th32ParentProcessID : 0;
}

/* An orphan keeps its parent's number here, so this watches the parent itself. A parent in another
 * account cannot be watched, and then seems to live for ever. */
long oc_parent_id(void) {
    static bool has_looked;
    static DWORD id;
    static HANDLE parent;
    if (!has_looked) {
        id = find_parent();
        parent = OpenProcess(SYNCHRONIZE, FALSE, id);
        has_looked = true;
    }
    return parent && WaitForSingleObject(parent, 0) == WAIT_OBJECT_0 ? 0 : (long)id;
}

static bool holds(const thread_list *list, DWORD id) {
    for (size_t index = 0; index < list->count; index++)
        if (GetThreadId(list->handles[index]) == id)
            return true;
    return false;
}

static void add_other_threads(thread_list *list, const thread_list *left_out) {
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry = {.dwSize = sizeof entry};
    for (BOOL has_entry = Thread32First(snapshot, &entry);
         has_entry && list->count < OC_COUNT_OF(list->handles);
         has_entry = Thread32Next(snapshot, &entry)) {
        if (entry.th32OwnerProcessID != GetCurrentProcessId() ||
            entry.th32ThreadID == GetCurrentThreadId() || holds(left_out, entry.th32ThreadID))
            continue;
        list->handles[list->count] = OpenThread(
            THREAD_SUSPEND_RESUME | THREAD_QUERY_LIMITED_INFORMATION, FALSE, entry.th32ThreadID);
        list->count += list->handles[list->count] != NULL;
    }
    CloseHandle(snapshot);
}

static void empty(thread_list *list) {
    while (list->count > 0)
        CloseHandle(list->handles[--list->count]);
}

/* A thread inherits nothing here, so the exempt ones are those that appear between the calls. */
void oc_exempt_from_pausing(bool exempt) {
    if (exempt) {
        oc_lock_take(&exemption_lock);
        add_other_threads(&earlier_threads, &exempt_threads);
    } else {
        add_other_threads(&exempt_threads, &earlier_threads);
        empty(&earlier_threads);
        oc_lock_release(&exemption_lock);
    }
}

/* BOINC's thread would not hear of the resumption if it waited for a lock that a paused thread
 * held. So no thread is paused within the heap, and all of them run while they are listed again. */
void oc_pause_threads(void) {
    if (paused_threads.count > 0 && oc_now_seconds() - paused_at_seconds < relisting_seconds)
        return;
    oc_resume_threads();
    oc_lock_take(&exemption_lock);
    add_other_threads(&paused_threads, &exempt_threads);
    oc_lock_release(&exemption_lock);
    HeapLock(GetProcessHeap());
    for (size_t index = 0; index < paused_threads.count; index++)
        SuspendThread(paused_threads.handles[index]);
    HeapUnlock(GetProcessHeap());
    paused_at_seconds = oc_now_seconds();
}

void oc_resume_threads(void) {
    for (size_t index = 0; index < paused_threads.count; index++)
        ResumeThread(paused_threads.handles[index]);
    empty(&paused_threads);
}

/* _Exit() would still call each DLL's handler. */
void oc_end_process(int exit_code) {
    TerminateProcess(GetCurrentProcess(), (UINT)exit_code);
    for (;;) /* the call may return before the process has ended */
        Sleep(INFINITE);
}
