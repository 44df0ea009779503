/* A filterbank is worked through in blocks of consecutive spectra, each by one thread. */
#ifndef OC_BLOCKS_H
#define OC_BLOCKS_H

#include "demod/poller.h"
#include "formats/filterbank/filterbank.h"

/* Every block is a power of two long, and at least this long. */
enum { OC_LEAST_BLOCK_SPECTRA = 256 };

/* About a second, but less if the observation is short or has very many channels. */
uint32_t oc_block_spectra(const oc_filterbank *filterbank);
uint32_t oc_block_count(const oc_filterbank *filterbank);

/* The memory that each thread needs for its block. */
size_t oc_block_bytes(const oc_filterbank *filterbank);

/* A block is read in strips, each of which stays in the cache while it is worked on. This is a
 * power of two. */
uint32_t oc_strip_spectra(const oc_filterbank *filterbank);

enum { OC_SCRATCH_ROWS = 3, OC_SCRATCH_SPECTRA = 8 };

typedef struct {
    const oc_filterbank *filterbank;
    uint32_t index;
    uint32_t spectrum_count, channel_count;
    /* Room for a strip, and then for the whole block in tiles (see peak_powers.h). */
    float *spectra;
    /* A blank spectrum holds no data: it lies in a gap or past the end, or the recorder dropped it
     * and wrote one value for all channels. */
    bool *is_blank;
    /* Room for OC_SCRATCH_ROWS times `spectrum_count` values, and then for OC_SCRATCH_SPECTRA times
     * `channel_count`. Both rooms are aligned for any vector. */
    float *scratch;
} oc_block;

/* Reads some of the block's spectra into the start of `spectra`, and sets their `is_blank`. */
oc_status oc_read_strip(const oc_block *block, uint32_t first, uint32_t count);

typedef struct {
    const oc_filterbank *filterbank;
    unsigned thread_count;
    oc_poller poller;
} oc_block_reader;

/* Gives each of the blocks from `first` up to `end` to `work`, several at a time. */
oc_status oc_for_each_block(const oc_block_reader *reader, uint32_t first, uint32_t end,
                            oc_status (*work)(void *context, oc_block *block), void *context);

#endif
