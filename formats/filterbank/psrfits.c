/* PSRFITS in search mode. Each row of the table SUBINT has a run of spectra, with a weight for each
 * channel, and a scale and an offset for each channel and polarisation. */
#include "demod/integers.h"
#include "formats/filterbank/filterbank_file.h"
#include "formats/filterbank/fits_table.h"
#include "formats/filterbank/unpacking.h"
#include "formats/series/coordinates.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 1 << 18, MOST_ROWS = 1 << 22 };

typedef struct {
    oc_filterbank_file base;
    oc_fits_file *fits;
    oc_fits_column data, weights, scales, offsets;
    oc_packing packing;
    float zero_offset;
    uint32_t spectrum_bytes, summed_count; /* the latter is of polarisations, and is 1 or 2 */
    uint32_t row_spectra, row_count;
    /* A telescope drops rows when its recorder falls behind. Each row's place in time says how many
     * rows would have come before it. */
    uint32_t *places;
} psrfits_file;

/* One row's values for the polarisations that are used, and room for a piece of its data. */
typedef struct {
    float *weights, *scales, *offsets, *samples;
    uint8_t *bytes;
    uint32_t piece_spectra;
} row_buffers;

/* Some files have one scale for all polarisations of a channel, and some have none. */
static oc_status read_factors(const psrfits_file *self, oc_fits_column column, uint32_t row,
                              uint32_t count, float absent, float *factors) {
    const uint32_t channel_count = self->base.channel_count;
    const uint32_t stored = column.value_count >= count ? count : column.number ? channel_count : 0;
    if (stored > 0)
        OC_TRY(oc_fits_read(self->fits, column, row, 0, stored, OC_FITS_FLOATS, factors));
    for (uint32_t index = stored; index < count; index++)
        factors[index] = stored > 0 ? factors[index - channel_count] : absent;
    return OC_OK;
}

/* CFITSIO puts wider values into the machine's byte order only if their column has their type. */
static oc_status read_piece(const psrfits_file *self, uint32_t row, uint32_t first, uint32_t count,
                            uint8_t *bytes) {
    const uint32_t width = oc_divide_up(self->packing.bits, 8);
    const uint32_t unit = self->data.holds_bytes ? 1 : width, size = count * self->spectrum_bytes;
    const oc_fits_type type = unit == 1   ? OC_FITS_BYTES
                              : unit == 2 ? OC_FITS_SHORTS
                                          : OC_FITS_FLOATS;
    OC_TRY(oc_fits_read(self->fits, self->data, row, (int64_t)first * self->spectrum_bytes / unit,
                        size / unit, type, bytes));
    for (uint8_t *value = bytes; unit < width && value < bytes + size; value += width)
        for (uint32_t low = 0; low < width / 2; low++) {
            const uint8_t high = value[low];
            value[low] = value[width - 1 - low];
            value[width - 1 - low] = high;
        }
    return OC_OK;
}

static void add_polarisations(const psrfits_file *self, row_buffers row, const uint8_t *bytes,
                              float *restrict spectrum) {
    const size_t channel_count = self->base.channel_count, end = self->summed_count * channel_count;
    oc_unpack_samples(self->packing, bytes, (uint32_t)end, row.samples);
    for (size_t start = 0; start < end; start += channel_count)
        for (size_t channel = 0; channel < channel_count; channel++)
            spectrum[channel] +=
                ((row.samples[start + channel] - self->zero_offset) * row.scales[start + channel] +
                 row.offsets[start + channel]) *
                row.weights[channel];
}

static oc_status read_row(const psrfits_file *self, uint32_t row, uint32_t first, uint32_t count,
                          row_buffers buffers, float *spectra) {
    const uint32_t channel_count = self->base.channel_count;
    const uint32_t summed = self->summed_count * channel_count;
    OC_TRY(read_factors(self, self->weights, row, channel_count, 1, buffers.weights));
    OC_TRY(read_factors(self, self->scales, row, summed, 1, buffers.scales));
    OC_TRY(read_factors(self, self->offsets, row, summed, 0, buffers.offsets));
    for (uint32_t done = 0; done < count; done += buffers.piece_spectra) {
        const uint32_t length = oc_min_u32(buffers.piece_spectra, count - done);
        OC_TRY(read_piece(self, row, first + done, length, buffers.bytes));
        for (uint32_t index = 0; index < length; index++)
            add_polarisations(self, buffers, buffers.bytes + index * self->spectrum_bytes,
                              spectra + (size_t)(done + index) * channel_count);
    }
    return OC_OK;
}

static oc_status read_spectra(oc_filterbank_file *file, uint32_t first, uint32_t count,
                              float *spectra) {
    const psrfits_file *self = (psrfits_file *)file;
    const uint32_t channels = file->channel_count;
    const uint32_t piece = oc_min_u32(count, oc_divide_up(PIECE_BYTES, self->spectrum_bytes));
    float *room;
    OC_NEW(room, 7 * channels + oc_divide_up(piece * self->spectrum_bytes, sizeof *room));
    const row_buffers buffers = {room,
                                 room + channels,
                                 room + 3 * channels,
                                 room + 5 * channels,
                                 (uint8_t *)(room + 7 * channels),
                                 piece};
    memset(spectra, 0, (size_t)count * channels * sizeof *spectra);
    oc_status status = OC_OK;
    for (uint32_t done = 0; done < count && status == OC_OK;) {
        const uint32_t place = (first + done) / self->row_spectra;
        const uint32_t start = (first + done) % self->row_spectra;
        const uint32_t length = oc_min_u32(self->row_spectra - start, count - done);
        const uint32_t *found =
            bsearch(&place, self->places, self->row_count, sizeof place, oc_compare_u32);
        if (found)
            status = read_row(self, (uint32_t)(found - self->places), start, length, buffers,
                              spectra + (size_t)done * channels);
        done += length;
    }
    free(room);
    return status == OC_OK ? OC_OK : OC_FAIL(status, "%s: %s", file->path, oc_error_message());
}

static void close_file(oc_filterbank_file *file) {
    psrfits_file *self = (psrfits_file *)file;
    oc_fits_close(self->fits);
    free(self->places);
    free(self);
}

static oc_status read_primary_header(psrfits_file *self) {
    oc_fits_file *fits = self->fits;
    oc_observation *header = &self->base.header;
    const oc_fits_text mode = oc_fits_text_of(fits, "OBS_MODE");
    if (strcmp(mode.text, "SEARCH") != 0 && strcmp(mode.text, "SRCH") != 0)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "its OBS_MODE is \"%s\", so it is no PSRFITS file in search mode",
                       mode.text);
    *header = oc_blank_observation(OC_FORMAT_ARRAY);
    snprintf(header->source, OC_NAME_BYTES, "%s", oc_fits_text_of(fits, "SRC_NAME").text);
    snprintf(header->telescope, OC_NAME_BYTES, "%s", oc_fits_text_of(fits, "TELESCOP").text);
    snprintf(header->observer, OC_NAME_BYTES, "%s", oc_fits_text_of(fits, "OBSERVER").text);
    if (!oc_parse_sexagesimal(oc_fits_text_of(fits, "RA").text, true,
                              &header->right_ascension_hhmmss) ||
        !oc_parse_sexagesimal(oc_fits_text_of(fits, "DEC").text, false,
                              &header->declination_ddmmss))
        header->right_ascension_hhmmss = header->declination_ddmmss = NAN;
    OC_TRY(oc_observation_set_start(header, oc_fits_number(fits, "STT_IMJD", 0)));
    header->start_day_fraction +=
        (oc_fits_number(fits, "STT_SMJD", 0) + oc_fits_number(fits, "STT_OFFS", 0) +
         oc_fits_number(fits, "BE_DELAY", 0)) /
        86400;
    return OC_OK;
}

/* An absent or absurd count becomes 0, which no check accepts. */
static uint32_t count_of(oc_fits_file *fits, const char *key) {
    const double value = oc_fits_number(fits, key, 0);
    return value >= 0 && value <= INT32_MAX ? (uint32_t)value : 0;
}

static oc_status find_columns(psrfits_file *self) {
    self->data = oc_fits_column_of(self->fits, "DATA");
    const int64_t row_bytes = (int64_t)self->row_spectra * self->spectrum_bytes;
    if (row_bytes == 0 || self->data.cell_bytes != row_bytes ||
        (!self->data.holds_bytes && self->data.value_count * self->packing.bits != 8 * row_bytes))
        return OC_FAIL(OC_ERROR_VALUE,
                       "its column DATA is absent, or does not hold NSBLK spectra of "
                       "NPOL times NCHAN values of NBITS bits");
    const char *const names[] = {"DAT_WTS", "DAT_SCL", "DAT_OFFS"};
    oc_fits_column *const columns[] = {&self->weights, &self->scales, &self->offsets};
    for (size_t index = 0; index < OC_COUNT_OF(names); index++) {
        *columns[index] = oc_fits_column_of(self->fits, names[index]);
        if (columns[index]->number && columns[index]->value_count < self->base.channel_count)
            return OC_FAIL(OC_ERROR_VALUE, "its column %s has fewer values than channels",
                           names[index]);
    }
    return OC_OK;
}

static oc_status read_layout(psrfits_file *self, oc_polarisations asked) {
    oc_fits_file *fits = self->fits;
    oc_filterbank_file *base = &self->base;
    const uint32_t polarisation_count = count_of(fits, "NPOL");
    base->bits = count_of(fits, "NBITS");
    base->channel_count = count_of(fits, "NCHAN");
    OC_TRY(oc_check_spectrum_layout(base->bits, base->channel_count, polarisation_count));
    OC_TRY(oc_observation_set_sample_time(&base->header, oc_fits_number(fits, "TBIN", 0)));
    self->spectrum_bytes = base->channel_count * base->bits / 8 * polarisation_count;
    self->row_spectra = count_of(fits, "NSBLK");
    self->packing = (oc_packing){base->bits, base->bits == 16 || count_of(fits, "SIGNINT"), true};
    self->zero_offset = (float)fmin(65536, fabs(oc_fits_number(fits, "ZERO_OFF", 0)));
    /* The total intensity is AA + BB, or else Stokes I, which comes first. */
    const bool has_two_powers =
        polarisation_count == 2 || strncmp(oc_fits_text_of(fits, "POL_TYPE").text, "AABB", 4) == 0;
    const bool sums =
        asked == OC_POLARISATIONS_AUTO ? has_two_powers : asked == OC_POLARISATIONS_SUM;
    self->summed_count = sums && polarisation_count > 1 ? 2 : 1;
    return find_columns(self);
}

static oc_status read_frequencies(psrfits_file *self) {
    oc_filterbank_file *base = &self->base;
    const oc_fits_column column = oc_fits_column_of(self->fits, "DAT_FREQ");
    if (column.value_count < base->channel_count)
        return OC_FAIL(OC_ERROR_VALUE, "it has no frequency for each channel (DAT_FREQ)");
    double *mhz;
    OC_NEW(mhz, base->channel_count);
    oc_status status =
        oc_fits_read(self->fits, column, 0, 0, base->channel_count, OC_FITS_DOUBLES, mhz);
    base->first_mhz = mhz[0];
    base->step_mhz = (mhz[base->channel_count - 1] - mhz[0]) / (base->channel_count - 1);
    for (uint32_t channel = 0; channel < base->channel_count && status == OC_OK; channel++)
        if (!(fabs(mhz[0] + channel * base->step_mhz - mhz[channel]) <= 0.1 * fabs(base->step_mhz)))
            status = OC_FAIL(OC_ERROR_VALUE,
                             "its channels are not evenly spaced: number %u is at %g MHz", channel,
                             mhz[channel]);
    free(mhz);
    return status;
}

/* OFFS_SUB is the middle of a row, from the start of the whole observation. Where a writer has left
 * it at zero, the rows follow one another, after the NSUBOFFS rows of earlier files. */
static oc_status place_rows(psrfits_file *self) {
    oc_observation *header = &self->base.header;
    const double row_s = self->row_spectra * header->sample_us * 1e-6;
    const oc_fits_column column = oc_fits_column_of(self->fits, "OFFS_SUB");
    double first_s = 0, place = 0;
    for (uint32_t row = 0; row < self->row_count; row++) {
        double middle_s = 0;
        if (column.number)
            OC_TRY(oc_fits_read(self->fits, column, row, 0, 1, OC_FITS_DOUBLES, &middle_s));
        first_s = row == 0 ? middle_s : first_s;
        place = middle_s == first_s ? row : round((middle_s - first_s) / row_s);
        if (row > 0 && !(place > self->places[row - 1] && place < 2.0 * self->row_count + 16))
            return OC_FAIL(OC_ERROR_VALUE,
                           "its row %u does not follow the one before (OFFS_SUB is %g s)", row + 1,
                           middle_s);
        self->places[row] = (uint32_t)place;
    }
    const double earlier_rows =
        first_s != 0 ? floor(first_s / row_s - 0.25) : count_of(self->fits, "NSUBOFFS");
    const double days = header->start_day_fraction + fmax(0, earlier_rows) * row_s / 86400;
    OC_TRY(oc_observation_set_start(header, header->start_mjd_day + floor(days)));
    header->start_day_fraction = days - floor(days);
    return oc_observation_set_count(header, (place + 1) * self->row_spectra);
}

static oc_status open_file(psrfits_file *self, oc_filterbank_options options) {
    OC_TRY(oc_fits_open(self->base.path, &self->fits));
    OC_TRY(read_primary_header(self));
    OC_TRY(oc_fits_find_table(self->fits, "SUBINT"));
    OC_TRY(read_layout(self, options.polarisations));
    self->row_count = count_of(self->fits, "NAXIS2");
    if (self->row_count < 1 || self->row_count > MOST_ROWS)
        return OC_FAIL(OC_ERROR_VALUE, "it has %u rows of spectra; it must have 1 to %d",
                       self->row_count, MOST_ROWS);
    float last; /* a file that is cut short then fails now, and not after minutes of reading */
    OC_TRY(oc_fits_read(self->fits, self->data, self->row_count - 1, self->data.value_count - 1, 1,
                        self->data.holds_bytes ? OC_FITS_BYTES : OC_FITS_FLOATS, &last));
    OC_TRY(read_frequencies(self));
    OC_NEW(self->places, self->row_count);
    OC_TRY(place_rows(self));
    const uint32_t missing = self->places[self->row_count - 1] + 1 - self->row_count;
    if (missing > 0)
        oc_log(OC_LOG_WARNING, "%s: it lacks %u row%s of spectra, whose time is left blank",
               self->base.path, missing, oc_plural(missing));
    return OC_OK;
}

oc_status oc_psrfits_open(const char *path, oc_filterbank_options options,
                          oc_filterbank_file **file) {
    psrfits_file *self;
    OC_NEW(self, 1);
    *file = &self->base;
    self->base = (oc_filterbank_file){.path = path, .read = read_spectra, .close = close_file};
    const oc_status status = open_file(self, options);
    return status == OC_OK ? OC_OK : OC_FAIL(status, "%s: %s", path, oc_error_message());
}
