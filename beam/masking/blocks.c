#include "beam/masking/blocks.h"

#include "beam/masking/peak_powers.h"
#include "demod/integers.h"
#include "wrappers/os/memory.h"
#include "wrappers/os/threads.h"

#include <stdlib.h>

enum { MOST_BLOCK_VALUES = 1 << 22, LEAST_BLOCKS = 16, BLOCKS_BETWEEN_POLLS = 4 };
enum { STRIP_VALUES = 1 << 16, LEAST_STRIP_SPECTRA = 64 };

static const double most_block_s = 1.1;

uint32_t oc_block_spectra(const oc_filterbank *filterbank) {
    const uint32_t most = oc_min_u32(MOST_BLOCK_VALUES / filterbank->channel_count,
                                     filterbank->header.sample_count / LEAST_BLOCKS);
    uint32_t count = OC_LEAST_BLOCK_SPECTRA;
    while (2 * count <= most && 2 * count * filterbank->header.sample_us <= most_block_s * 1e6)
        count *= 2;
    return count;
}

uint32_t oc_block_count(const oc_filterbank *filterbank) {
    return oc_divide_up(filterbank->header.sample_count, oc_block_spectra(filterbank));
}

uint32_t oc_strip_spectra(const oc_filterbank *filterbank) {
    uint32_t count = oc_block_spectra(filterbank);
    while (count > LEAST_STRIP_SPECTRA && count * filterbank->channel_count > STRIP_VALUES)
        count /= 2;
    return count;
}

static size_t spectra_values(const oc_filterbank *filterbank) {
    return (size_t)oc_strip_spectra(filterbank) * filterbank->channel_count + OC_TILE_CHANNELS +
           (size_t)oc_block_spectra(filterbank) *
               oc_round_up(filterbank->channel_count, OC_TILE_CHANNELS);
}

static size_t scratch_values(const oc_filterbank *filterbank) {
    return OC_SCRATCH_ROWS * (size_t)oc_block_spectra(filterbank) +
           OC_SCRATCH_SPECTRA * (size_t)filterbank->channel_count + OC_TILE_CHANNELS;
}

size_t oc_block_bytes(const oc_filterbank *filterbank) {
    return (spectra_values(filterbank) + scratch_values(filterbank)) * sizeof(float) +
           oc_block_spectra(filterbank);
}

typedef struct {
    oc_block block;
    oc_status status;
    char message[1024]; /* each thread has its own, so it must be carried back to the caller */
} block_worker;

typedef struct {
    const oc_filterbank *filterbank;
    oc_status (*work)(void *context, oc_block *block);
    void *context;
    uint32_t first;
    block_worker *workers;
} block_round;

static bool is_flat(const float *spectrum, uint32_t channel_count) {
    uint32_t channel = 1;
    while (channel < channel_count && spectrum[channel] == spectrum[0])
        channel++;
    return channel == channel_count;
}

oc_status oc_read_strip(const oc_block *block, uint32_t first, uint32_t count) {
    const oc_filterbank *filterbank = block->filterbank;
    const size_t channels = block->channel_count;
    const uint32_t start = block->index * block->spectrum_count + first;
    OC_TRY(oc_filterbank_read(filterbank, start, count, block->spectra));
    /* With few channels of few bits, noise too gives flat spectra. */
    const bool noise_is_never_flat = channels * oc_min_u32(filterbank->bits, 4) >= 32;
    for (uint32_t index = 0; index < count; index++)
        block->is_blank[first + index] =
            start + index >= filterbank->header.sample_count ||
            (noise_is_never_flat &&
             is_flat(block->spectra + index * channels, block->channel_count));
    return OC_OK;
}

static oc_status make_room(const oc_filterbank *filterbank, oc_block *block) {
    *block = (oc_block){filterbank, block->index, oc_block_spectra(filterbank),
                        filterbank->channel_count};
    OC_NEW_PAGES(block->spectra, spectra_values(filterbank));
    OC_NEW_PAGES(block->scratch, scratch_values(filterbank));
    OC_NEW(block->is_blank, block->spectrum_count);
    return OC_OK;
}

static void take_block(void *context, unsigned thread, uint32_t item) {
    const block_round *round = context;
    block_worker *worker = &round->workers[thread];
    if (worker->status != OC_OK)
        return;
    worker->block.index = round->first + item;
    if (!worker->block.filterbank)
        worker->status = make_room(round->filterbank, &worker->block);
    if (worker->status == OC_OK)
        worker->status = round->work(round->context, &worker->block);
    if (worker->status != OC_OK)
        snprintf(worker->message, sizeof worker->message, "%s", oc_error_message());
}

static oc_status run_rounds(const oc_block_reader *reader, uint32_t end, block_round *round) {
    const uint32_t length = BLOCKS_BETWEEN_POLLS * reader->thread_count;
    for (; round->first < end; round->first += length) {
        oc_parallel_for(reader->thread_count, oc_min_u32(length, end - round->first), take_block,
                        round);
        for (unsigned thread = 0; thread < reader->thread_count; thread++)
            if (round->workers[thread].status != OC_OK)
                return OC_FAIL(round->workers[thread].status, "%s", round->workers[thread].message);
        OC_TRY(oc_poll(reader->poller));
    }
    return OC_OK;
}

oc_status oc_for_each_block(const oc_block_reader *reader, uint32_t first, uint32_t end,
                            oc_status (*work)(void *context, oc_block *block), void *context) {
    block_round round = {reader->filterbank, work, context, first};
    OC_NEW(round.workers, reader->thread_count);
    const oc_status status = run_rounds(reader, end, &round);
    for (unsigned thread = 0; thread < reader->thread_count; thread++) {
        oc_free_pages(round.workers[thread].block.spectra);
        oc_free_pages(round.workers[thread].block.scratch);
        free(round.workers[thread].block.is_blank);
    }
    free(round.workers);
    return status;
}
