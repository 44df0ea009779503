/* The options that several programs share, in the groups that docs/reference/compatibility.md
 * names. */
#ifndef OC_SEARCH_OPTIONS_H
#define OC_SEARCH_OPTIONS_H

#include "app/job/job_request.h"
#include "app/system/arguments.h"

typedef struct {
    oc_option options[24];
} oc_option_group;

/* Each of these options sets the library's setting of its name. */
oc_option_group oc_search_options(oc_request *request);
oc_option_group oc_binary_options(oc_request *request);
oc_option_group oc_staged_options(oc_request *request);
oc_option_group oc_device_options(oc_request *request);
oc_option_group oc_beam_options(oc_request *request);

/* One such option, for a command that takes only a few. */
oc_option oc_setting_option(oc_request *request, const char *name);

/* The job's inputs, outputs and checkpoint. */
oc_option_group oc_file_options(oc_job_request *request);

/* For programs that write or judge results: witnesses, tables and parts. */
oc_option_group oc_result_options(oc_job_request *request);

#endif
