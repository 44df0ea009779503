/* A job: one bank, zap list and set of options, applied to a bundle of one or more workunits. */
#ifndef OC_JOB_H
#define OC_JOB_H

#include "demod/inputs/bank.h"
#include "demod/inputs/workunit.h"
#include "demod/job/job_request.h"
#include "demod/outputs/checkpoint.h"
#include "demod/outputs/part.h"
#include "demod/outputs/witness_file.h"

/* One input of the bundle. */
typedef struct {
    oc_observation observation; /* without its samples */
    oc_sizes sizes;
    oc_zaplist zaplist; /* the job's, fitted to this observation */
} oc_job_member;

typedef struct {
    oc_job_request request;
    oc_bank bank;
    oc_zaplist zaplist;
    oc_job_member *members;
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

/* Reads an input of the job into a task. The caller releases the task's series in any case, and a
 * series that it already has is released first. Its stretches and zap list stay the job's. */
oc_status oc_job_read_task(const oc_job *job, uint32_t member, oc_task *task);

#endif
