/* Zap lists: text, one band of interference a line. */
#ifndef OC_ZAPLIST_H
#define OC_ZAPLIST_H

#include "demod/inputs/observation.h"

#include <stdint.h>

enum { OC_MAX_ZAP_BANDS = 100000 };

typedef struct {
    double low_hz, high_hz;
} oc_zap_band;

typedef enum { OC_ZAP_BRP4, OC_ZAP_PRESTO, OC_ZAP_BIRDS, OC_ZAP_PEASOUP } oc_zap_format;

/* In file order; may be empty. */
typedef struct {
    oc_zap_band *bands;
    uint32_t count;
    bool *is_barycentric; /* of each band in PRESTO's formats, until it is fitted; else NULL */
} oc_zaplist;

/* The row of --zap-format, for a table of options. */
oc_option oc_zap_format_option(uint32_t *format);

/* Where no format is named it is BRP4's. Free the list in any case. */
oc_status oc_zaplist_read_as(const char *path, oc_zap_format format, oc_zaplist *zaplist);
oc_status oc_zaplist_read(const char *path, oc_zaplist *zaplist);
void oc_zaplist_free(oc_zaplist *zaplist);

/* Copies the bands as one observation needs them: PRESTO's become at least a Fourier bin wide, and
 * allow for the Earth's motion if only one of band and data is barycentric. */
oc_status oc_zaplist_fit(const oc_zaplist *zaplist, const oc_observation *observation,
                         oc_zaplist *fitted);

oc_status oc_zaplist_write(const char *path, const oc_zaplist *zaplist);

#endif
