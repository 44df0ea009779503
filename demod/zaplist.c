#include "demod/zaplist.h"

#include "demod/text_table.h"
#include "wrappers/files.h"
#include "wrappers/log.h"

static oc_status store_band(const double *values, void *item) {
    if (values[1] < values[0] || values[1] < 0)
        return OC_FAIL(OC_ERROR_VALUE,
                       "the band from %g to %g Hz is empty; a line holds the low and the high "
                       "edge, not a centre and a width",
                       values[0], values[1]);
    *(oc_zap_band *)item = (oc_zap_band){values[0], values[1]};
    return OC_OK;
}

oc_status oc_zaplist_read(const char *path, oc_zaplist *zaplist) {
    static const oc_table_format format = {
        .column_count = 2,
        .column_names = "low and high frequency in Hz",
        .max_rows = OC_MAX_ZAP_BANDS,
        .store_row = store_band,
        .item_bytes = sizeof(oc_zap_band),
    };
    void *bands;
    OC_TRY(oc_read_table(path, &format, &bands, &zaplist->count));
    zaplist->bands = bands;
    if (zaplist->count == 0)
        oc_log(OC_LOG_WARNING, "%s: the zap list is empty, so nothing is zapped", path);
    return OC_OK;
}

static void print_zaplist(FILE *stream, const void *content) {
    const oc_zaplist *zaplist = content;
    for (uint32_t band = 0; band < zaplist->count; band++)
        fprintf(stream, "%.10g %.10g\n", zaplist->bands[band].low_hz, zaplist->bands[band].high_hz);
}

oc_status oc_zaplist_write(const char *path, const oc_zaplist *zaplist) {
    return oc_replace_file_printing(path, print_zaplist, zaplist);
}
