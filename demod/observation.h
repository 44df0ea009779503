/* A time series and what is known of it, whatever file it came from. */
#ifndef OC_OBSERVATION_H
#define OC_OBSERVATION_H

#include "wrappers/status.h"

#include <stdbool.h>
#include <stdint.h>

enum { OC_MAX_PRECISE_SAMPLES = 1 << 28, OC_NAME_BYTES = 257 };

typedef enum { OC_FORMAT_WORKUNIT, OC_FORMAT_PRESTO, OC_FORMAT_SIGPROC } oc_series_format;

/* The samples from `first` up to `end`. */
typedef struct {
    uint32_t first, end;
} oc_stretch;

typedef struct {
    oc_series_format format;
    uint32_t sample_count;
    double sample_us;
    int32_t start_mjd_day;
    double start_day_fraction;
    bool is_barycentred;
    char source[OC_NAME_BYTES], telescope[OC_NAME_BYTES]; /* printable; may be empty */
    /* NAN where the file does not say. */
    double right_ascension_hhmmss, declination_ddmmss;
    double dm_pc_per_cm3, centre_mhz, bandwidth_mhz;
    oc_stretch *stretches; /* the samples that are no padding, in order; at least one */
    uint32_t stretch_count;
    uint64_t content_hash; /* of all that a search uses */
    float *samples;        /* from oc_allocate_pages(); NULL if they were not asked for */
} oc_observation;

#endif
