#include "followup/epoch.h"

#include <math.h>
#include <stdio.h>

const char *oc_frame_name(const oc_observation *series) {
    if (series->is_barycentred)
        return "barycentric";
    return series->format == OC_FORMAT_WORKUNIT ? "unknown" : "topocentric";
}

oc_mjd oc_mjd_after_start(const oc_observation *series, double offset_s) {
    const double days = series->start_day_fraction + offset_s / 86400;
    const double sign = series->start_mjd_day + days < 0 ? -1 : 1;
    const double whole_days = floor(sign * days);
    const double ticks = fmin(1e15 - 1, round((sign * days - whole_days) * 1e15));
    oc_mjd date;
    snprintf(date.text, sizeof date.text, "%s%.0f.%015.0f", sign < 0 ? "-" : "",
             fabs(sign * series->start_mjd_day + whole_days), ticks);
    return date;
}
