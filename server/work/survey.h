/* Finds the workunits of an order that still need a job, and checks them. */
#ifndef OC_SURVEY_H
#define OC_SURVEY_H

#include "server/work/order.h"

/* The search of one workunit. */
typedef struct {
    const char *path;
    oc_file_stamp stamp;
    char hash[17];
    oc_observation observation;
    oc_sizes sizes;
} oc_prospect;

typedef struct {
    char recipe[17]; /* a hash of the options, bank and zap list as they were spelt */
    oc_words paths;
    oc_prospect *prospects; /* the new ones, and known ones whose files were read again */
    uint32_t prospect_count, workunit_count, bank_count;
    bool uses_zaplist;
} oc_survey;

/* It only reads the database. Free the survey in any case. */
oc_status oc_survey_folders(oc_database *database, const oc_order *order, oc_survey *survey);
void oc_survey_free(oc_survey *survey);

/* The ranges of a search that only failed jobs have had. */
#define OC_FAILED_RANGES(search)                                                                   \
    "SELECT first_template_id, template_count FROM members JOIN jobs ON jobs.id = job_id "         \
    "WHERE search_id = " search " GROUP BY 1, 2 HAVING min(state = 'failed')"

#endif
