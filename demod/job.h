/* A job: one bank, zap list and set of options, applied to a bundle of one or more workunits. */
#ifndef OC_JOB_H
#define OC_JOB_H

#include "demod/bank.h"
#include "demod/checkpoint.h"
#include "demod/workunit.h"
#include "wrappers/arguments.h"

/* The job as the command line names it. */
typedef struct {
    oc_text_list inputs, outputs;
    const char *bank_path, *zaplist_path, *checkpoint_path;
    oc_settings settings;
    bool ignores_suffixes; /* the inputs' names do not tell their kind */
} oc_job_request;

/* Sets the request's defaults, and returns the options that fill it in. */
typedef struct {
    oc_option options[16];
} oc_job_options;
oc_job_options oc_job_request_options(oc_job_request *request);
void oc_job_request_free(oc_job_request *request);

typedef struct {
    oc_job_request request;
    oc_bank bank;
    oc_zaplist zaplist;
    oc_checkpoint_scope scope;
    uint64_t *search_hashes; /* one for each workunit */
} oc_job;

/* Reads and checks every input, so that a bad one fails before any work. Close it in any case. */
oc_status oc_job_open(const oc_job_request *request, oc_job *job);
void oc_job_close(oc_job *job);

/* Checks that the outputs pair up with the inputs, can be written, and would overwrite nothing that
 * the job reads or writes. */
oc_status oc_job_check_outputs(const oc_job_request *request);

/* Reads a workunit of the job into a task, whose series the caller releases. A series that the task
 * already has is released first. */
oc_status oc_job_read_task(const oc_job *job, uint32_t member, oc_task *task);

#endif
