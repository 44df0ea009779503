/* Stores how a job ended, in one transaction. Storing it again changes nothing. */
#ifndef OC_STORE_H
#define OC_STORE_H

#include "demod/templates/template.h"
#include "server/record.h"

/* `paths` has a checked result for each member. A part waits in the database until its search is
 * whole; joining then uses a folder below the working one. `valid_results` is a JSON array, with
 * the id, user's id, user's name, host's id and Unix time of each of BOINC's results. */
oc_status oc_store_results(oc_database *database, const oc_record *record, int64_t boinc_id,
                           char *const *paths, const char *valid_results);

/* `name` may be NULL. `mask` has BOINC's WU_ERROR bits. A job with no record gets one. */
oc_status oc_store_error(oc_database *database, const char *name, int64_t boinc_id, int64_t mask);

/* A row's template, from the cells of OC_MOTION_COLUMNS. */
oc_status oc_stored_motion(const oc_value *cells, oc_template *motion);

#endif
