/* A job as the command line names it: its options, and what follows from them alone. */
#ifndef OC_JOB_REQUEST_H
#define OC_JOB_REQUEST_H

#include "demod/banks/request.h"
#include "demod/inputs/observation.h"
#include "demod/settings.h"

typedef struct {
    oc_text_list inputs, outputs;
    const char *bank_path, *zaplist_path, *checkpoint_path; /* any may be NULL */
    uint32_t bank_format, zap_format; /* an oc_bank_format and an oc_zap_format */
    oc_settings settings;             /* an open job's are final */
    uint32_t method;                  /* the oc_method of --method */
    struct {
        bool method, max_frequency, false_alarm, padding, box;
    } given;                                    /* on the command line */
    oc_text_list witness_paths;                 /* none, or one for each output */
    uint32_t first_template_id, template_count; /* a count of 0 runs to the bank's end */
    oc_read_options reading;
    oc_bank_request binaries;   /* in place of a bank's file; an open job's is complete */
    uint32_t bank_thread_count; /* for making that bank; 0 is one for each core */
} oc_job_request;

/* Sets the request's defaults, and returns the options that fill it in. */
typedef struct {
    oc_option options[32];
    oc_option result_options[4]; /* for programs that write or judge results */
} oc_job_options;
oc_job_options oc_job_request_options(oc_job_request *request);
void oc_job_request_free(oc_job_request *request);

/* Whether it names a bank's file, or the binaries to make one for. */
bool oc_job_request_has_bank(const oc_job_request *request);

/* The method that is named, or else that suits the inputs' format, with its defaults for the
 * options not given. Settings whose method is already precise stay as they are. */
oc_status oc_job_request_settings(const oc_job_request *request, oc_settings *settings);

/* The options that decide an open job's rows, as on a command line. */
typedef struct {
    char text[512];
} oc_options_text;
oc_options_text oc_job_request_describe(const oc_job_request *request);

#endif
