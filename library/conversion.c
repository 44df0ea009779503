#include "library/conversion.h"

#include "demod/integers.h"
#include "formats/series/coordinates.h"
#include "formats/series/workunit.h"
#include "library/series_remarks.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* A header's text needs room for its terminator, since other programs read it too. */
static void set_text(char *field, const char *text) {
    snprintf(field, OC_HEADER_TEXT_BYTES, "%.*s", OC_HEADER_TEXT_BYTES - 1, text);
}

static oc_workunit_header header_for(const oc_conversion *request,
                                     const oc_observation *observation) {
    const oc_channels channels = oc_channels_of(observation);
    const oc_galactic galactic = oc_galactic_position(observation);
    oc_workunit_header header = {
        .sample_us = observation->sample_us,
        .observation_s = observation->sample_count * observation->sample_us * 1e-6,
        .start_mjd = observation->start_mjd_day + observation->start_day_fraction,
        .centre_mhz = channels.lowest_centre_mhz,
        .channel_mhz = channels.width_mhz,
        .right_ascension_hhmmss = oc_known_or_zero(observation->right_ascension_hhmmss),
        .declination_ddmmss = oc_known_or_zero(observation->declination_ddmmss),
        .galactic_l_deg = galactic.l_deg,
        .galactic_b_deg = galactic.b_deg,
        .dm_pc_per_cm3 = oc_known_or_zero(observation->dm_pc_per_cm3),
        .sample_count = observation->sample_count,
        .channel_count = (uint16_t)fmin(UINT16_MAX, fmax(1, channels.count)),
        .if_count = 1,
    };
    set_text(header.source, observation->source);
    set_text(header.original_file, oc_base_name(request->input_path));
    set_text(header.project, request->project ? request->project : observation->telescope);
    set_text(header.observers, observation->observer);
    return header;
}

static oc_status write_workunit(const oc_conversion *request, const oc_observation *series,
                                oc_quantisation *outcome) {
    /* The quantiser reads only the stretches, and gives all other samples the mean. */
    oc_observation padded = *series;
    padded.sample_count = oc_max_u32(series->sample_count, request->padded_count);
    int8_t *codes;
    OC_NEW(codes, padded.sample_count);
    oc_status status = oc_quantise(&padded, request->bits, codes, outcome);
    if (status == OC_OK) {
        oc_workunit_header header = header_for(request, &padded);
        header.scale = outcome->codes_per_sigma;
        status = oc_workunit_write(request->output_path, &header, request->bits, codes);
    }
    free(codes);
    return status;
}

/* The quantiser levels each stretch on its own, so a short mask must not split one. */
static void join_stretches(oc_cleaned *cleaned, uint32_t sample_count) {
    uint32_t count = 1;
    for (uint32_t index = 1; index < cleaned->stretch_count; index++)
        if (cleaned->stretches[index].first - cleaned->stretches[count - 1].end <
            sample_count / 1000 + 64)
            cleaned->stretches[count - 1].end = cleaned->stretches[index].end;
        else
            cleaned->stretches[count++] = cleaned->stretches[index];
    cleaned->stretch_count = count;
}

oc_status oc_convert_to_workunit(const oc_conversion *conversion, const oc_observation *series,
                                 oc_quantisation *outcome) {
    *outcome = (oc_quantisation){0};
    if (conversion->skips_cleaning)
        return write_workunit(conversion, series, outcome);
    oc_observation changed = *series;
    OC_NEW_PAGES(changed.samples, series->sample_count);
    oc_cleaned cleaned;
    oc_status status =
        oc_clean_series((oc_raw_series){series->samples, series->sample_count, series->sample_us,
                                        series->stretches, series->stretch_count},
                        (oc_poller){0}, changed.samples, &cleaned);
    changed.stretches = cleaned.stretches;
    char text[OC_HEADER_VALUE_BYTES];
    oc_describe_cleaning(&cleaned.summary, text);
    /* A series without faults stays as it is. */
    if (status == OC_OK && *text && cleaned.stretch_count > 0) {
        oc_log(conversion->cleaning_level, "%s: cleaning %s", conversion->input_path, text);
        join_stretches(&cleaned, series->sample_count);
        changed.stretch_count = cleaned.stretch_count;
        series = &changed;
    }
    if (status == OC_OK)
        status = write_workunit(conversion, series, outcome);
    oc_observation_free(&changed);
    return status;
}
