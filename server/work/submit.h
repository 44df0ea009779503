/* Hands planned jobs to BOINC. */
#ifndef OC_SUBMIT_H
#define OC_SUBMIT_H

#include "server/record.h"

/* Refuses a job that would overrun a fixed buffer of BOINC's server or client, or has no templates.
 */
oc_status oc_check_job_fits(const char *project, const oc_record *record);

/* Stages the job's workunits and runs create_work. A job whose workunit has changed or gone since
 * it was planned is recorded as failed instead; then `*is_created` is false. */
oc_status oc_submit_job(oc_database *database, const char *project, const oc_record *record,
                        bool *is_created);

#endif
