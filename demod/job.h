/* A job: one bank, zap list and set of options, applied to a bundle of one or more workunits. */
#ifndef OC_JOB_H
#define OC_JOB_H

#include "demod/bank.h"
#include "demod/checkpoint.h"
#include "demod/part.h"
#include "demod/witness_file.h"
#include "demod/workunit.h"
#include "wrappers/arguments.h"

/* The job as the command line names it. */
typedef struct {
    oc_text_list inputs, outputs;
    const char *bank_path, *zaplist_path, *checkpoint_path;
    oc_settings settings;
    oc_text_list witness_paths;                 /* none, or one for each output */
    uint32_t first_template_id, template_count; /* a count of 0 runs to the bank's end */
    bool ignores_suffixes;                      /* the inputs' names do not tell their kind */
} oc_job_request;

/* Sets the request's defaults, and returns the options that fill it in. */
typedef struct {
    oc_option options[16];
    oc_option result_options[4]; /* for programs that write or judge results */
} oc_job_options;
oc_job_options oc_job_request_options(oc_job_request *request);
void oc_job_request_free(oc_job_request *request);

typedef struct {
    oc_job_request request;
    oc_bank bank;
    oc_zaplist zaplist;
    oc_checkpoint_scope scope;
    uint64_t *search_hashes; /* one for each workunit, as if the whole bank were searched */
    /* NULL, or room for two searches: the checkpoint's, and an earlier one that is redone. A host
     * that keeps a state may read them until the job is closed. */
    oc_witness *witnesses;
} oc_job;

/* Reads and checks every input, so that a bad one fails before any work. Close it in any case. */
oc_status oc_job_open(const oc_job_request *request, oc_job *job);
void oc_job_close(oc_job *job);

bool oc_job_is_part(const oc_job *job);
/* With no peaks yet. */
oc_part oc_job_part(const oc_job *job, uint32_t member, const oc_sizes *sizes);

/* The hash that a workunit's result and witness file carry. It differs from part to part. */
uint64_t oc_job_result_hash(const oc_job *job, uint32_t member);

oc_witness_file oc_job_witness_file(const oc_job *job, uint32_t member, oc_witness *witnesses);

/* Checks that the outputs pair up with the inputs, can be written, and would overwrite nothing that
 * the job reads or writes. */
oc_status oc_job_check_outputs(const oc_job_request *request);

/* Reads a workunit of the job into a task, whose series the caller releases. A series that the task
 * already has is released first. */
oc_status oc_job_read_task(const oc_job *job, uint32_t member, oc_task *task);

#endif
