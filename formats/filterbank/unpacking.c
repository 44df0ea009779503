#include "formats/filterbank/unpacking.h"

#include "formats/filterbank/filterbank_file.h"
#include "wrappers/wide_vectors.h"

#include <inttypes.h>
#include <string.h>

oc_status oc_check_spectrum_layout(int64_t bits, int64_t channel_count,
                                   int64_t polarisation_count) {
    if (bits < 1 || bits > 32 || (bits & (bits - 1)) != 0)
        return OC_FAIL(OC_ERROR_VALUE,
                       "its samples have %" PRId64 " bits; they must have 1, 2, 4, 8, 16 or 32",
                       bits);
    if (channel_count < 2 || channel_count > OC_MOST_CHANNELS)
        return OC_FAIL(OC_ERROR_VALUE, "it has %" PRId64 " channels; it must have 2 to %d",
                       channel_count, OC_MOST_CHANNELS);
    if (polarisation_count < 1 || polarisation_count > 4)
        return OC_FAIL(OC_ERROR_VALUE, "it has %" PRId64 " polarisations; it must have 1 to 4",
                       polarisation_count);
    if (bits * channel_count % 8 != 0)
        return OC_FAIL(OC_ERROR_VALUE,
                       "its %" PRId64 " channels of %" PRId64 " bits fill no whole number of bytes",
                       channel_count, bits);
    return OC_OK;
}

/* It is inlined with constants for `bits`, so that the compiler unrolls the inner loop. */
static inline void unpack_bits(uint32_t bits, bool starts_at_high_bits,
                               const uint8_t *restrict bytes, size_t count,
                               float *restrict samples) {
    const uint32_t per_byte = 8 / bits;
    for (size_t byte = 0; byte < count / per_byte; byte++)
        for (uint32_t index = 0; index < per_byte; index++) {
            const uint32_t shift = bits * (starts_at_high_bits ? per_byte - 1 - index : index);
            samples[byte * per_byte + index] = (float)(bytes[byte] >> shift & ((1 << bits) - 1));
        }
}

OC_WITH_WIDE_VECTORS static void unpack(oc_packing packing, const uint8_t *restrict bytes,
                                        uint32_t count, float *restrict samples) {
    /* Flipping the top bit and subtracting its value again extends the sign. */
    const int sign_bit = packing.is_signed && packing.bits < 32 ? 1 << (packing.bits - 1) : 0;
    switch (packing.bits) {
    case 1:
        unpack_bits(1, packing.starts_at_high_bits, bytes, count, samples);
        break;
    case 2:
        unpack_bits(2, packing.starts_at_high_bits, bytes, count, samples);
        break;
    case 4:
        unpack_bits(4, packing.starts_at_high_bits, bytes, count, samples);
        break;
    case 8:
        for (size_t index = 0; index < count; index++)
            samples[index] = (float)((bytes[index] ^ sign_bit) - sign_bit);
        break;
    case 16:
        for (size_t index = 0; index < count; index++) {
            uint16_t word;
            memcpy(&word, bytes + 2 * index, sizeof word);
            samples[index] = (float)((word ^ sign_bit) - sign_bit);
        }
        break;
    default:
        memcpy(samples, bytes, count * sizeof *samples);
    }
    for (size_t index = 0; packing.bits < 8 && sign_bit && index < count; index++)
        samples[index] = (float)(((int)samples[index] ^ sign_bit) - sign_bit);
}

/* A function with several versions would be exported from the shared library, unless it is static.
 */
void oc_unpack_samples(oc_packing packing, const uint8_t *restrict bytes, uint32_t count,
                       float *restrict samples) {
    unpack(packing, bytes, count, samples);
}
