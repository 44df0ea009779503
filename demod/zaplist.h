/* Zap lists: text, one band of interference a line. */
#ifndef OC_ZAPLIST_H
#define OC_ZAPLIST_H

#include "wrappers/status.h"

#include <stdint.h>

enum { OC_MAX_ZAP_BANDS = 100000 };

typedef struct {
    double low_hz, high_hz;
} oc_zap_band;

/* In file order; may be empty. Release `bands` with free(). */
typedef struct {
    oc_zap_band *bands;
    uint32_t count;
} oc_zaplist;

oc_status oc_zaplist_read(const char *path, oc_zaplist *zaplist);
oc_status oc_zaplist_write(const char *path, const oc_zaplist *zaplist);

#endif
