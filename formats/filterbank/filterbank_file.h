/* One file of spectra, in either format. filterbank.h joins such files into an observation. */
#ifndef OC_FILTERBANK_FILE_H
#define OC_FILTERBANK_FILE_H

#include "formats/series/observation.h"

/* The sum of this many bytes is still exact in single precision. */
enum { OC_MOST_CHANNELS = 1 << 16 };

typedef enum {
    OC_POLARISATIONS_AUTO,
    OC_POLARISATIONS_SUM,
    OC_POLARISATIONS_FIRST
} oc_polarisations;
static const char *const oc_polarisation_names[] = {"auto", "sum", "first", NULL};

typedef struct {
    uint32_t signedness;    /* an oc_signedness, for SIGPROC's 8-bit and 16-bit samples */
    uint32_t polarisations; /* an oc_polarisations */
} oc_filterbank_options;

/* Each format extends this, as the first member of its own state. */
typedef struct oc_filterbank_file oc_filterbank_file;
struct oc_filterbank_file {
    const char *path;
    /* The source, the start, the sample time and the count of spectra. It owns no memory. */
    oc_observation header;
    uint32_t channel_count, bits;
    bool has_only_integers;     /* of at most 16 bits, so that no value can be out of range */
    double first_mhz, step_mhz; /* in the file's order, so the step may be negative */

    /* Gives the total intensity of `count` spectra, with the channels in the file's order. Several
     * threads may call it at once. */
    oc_status (*read)(oc_filterbank_file *file, uint32_t first, uint32_t count, float *spectra);
    void (*close)(oc_filterbank_file *file);
};

/* Each sets `*file` early: close it even after a failure, unless it is NULL. */
oc_status oc_sigproc_filterbank_open(const char *path, oc_filterbank_options options,
                                     oc_filterbank_file **file);
oc_status oc_psrfits_open(const char *path, oc_filterbank_options options,
                          oc_filterbank_file **file);

#endif
