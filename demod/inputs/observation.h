/* A time series and what is known of it, whatever file it came from. */
#ifndef OC_OBSERVATION_H
#define OC_OBSERVATION_H

#include "wrappers/arguments.h"
#include "wrappers/files.h"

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
    /* Where the file says, and otherwise empty or 0. */
    char observer[OC_NAME_BYTES];
    double channel_mhz;
    const char *encoding; /* of the file's samples, in words */
    /* Samples too large or small for single-precision powers are multiplied by 2 to this power. */
    int scale_exponent;
} oc_observation;

typedef enum { OC_SIGNEDNESS_AUTO, OC_SIGNED, OC_UNSIGNED } oc_signedness;

/* All zeros read the samples, with the defaults. */
typedef struct {
    bool skips_samples;    /* they are still checked and hashed */
    bool is_quiet;         /* for a second reading: no warnings */
    bool must_fit_brp4;    /* more samples than a workunit holds are refused unread */
    bool is_workunit;      /* whatever its name suggests */
    bool ignores_suffixes; /* it is a workunit, whose length tells its kind */
    uint32_t signedness;   /* an oc_signedness, for SIGPROC's 8-bit and 16-bit samples */
} oc_read_options;

/* The row of --signedness, for a table of options. */
oc_option oc_signedness_option(oc_read_options *options);

/* The format that oc_observation_read() will take the file for. */
oc_series_format oc_series_format_of(const char *path, oc_read_options options);

/* Reads a workunit, PRESTO's .dat and .inf by either name, or SIGPROC's .tim. All samples are
 * finite, and padding holds the mean of the others. A failure leaves nothing to free. */
oc_status oc_observation_read(const char *path, oc_read_options options,
                              oc_observation *observation);
void oc_observation_free(oc_observation *observation);

/* The samples that are no padding. */
uint32_t oc_real_sample_count(const oc_observation *observation);

/* For readers: an observation of which nothing is known yet, and the limits of any format. */
oc_observation oc_blank_observation(oc_series_format format);
oc_status oc_observation_set_count(oc_observation *observation, double sample_count);
oc_status oc_observation_set_sample_time(oc_observation *observation, double sample_s);
oc_status oc_observation_set_start(oc_observation *observation, double start_mjd);
oc_status oc_observation_add_stretch(oc_observation *observation, oc_stretch stretch);

/* The files that are read for `path`. They differ only for PRESTO's .dat and .inf. */
typedef struct {
    oc_file_id samples, description;
} oc_observation_files;
oc_observation_files oc_observation_files_of(const char *path);

/* Workunits are padded with a constant and do not say so. Returns where a long constant run at the
 * end begins, or else `count`. */
uint32_t oc_count_before_padding(const float *samples, uint32_t count);

#endif
