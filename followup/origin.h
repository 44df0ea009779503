/* Where a result came from: its header, and the command line that may override it. */
#ifndef OC_ORIGIN_H
#define OC_ORIGIN_H

#include "demod/job/job.h"

enum { OC_HEADER_VALUE_BYTES = 1024, OC_FOUND_PATH_BYTES = 8192 };

/* Empty or 0 where the result does not say, as stock BRP4's do not. */
typedef struct {
    char options[OC_HEADER_VALUE_BYTES], input[OC_HEADER_VALUE_BYTES];
    char bank[OC_HEADER_VALUE_BYTES], zaplist[OC_HEADER_VALUE_BYTES];
    uint32_t template_count, first_template_id, bank_count;
    uint64_t search_hash;
} oc_result_header;

typedef struct {
    const char *result_path;
    oc_result_header header;
    /* It has one input. A bank or zap list that was not found is left out. */
    oc_job_request request;
    /* What the request points into. */
    char option_words[OC_HEADER_VALUE_BYTES], found_paths[3][OC_FOUND_PATH_BYTES];
} oc_origin;

/* Parses the command line of a subcommand that takes one result, its own options and the search's.
 * Free the origin in any case. */
oc_status oc_origin_parse(const char *usage, const oc_option *own_options, int argc, char **argv,
                          oc_origin *origin, bool *answered);
void oc_origin_free(oc_origin *origin);

/* Checks that `path` can be written, and is none of the files that are read. */
oc_status oc_origin_check_output(const oc_origin *origin, const char *path);

#endif
