#include "formats/filterbank/filterbank.h"

#include "demod/integers.h"
#include "formats/series/sigproc_header.h"
#include "wrappers/log.h"
#include "wrappers/os/files.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The squares of larger values would overflow in single precision. */
static const float most_value = 1e17f;

/* A writer may round each file's start, so a file this close to the last one's end follows it. */
static const double most_start_error_samples = 1.5;

typedef enum { OTHER_KIND, SIGPROC_FILTERBANK, FITS } file_kind;

static file_kind kind_of(const char *path) {
    static const char fits_opening[] = "SIMPLE  =";
    char opening[sizeof fits_opening] = "";
    oc_binary_file file = {0};
    oc_sigproc_header header;
    file_kind kind = OTHER_KIND;
    if (oc_file_exists(path) && oc_binary_file_open(path, &file) == OC_OK) {
        if (oc_sigproc_header_read(&file, &header) == OC_OK)
            kind = header.nchans > 1 ? SIGPROC_FILTERBANK : OTHER_KIND;
        else if (oc_binary_file_read(&file, 0, opening, sizeof opening - 1) == OC_OK)
            kind = strcmp(opening, fits_opening) == 0 ? FITS : OTHER_KIND;
    }
    oc_binary_file_close(&file);
    return kind;
}

bool oc_is_filterbank(const char *path) {
    return kind_of(path) != OTHER_KIND;
}

static oc_status open_file(const char *path, oc_filterbank_options options,
                           oc_filterbank_file **opened) {
    if (oc_is_stream(path))
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "%s: a filterbank is read several times, so it cannot come from a pipe",
                       path);
    OC_TRY(kind_of(path) == FITS ? oc_psrfits_open(path, options, opened)
                                 : oc_sigproc_filterbank_open(path, options, opened));
    const oc_filterbank_file *file = *opened;
    const double last_mhz = file->first_mhz + (file->channel_count - 1) * file->step_mhz;
    if (!(fabs(file->step_mhz) >= 1e-9 && fmin(file->first_mhz, last_mhz) >= 1 &&
          fmax(file->first_mhz, last_mhz) <= 1e7))
        return OC_FAIL(OC_ERROR_VALUE, "%s: its channels run from %g to %g MHz, which is no band",
                       path, file->first_mhz, last_mhz);
    return OC_OK;
}

static double seconds_between(const oc_filterbank_file *earlier, const oc_filterbank_file *later) {
    return 86400 * (later->header.start_mjd_day - earlier->header.start_mjd_day +
                    (later->header.start_day_fraction - earlier->header.start_day_fraction));
}

static int earliest_first(const void *first, const void *second) {
    const double seconds = seconds_between(((const oc_filterbank_part *)first)->file,
                                           ((const oc_filterbank_part *)second)->file);
    return (seconds < 0) - (seconds > 0);
}

static bool have_one_layout(const oc_filterbank_file *a, const oc_filterbank_file *b) {
    return a->channel_count == b->channel_count && a->bits == b->bits &&
           fabs(a->first_mhz - b->first_mhz) < 0.01 * fabs(a->step_mhz) &&
           fabs(a->step_mhz / b->step_mhz - 1) < 1e-6 &&
           fabs(a->header.sample_us / b->header.sample_us - 1) < 1e-9;
}

static oc_status join_parts(oc_filterbank *filterbank) {
    const oc_filterbank_file *first = filterbank->parts->file;
    const double sample_s = first->header.sample_us * 1e-6;
    double end = first->header.sample_count;
    for (uint32_t index = 1; index < filterbank->part_count; index++) {
        const oc_filterbank_file *file = filterbank->parts[index].file;
        const char *earlier_path = filterbank->parts[index - 1].file->path;
        if (!have_one_layout(first, file))
            return OC_FAIL(OC_ERROR_VALUE,
                           "%s: its channels, bits or sample time differ from those of %s",
                           file->path, first->path);
        double gap = seconds_between(first, file) / sample_s - end;
        gap = fabs(gap) <= most_start_error_samples ? 0 : round(gap);
        if (gap < 0 || gap > end + file->header.sample_count)
            return OC_FAIL(
                OC_ERROR_VALUE,
                "%s: it starts %g s %s the end of %s, so they are not consecutive files of "
                "one beam",
                file->path, fabs(gap) * sample_s, gap < 0 ? "before" : "after", earlier_path);
        if (gap > 0)
            oc_log(OC_LOG_WARNING, "%s: the %g s between it and %s are left blank", file->path,
                   gap * sample_s, earlier_path);
        if (oc_observation_set_count(&filterbank->header, end + gap + file->header.sample_count))
            return OC_FAIL(OC_ERROR_VALUE, "%s: with the files before it, %s", file->path,
                           oc_error_message());
        filterbank->parts[index].first_sample = (uint32_t)(end + gap);
        end = filterbank->header.sample_count;
    }
    return OC_OK;
}

oc_status oc_filterbank_open(oc_text_list paths, oc_filterbank_options options,
                             oc_filterbank *filterbank) {
    *filterbank = (oc_filterbank){0};
    if (paths.count < 1 || paths.count > OC_MOST_FILTERBANK_FILES)
        return OC_FAIL(OC_ERROR_VALUE, "a beam has 1 to %d consecutive files, not %u",
                       OC_MOST_FILTERBANK_FILES, paths.count);
    OC_NEW(filterbank->parts, paths.count);
    filterbank->part_count = paths.count;
    for (uint32_t index = 0; index < paths.count; index++)
        OC_TRY(open_file(paths.items[index], options, &filterbank->parts[index].file));
    qsort(filterbank->parts, paths.count, sizeof *filterbank->parts, earliest_first);

    const oc_filterbank_file *first = filterbank->parts->file;
    const double span_mhz = (first->channel_count - 1) * first->step_mhz;
    filterbank->name = first->path;
    filterbank->channel_count = first->channel_count;
    filterbank->bits = first->bits;
    filterbank->is_flipped = first->step_mhz > 0;
    filterbank->top_mhz = first->first_mhz + fmax(0, span_mhz);
    filterbank->header = first->header;
    filterbank->header.format = OC_FORMAT_ARRAY;
    filterbank->header.channel_mhz = fabs(first->step_mhz);
    filterbank->header.bandwidth_mhz = first->channel_count * fabs(first->step_mhz);
    filterbank->header.centre_mhz = first->first_mhz + span_mhz / 2;
    return join_parts(filterbank);
}

void oc_filterbank_close(oc_filterbank *filterbank) {
    for (uint32_t index = 0; index < filterbank->part_count; index++)
        if (filterbank->parts[index].file)
            filterbank->parts[index].file->close(filterbank->parts[index].file);
    free(filterbank->parts);
}

static void flip(float *spectrum, size_t channel_count) {
    for (size_t low = 0; low < channel_count / 2; low++) {
        const float value = spectrum[low];
        spectrum[low] = spectrum[channel_count - 1 - low];
        spectrum[channel_count - 1 - low] = value;
    }
}

oc_status oc_filterbank_read(const oc_filterbank *filterbank, uint32_t first, uint32_t count,
                             float *spectra) {
    const size_t channels = filterbank->channel_count;
    uint32_t done = 0;
    for (const oc_filterbank_part *part = filterbank->parts;
         part < filterbank->parts + filterbank->part_count; part++) {
        const uint32_t start = oc_max_u32(first, part->first_sample);
        const uint32_t end =
            oc_min_u32(first + count, part->first_sample + part->file->header.sample_count);
        if (start >= end)
            continue;
        memset(spectra + done * channels, 0, (start - first - done) * channels * sizeof *spectra);
        float *values = spectra + (start - first) * channels;
        OC_TRY(part->file->read(part->file, start - part->first_sample, end - start, values));
        if (!part->file->has_only_integers)
            for (size_t index = 0; index < (end - start) * channels; index++)
                values[index] = fabsf(values[index]) < most_value ? values[index] : 0;
        done = end - first;
    }
    memset(spectra + done * channels, 0, (count - done) * channels * sizeof *spectra);
    for (size_t index = 0; filterbank->is_flipped && index < count; index++)
        flip(spectra + index * channels, channels);
    return OC_OK;
}
