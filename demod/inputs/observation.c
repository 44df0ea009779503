#include "demod/inputs/observation.h"

#include "demod/inputs/presto.h"
#include "demod/inputs/sigproc.h"
#include "demod/inputs/workunit.h"
#include "wrappers/hash.h"
#include "wrappers/log.h"
#include "wrappers/memory.h"
#include "wrappers/paths.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_STRETCHES = 10000 };

static const double most_mjd = 1e9;

oc_option oc_signedness_option(oc_read_options *options) {
    static const char *const names[] = {"auto", "signed", "unsigned", NULL};
    return (oc_option){0,
                       "signedness",
                       "NAME",
                       "of a .tim file's integers: auto, signed, unsigned (auto)",
                       .count = &options->signedness,
                       .choices = names};
}

oc_observation oc_blank_observation(oc_series_format format) {
    return (oc_observation){.format = format,
                            .right_ascension_hhmmss = NAN,
                            .declination_ddmmss = NAN,
                            .dm_pc_per_cm3 = NAN,
                            .centre_mhz = NAN,
                            .bandwidth_mhz = NAN};
}

oc_status oc_observation_set_count(oc_observation *observation, double sample_count) {
    if (!(sample_count >= 1 && sample_count <= OC_MAX_PRECISE_SAMPLES) ||
        sample_count != trunc(sample_count))
        return OC_FAIL(OC_ERROR_VALUE, "the sample count is %.15g; it must be 1 to %d (2^28)",
                       sample_count, OC_MAX_PRECISE_SAMPLES);
    observation->sample_count = (uint32_t)sample_count;
    return OC_OK;
}

oc_status oc_observation_set_sample_time(oc_observation *observation, double sample_s) {
    observation->sample_us = sample_s * 1e6;
    if (!(observation->sample_us >= oc_least_sample_us &&
          observation->sample_us <= oc_most_sample_us))
        return OC_FAIL(OC_ERROR_VALUE, "the sample time is %g s; it must be %g to %g", sample_s,
                       oc_least_sample_us * 1e-6, oc_most_sample_us * 1e-6);
    return OC_OK;
}

oc_status oc_observation_set_start(oc_observation *observation, double start_mjd) {
    if (!(fabs(start_mjd) <= most_mjd))
        return OC_FAIL(OC_ERROR_VALUE, "the start is at MJD %g, which is no date", start_mjd);
    observation->start_mjd_day = (int32_t)floor(start_mjd);
    observation->start_day_fraction = start_mjd - floor(start_mjd);
    return OC_OK;
}

oc_status oc_observation_add_stretch(oc_observation *observation, oc_stretch stretch) {
    if (observation->stretch_count == MAX_STRETCHES)
        return OC_FAIL(OC_ERROR_VALUE, "more than the limit of %d stretches", MAX_STRETCHES);
    oc_stretch *grown =
        realloc(observation->stretches, (observation->stretch_count + 1) * sizeof *grown);
    if (!grown)
        return OC_FAIL(OC_ERROR_MEMORY, "out of memory");
    grown[observation->stretch_count++] = stretch;
    observation->stretches = grown;
    return OC_OK;
}

uint32_t oc_real_sample_count(const oc_observation *observation) {
    uint32_t count = 0;
    for (uint32_t place = 0; place < observation->stretch_count; place++)
        count += observation->stretches[place].end - observation->stretches[place].first;
    return count;
}

static void describe_workunit(const oc_workunit *workunit, oc_observation *observation) {
    const oc_workunit_header *header = &workunit->header;
    observation->sample_count = header->sample_count;
    observation->sample_us = header->sample_us;
    /* No search needs the date, so an absurd one only stays unknown. */
    (void)oc_observation_set_start(observation, header->start_mjd);
    snprintf(observation->source, OC_NAME_BYTES, "%s", header->source);
    snprintf(observation->observer, OC_NAME_BYTES, "%s", header->observers);
    observation->right_ascension_hhmmss = header->right_ascension_hhmmss;
    observation->declination_ddmmss = header->declination_ddmmss;
    observation->dm_pc_per_cm3 = header->dm_pc_per_cm3;
    observation->centre_mhz = header->centre_mhz;
    if (header->channel_count > 1)
        observation->centre_mhz += header->channel_mhz * (header->channel_count - 1) / 2;
    observation->channel_mhz = fabs(header->channel_mhz);
    if (observation->channel_mhz * header->channel_count > 0)
        observation->bandwidth_mhz = observation->channel_mhz * header->channel_count;
    observation->encoding =
        workunit->bits_per_sample == 4 ? "unsigned 4-bit integers" : "signed 8-bit integers";
    observation->content_hash =
        oc_hash(workunit->bits_per_sample, workunit->file.data, workunit->file.size);
}

static oc_status take_workunit(const oc_workunit *workunit, oc_read_options options,
                               oc_observation *observation) {
    describe_workunit(workunit, observation);
    OC_TRY(oc_observation_add_stretch(observation, (oc_stretch){0, observation->sample_count}));
    if (options.skips_samples)
        return OC_OK;
    OC_NEW_PAGES(observation->samples, observation->sample_count);
    oc_workunit_decode(workunit, observation->samples);
    return OC_OK;
}

static oc_status read_workunit(const char *path, oc_read_options options,
                               oc_observation *observation) {
    oc_workunit workunit;
    const unsigned bits = options.ignores_suffixes ? 0 : oc_workunit_bits_by_name(path);
    OC_TRY(oc_workunit_read_as(path, bits, &workunit));
    /* A project expects a result for every workunit, so this one is no error. */
    if (!options.is_quiet && oc_workunit_is_constant(&workunit))
        oc_log(OC_LOG_WARNING, "%s: the data are constant, so they hold no signal", path);
    const oc_status status = take_workunit(&workunit, options, observation);
    oc_workunit_free(&workunit);
    return status;
}

oc_series_format oc_series_format_of(const char *path, oc_read_options options) {
    if (options.is_workunit || options.ignores_suffixes || oc_workunit_bits_by_name(path))
        return OC_FORMAT_WORKUNIT;
    if (oc_has_suffix(path, ".tim") || oc_has_suffix(path, ".fil") || oc_starts_as_sigproc(path))
        return OC_FORMAT_SIGPROC;
    return oc_is_presto_name(path) ? OC_FORMAT_PRESTO : OC_FORMAT_WORKUNIT;
}

static oc_status read_as_its_format(const char *path, oc_read_options options,
                                    oc_observation *observation) {
    if (observation->format == OC_FORMAT_PRESTO)
        return oc_presto_read(path, options, observation);
    if (observation->format == OC_FORMAT_SIGPROC)
        return oc_sigproc_read(path, options, observation);
    if (!options.is_workunit && (oc_has_suffix(path, ".dat.gz") || oc_has_suffix(path, ".tim.gz")))
        return OC_FAIL(OC_ERROR_FILE_KIND, "%s: unpack it first, with gunzip", path);
    return read_workunit(path, options, observation);
}

oc_status oc_observation_read(const char *path, oc_read_options options,
                              oc_observation *observation) {
    *observation = oc_blank_observation(oc_series_format_of(path, options));
    const oc_status status = read_as_its_format(path, options, observation);
    if (status != OC_OK)
        oc_observation_free(observation);
    return status;
}

void oc_observation_free(oc_observation *observation) {
    free(observation->stretches);
    oc_free_pages(observation->samples);
    observation->stretches = NULL;
    observation->samples = NULL;
}

oc_observation_files oc_observation_files_of(const char *path) {
    if (!oc_is_presto_name(path))
        return (oc_observation_files){oc_file_id_of(path), oc_file_id_of(path)};
    const oc_presto_names names = oc_presto_names_of(path);
    return (oc_observation_files){oc_file_id_of(names.dat), oc_file_id_of(names.inf)};
}

uint32_t oc_count_before_padding(const float *samples, uint32_t count) {
    uint32_t end = count - 1;
    while (end > 0 && samples[end - 1] == samples[count - 1])
        end--;
    const bool is_long = count - end >= 64 && count - end >= count / 100;
    return is_long && end >= 64 && end >= count / 8 ? end : count;
}
