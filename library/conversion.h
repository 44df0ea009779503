/* Writes any series as a workunit. */
#ifndef OC_CONVERSION_H
#define OC_CONVERSION_H

#include "formats/series/quantisation.h"
#include "wrappers/log.h"

typedef struct {
    const char *input_path; /* for the header and for messages */
    const char *output_path;
    unsigned bits;       /* 4 or 8 */
    const char *project; /* for the header; NULL takes the telescope's name */
    bool skips_cleaning;
    oc_log_level cleaning_level; /* of the message that says what the cleaning removed */
    uint32_t padded_count;       /* a shorter series is padded to this many samples */
} oc_conversion;

oc_status oc_convert_to_workunit(const oc_conversion *conversion, const oc_observation *series,
                                 oc_quantisation *outcome);

#endif
