/* What the GPU kernels and their host agree on. Every field is four or eight bytes, so that C,
 * CUDA and OpenCL lay the structures out alike. */
#ifndef OC_DEVICE_LAYOUT_H
#define OC_DEVICE_LAYOUT_H

#include "demod/harmonics.h"
#include "demod/resampling/fixed_map.h"
#include "demod/resampling/float_map.h"
#include "kernels/device/margin.h"
#include "kernels/device/spectrum_layout.h"

/* A group of the two-pass FFT holds one row, or as many columns as have that many points. */
#define OC_ROW_LOG 13
#define OC_ROW_POINTS (1 << OC_ROW_LOG)
#define OC_FFT_THREADS 256
/* A row with the gaps of exchange.h. */
#define OC_PADDED_ROW_POINTS (OC_ROW_POINTS + OC_ROW_POINTS / 16)
#define OC_LEAST_COLUMN_LOG 5
#define OC_MOST_COLUMN_LOG 10
#define OC_ROW_REALS (2 * OC_ROW_POINTS)
#define OC_TWIST_STRIDE 16 /* levels kept for each line */

#define OC_CHUNK_SAMPLES 32
#define OC_ROW_CHUNKS (OC_ROW_POINTS / OC_CHUNK_SAMPLES)
#define OC_FIXED_THREAD_CHUNKS 4 /* that a thread takes of a fixed-point map */

#define OC_SUM_THREADS 64
#define OC_SUM_THREAD_BINS 64
#define OC_SUM_GROUP_BINS (OC_SUM_THREADS * OC_SUM_THREAD_BINS)
#define OC_LONG_SUM_THREAD_BINS 4

#define OC_ORDER_RESIDUES 16 /* neighbouring bins whose bytes one thread makes */

/* In half precision the series is scaled so that its spectrum has this rms amplitude, and powers
 * are stored times this scale. Then even a pure tone of 2^25 samples stays below 65504. */
#define OC_HALF_RMS_AMPLITUDE 8
#define OC_HALF_POWER_SCALE (1.0f / 65536)

#define OC_PARTIAL_SUMS 16 /* from each group, where a later kernel finishes the sum */
#define OC_MEDIAN_SPAN 4096
#define OC_MEDIAN_LOCAL_BYTES (8 * OC_MEDIAN_SPAN)

#define OC_CHAIN_STAGES 4 /* columns, rows, bin order and peaks */
#define OC_CHAIN_THREADS(in_half) (OC_FFT_THREADS + 32 * (in_half))
#define OC_SUM_STAGE (OC_CHAIN_STAGES - 1)
#define OC_MAX_GPU_BATCH 2048
#define OC_WITNESS_LEVEL OC_LEVELS /* marks a peak that is only the best so far */

/* Marks a word that the next copy or FFT must write over. It is a NaN, and too large for a count.
 */
#define OC_UNWRITTEN_BITS 0xffc0deadU

/* How a template's samples are found. */
#define OC_BY_CHUNKS 0
#define OC_BY_MAP 1 /* some chunk has more than two shifts */
#define OC_UNMOVED 2
#define OC_BY_STEPS 3 /* the same for a fixed-point map */

typedef struct {
    union {
        oc_float_map in_float;
        oc_fixed_map in_fixed_point;
    } map;
    uint32_t sampling;
    uint32_t best_sum_bits; /* of the witness; a smaller one than the host sets is not looked for */
    /* The rest start as zeros, and the kernels fill them in. */
    uint32_t length;
    uint32_t source_end; /* past the last sample that is copied */
    float mean;
    float sample_energy, spectrum_energy;  /* equal, by Parseval's theorem */
    uint32_t groups_done[OC_CHAIN_STAGES]; /* outside a chain, only the sums count theirs */
    /* These are set only in 16 bits, by energies.h. */
    uint32_t is_screened;
    oc_margin margin;
    oc_thresholds least_estimates;
} oc_gpu_template;

typedef struct {
    uint32_t peak_count;             /* may pass the capacity, and then the peaks are incomplete */
    uint32_t stamp, signature_count; /* kernels/gpu/proof.c explains these */
    uint32_t ticket_count, has_stalled; /* of chain.h */
    uint32_t faint_count;               /* of oc_round_series() */
    oc_gpu_template templates[OC_MAX_GPU_BATCH];
} oc_gpu_batch;

typedef struct {
    float sum;
    uint32_t highest_bin;
    uint32_t index_and_level; /* the index in the batch, times 8, plus the level and the stamp */
} oc_gpu_peak;

/* Fixed for a workunit. A slot holds one template's spectrum. */
typedef struct {
    uint32_t sample_count, fft_length, bin_count;
    oc_band band;
    uint32_t is_two_pass;
    uint32_t library_is_complex; /* its FFT wants imaginary parts between the samples */
    uint32_t interpolates; /* then the shape, the slots and the energies are for the even bins */
    oc_two_pass_shape shape;
    uint32_t chunk_rows;        /* rows of samples that a table of chunks covers */
    uint32_t first_table_chunk; /* in the buffer of the slots */
    uint32_t slot_reals, slot_energies;
    float normalisation;
    float series_sum, series_energy;
} oc_gpu_sizes;

/* Row k of a launch's grid works on template `first_template + k`, slot k, and the chunks of table
 * `first_table + k`. */
typedef struct {
    uint32_t first_template, first_table;
    /* Where the launch's part of the list of wanted rows starts, if there is one. */
    uint32_t first_place, first_row, place_count;
} oc_launch_offsets;

/* chain.h explains this. Template k of the launch has table k, and slots are taken in turn. */
typedef struct {
    uint32_t first_template, template_count, slot_count;
    uint32_t first_ticket, period_length, period_count, lag_periods;
    uint32_t period_tickets[OC_CHAIN_STAGES];
    uint32_t template_tickets[OC_CHAIN_STAGES], template_groups[OC_CHAIN_STAGES];
} oc_gpu_chain;

typedef struct {
    oc_thresholds thresholds;
    float scale;
    uint32_t pool_log;    /* 1 if the bytes are pooled, as bin_order.h explains, and else 0 */
    uint32_t first_group; /* of those that a template has */
    uint32_t peak_capacity;
    uint32_t wants_witness;
    uint32_t keeps_records;
    uint32_t stamp; /* the batch's */
} oc_gpu_peak_search;

OC_INLINE uint32_t oc_table_chunks(oc_gpu_sizes sizes) {
    return sizes.chunk_rows * OC_ROW_CHUNKS;
}

/* Neighbouring threads make the bytes of 2^this neighbouring blocks of residues, so that they fill
 * whole sectors of memory together. */
OC_INLINE uint32_t oc_order_blocks_log(oc_gpu_sizes sizes) {
    return sizes.shape.height % (4 * OC_ORDER_RESIDUES) == 0 && !sizes.interpolates ? 2 : 1;
}

/* The quotients that the band reaches, and those of them that one thread makes the bytes of. */
OC_INLINE uint32_t oc_band_quotients(oc_gpu_sizes sizes) {
    return (sizes.band.harmonic_end - 1) / (sizes.shape.height << sizes.interpolates) + 1;
}

OC_INLINE uint32_t oc_order_thread_quotients(oc_gpu_sizes sizes) {
    return sizes.interpolates ? 1 : 4;
}

/* In a slot's bytes. */
OC_INLINE uint32_t oc_pooled_start(oc_band band) {
    return (band.long_sum_end + 255) / 256 * 256;
}

/* The last group of sums reads a vector past its share. */
OC_INLINE uint32_t oc_slot_bytes(oc_band band, uint32_t pool_log) {
    const uint32_t group_bytes = OC_FFT_THREADS * OC_SUM_THREAD_BINS;
    return pool_log * oc_pooled_start(band) +
           (((band.harmonic_end - 1) >> pool_log) / group_bytes + 1) * group_bytes + 256;
}

/* A template's groups take the short sums first, and then the long ones. */
OC_INLINE uint32_t oc_short_sum_groups(oc_band band, uint32_t threads, uint32_t pool_log) {
    return ((band.harmonic_end - 1) >> pool_log) / (threads * OC_SUM_THREAD_BINS) + 1;
}

OC_INLINE uint32_t oc_sum_groups(oc_band band, uint32_t threads, uint32_t pool_log) {
    const uint32_t group_bins = threads * OC_LONG_SUM_THREAD_BINS;
    return oc_short_sum_groups(band, threads, pool_log) +
           (band.long_sum_end + group_bins - 1) / group_bins;
}

/* The records hold the largest sum so far of each fundamental bin, one level after another. */
OC_INLINE uint32_t oc_first_record(oc_band band, uint32_t level) {
    return level == 0 ? 0 : oc_fundamental_end(band, 0) + (level - 1) * band.fundamental_end;
}

#endif
