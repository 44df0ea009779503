/* SIGPROC's filterbanks: a header, and then each spectrum's polarisations one after another. */
#include "demod/integers.h"
#include "formats/filterbank/filterbank_file.h"
#include "formats/filterbank/unpacking.h"
#include "formats/series/sigproc.h"
#include "wrappers/log.h"
#include "wrappers/os/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { PIECE_BYTES = 1 << 18, SIGN_TEST_SPECTRA = 64 };

typedef struct {
    oc_filterbank_file base;
    oc_binary_file file;
    uint64_t header_bytes;
    uint32_t spectrum_bytes; /* with all of its polarisations */
    oc_packing packing;
    bool sums_two;
} sigproc_file;

static void unpack_spectrum(const sigproc_file *self, const uint8_t *bytes, float *second,
                            float *spectrum) {
    const uint32_t channel_count = self->base.channel_count;
    oc_unpack_samples(self->packing, bytes, channel_count, spectrum);
    if (!self->sums_two)
        return;
    oc_unpack_samples(self->packing, bytes + channel_count * self->packing.bits / 8, channel_count,
                      second);
    for (uint32_t channel = 0; channel < channel_count; channel++)
        spectrum[channel] += second[channel];
}

static oc_status read_spectra(oc_filterbank_file *file, uint32_t first, uint32_t count,
                              float *spectra) {
    const sigproc_file *self = (sigproc_file *)file;
    const uint32_t piece = oc_min_u32(count, oc_divide_up(PIECE_BYTES, self->spectrum_bytes));
    float *second;
    OC_NEW(second, file->channel_count + oc_divide_up(piece * self->spectrum_bytes, sizeof(float)));
    uint8_t *bytes = (uint8_t *)(second + file->channel_count);
    oc_status status = OC_OK;
    for (uint32_t done = 0; done < count && status == OC_OK; done += piece) {
        const uint32_t length = oc_min_u32(piece, count - done);
        status = oc_binary_file_read(
            &self->file, self->header_bytes + (uint64_t)(first + done) * self->spectrum_bytes,
            bytes, length * self->spectrum_bytes);
        for (uint32_t index = 0; index < length && status == OC_OK; index++)
            unpack_spectrum(self, bytes + index * self->spectrum_bytes, second,
                            spectra + (size_t)(done + index) * file->channel_count);
    }
    free(second);
    return status;
}

static void close_file(oc_filterbank_file *file) {
    oc_binary_file_close(&((sigproc_file *)file)->file);
    free(file);
}

/* The sum of the squared changes from each spectrum to the next, in the middle of the file. */
static oc_status measure_scatter(sigproc_file *self, double *scatter) {
    const uint32_t channel_count = self->base.channel_count, total = self->base.header.sample_count;
    const uint32_t count = oc_min_u32(SIGN_TEST_SPECTRA, total);
    float *spectra;
    OC_NEW(spectra, count * channel_count);
    const oc_status status = read_spectra(&self->base, (total - count) / 2, count, spectra);
    *scatter = 0;
    for (uint32_t index = channel_count; index < count * channel_count; index++)
        *scatter += pow(spectra[index] - spectra[index - channel_count], 2);
    free(spectra);
    return status;
}

/* Programs agree on 0 and -1 for the key `signed`. With +1, or without the key, the data decide:
 * noise that is read the wrong way jumps between the ends of the range. */
static oc_status choose_sign(sigproc_file *self, int8_t key, oc_signedness asked) {
    if (self->packing.bits != 8 && self->packing.bits != 16)
        return OC_OK;
    if (asked != OC_SIGNEDNESS_AUTO || (key != OC_SIGPROC_NO_SIGN && key <= 0)) {
        self->packing.is_signed = asked == OC_SIGNEDNESS_AUTO ? key < 0 : asked == OC_SIGNED;
        return OC_OK;
    }
    double scatters[2];
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        self->packing.is_signed = is_signed;
        OC_TRY(measure_scatter(self, &scatters[is_signed]));
    }
    self->packing.is_signed = scatters[1] < scatters[0];
    if (self->packing.is_signed)
        oc_log(OC_LOG_WARNING,
               "%s: its samples are read as signed, since its header is unclear and they scatter "
               "less that way; --signedness chooses",
               self->base.path);
    return OC_OK;
}

static oc_status describe(sigproc_file *self, const oc_sigproc_header *header) {
    oc_filterbank_file *base = &self->base;
    OC_TRY(oc_check_spectrum_layout(header->nbits, header->nchans, header->nifs));
    if (isnan(header->tsamp) || isnan(header->fch1) || isnan(header->foff))
        return OC_FAIL(OC_ERROR_VALUE, "its header lacks %s",
                       isnan(header->tsamp) ? "the sample time (tsamp)"
                                            : "the channels' frequencies (fch1 and foff)");
    base->channel_count = (uint32_t)header->nchans;
    base->bits = self->packing.bits = (uint32_t)header->nbits;
    base->has_only_integers = base->bits < 32;
    base->first_mhz = header->fch1;
    base->step_mhz = header->foff;
    self->header_bytes = header->size_bytes;
    self->spectrum_bytes = base->channel_count * base->bits / 8 * (uint32_t)header->nifs;
    const uint64_t count = (self->file.size - header->size_bytes) / self->spectrum_bytes;
    base->header = oc_blank_observation(OC_FORMAT_SIGPROC);
    OC_TRY(oc_observation_set_count(&base->header, (double)count));
    return oc_sigproc_describe_pointing(header, &base->header);
}

static void warn_of_doubts(const sigproc_file *self, const oc_sigproc_header *header,
                           oc_filterbank_options options) {
    const uint32_t count = self->base.header.sample_count;
    if ((self->file.size - self->header_bytes) % self->spectrum_bytes != 0 ||
        (header->nsamples > 0 && (uint32_t)header->nsamples > count))
        oc_log(OC_LOG_WARNING, "%s: it is cut short; its %u whole spectra are used",
               self->base.path, count);
    if (header->nifs > 2 && options.polarisations == OC_POLARISATIONS_AUTO)
        oc_log(OC_LOG_WARNING,
               "%s: the first two of its %d polarisations are summed; if they are Stokes I and Q, "
               "add --polarisations first",
               self->base.path, header->nifs);
}

oc_status oc_sigproc_filterbank_open(const char *path, oc_filterbank_options options,
                                     oc_filterbank_file **file) {
    sigproc_file *self;
    OC_NEW(self, 1);
    *file = &self->base;
    self->base = (oc_filterbank_file){.path = path, .read = read_spectra, .close = close_file};
    oc_sigproc_header header;
    OC_TRY(oc_binary_file_open(path, &self->file));
    OC_TRY(oc_sigproc_header_read(&self->file, &header));
    const oc_status status = describe(self, &header);
    if (status != OC_OK)
        return OC_FAIL(status, "%s: %s", path, oc_error_message());
    self->sums_two = header.nifs > 1 && options.polarisations != OC_POLARISATIONS_FIRST;
    warn_of_doubts(self, &header, options);
    return choose_sign(self, header.sign, options.signedness);
}
