/* What the hook programs share. BOINC starts them in a folder directly below the project's root.
 *
 * OC_ERROR_VALUE blames the result. Any other failure is the server's own. */
#ifndef OC_HOOK_H
#define OC_HOOK_H

#include "server/record.h"

#define OC_HOOK_PROJECT ".."

/* The output files of one result. */
typedef struct {
    char *const *paths;
    uint32_t count;
} oc_outputs;

/* The workunit's name, from the names that the server gave to all of these files. */
oc_status oc_hook_job_name(oc_outputs outputs, char name[OC_STAGED_NAME_BYTES]);

/* Fails unless the job has a record, and as many outputs as these. */
oc_status oc_hook_record(oc_database *database, oc_outputs outputs, oc_record *record);

/* Opens and closes the database for that. */
oc_status oc_hook_read_record(oc_outputs outputs, oc_record *record);

/* Checks that all outputs are there, and each result well formed and of the job's templates. */
oc_status oc_hook_check(const oc_record *record, oc_outputs outputs);

/* Starts a command line of orbitcomb-validator. */
oc_words oc_validator_command(const char *command);

/* Adds the options, bank and zap list of a job, and `count` of its workunits from `first`. */
oc_status oc_validator_add_search(const oc_record *record, uint32_t first, uint32_t count,
                                  oc_words *words);

/* Frees the words. The validator's line is the failure's message, or else is logged. */
oc_status oc_validator_run(oc_words *words, const char *subject);

/* Logs a failure, and gives the exit code that script_validator understands. */
int oc_hook_exit(oc_status status);

/* Answers --help and --version. */
bool oc_hook_answers(int argc, char **argv, const char *usage);

#endif
