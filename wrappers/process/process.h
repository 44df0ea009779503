/* The process as a whole: its parent, and pausing all of its threads. */
#ifndef OC_PROCESS_H
#define OC_PROCESS_H

#include <stdbool.h>

/* It changes when the parent dies. */
long oc_parent_id(void);

/* Concerns the calling thread, and those that it starts between a call with true and one with
 * false. */
void oc_exempt_from_pausing(bool exempt);

/* Stops every thread that is not exempt wherever it is, a library's threads too. A stopped thread
 * may hold any lock, so the caller, who must be exempt, may neither allocate nor print until it has
 * resumed them. Call it again now and then, to catch threads that were just being started. */
void oc_pause_threads(void);
void oc_resume_threads(void);

/* Runs no library's exit handler, which could wait for a paused thread. */
_Noreturn void oc_end_process(int exit_code);

#endif
