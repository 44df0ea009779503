/* A job's templates: read from a file, made for the binaries that it names, or one with no orbit.
 */
#ifndef OC_JOB_BANK_H
#define OC_JOB_BANK_H

#include "demod/job/job.h"

/* For oc_job_open(), once the members have their sizes. */
oc_status oc_job_open_bank(oc_job *job);

#endif
