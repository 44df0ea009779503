/* Reads result files, ours and stock BRP4's, and checks their form. */
#ifndef OC_RESULT_READER_H
#define OC_RESULT_READER_H

#include "demod/outputs/result.h"

typedef struct {
    const char *path;
    oc_candidates candidates;
    double threshold_significance; /* NAN where the header has none */
    oc_part part;                  /* with no templates where the result is no part */
    char provenance[8192];         /* the header lines that name the options and inputs */
} oc_result_file;

/* A part's rows must come from its peaks. */
oc_status oc_result_read(const char *path, oc_result_file *file);
/* The same, but a part keeps its findings: release them in any case. */
oc_status oc_result_read_findings(const char *path, oc_result_file *file);

static const double oc_printing_tolerance = 1e-5; /* relative, for power and significance */

#endif
