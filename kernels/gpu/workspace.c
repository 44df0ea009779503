#include "demod/resampling/float_map_setup.h"
#include "kernels/gpu/engine.h"
#include "kernels/two_pass/two_pass.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

enum {
    /* Several templates share each launch, since launches cost the host time. */
    MAX_SLOTS = 32,
    TABLES_PER_SLOT = 4,
    CHAIN_TABLES_PER_SLOT = 12,
    MOST_TABLE_GROWTH = 3, /* into the room that the slots leave free */
    CHUNK_BYTES = 2 * sizeof(uint32_t),
    /* Past this a strip's chunks do not fit in local memory, and a library is faster. */
    MOST_TWO_PASS_SAMPLES = 1 << 25,
    BUDGET_BYTES = 390000000, /* five or six slots for the production workunit */
};

oc_status oc_gpu_make_constants(oc_gpu_engine *self) {
    const oc_sine_table sines = oc_make_sine_table();
    oc_complex roots[OC_ROW_POINTS] = {{0, 0}};
    for (uint32_t count = 1; count < OC_ROW_POINTS; count *= 2)
        for (uint32_t k = 0; k < count; k++)
            roots[count + k] = oc_root_of_unity(k, 2 * count);
    OC_TRY(oc_gpu_upload(self, &self->buffers.sines, &sines, sizeof sines));
    OC_TRY(oc_gpu_upload(self, &self->buffers.roots, roots, sizeof roots));
    OC_TRY(oc_gpu_resize(self, &self->buffers.batch, sizeof(oc_gpu_batch)));
    OC_TRY(oc_gpu_resize(self, &self->buffers.peaks, OC_GPU_PEAK_CAPACITY * sizeof(oc_gpu_peak)));
    OC_TRY(self->platform.api->pin(self->gpu, OC_MAILBOXES * sizeof(oc_mailbox), &self->pinned));
    self->mailboxes = self->pinned.data;
    return OC_OK;
}

void oc_gpu_set_shape(oc_gpu_sizes *sizes, oc_two_pass_shape shape) {
    sizes->shape = shape;
    sizes->chunk_rows = shape.wrap_count << shape.column_log;
    sizes->slot_reals = oc_two_pass_row_count(shape) * OC_ROW_REALS;
    sizes->slot_energies = oc_two_pass_row_count(shape) * OC_PARTIAL_SUMS;
}

oc_gpu_sizes oc_gpu_sizes_for(const oc_gpu_engine *self, const oc_sizes *sizes) {
    oc_gpu_sizes result = {
        .sample_count = sizes->sample_count,
        .fft_length = sizes->fft_length,
        .bin_count = sizes->bin_count,
        .band = sizes->band,
        .chunk_rows =
            oc_round_up(oc_divide_up(sizes->sample_count, OC_ROW_POINTS), OC_FIXED_THREAD_CHUNKS),
        .slot_reals = sizes->band.harmonic_end,
        .slot_energies = oc_groups_for(self, sizes->bin_count) * OC_PARTIAL_SUMS,
        .normalisation = (float)(1.0 / sizes->fft_length),
    };
    result.is_two_pass =
        sizes->sample_count <= MOST_TWO_PASS_SAMPLES && self->kernels[OC_TRANSFORM_COLUMNS] &&
        self->kernels[OC_TRANSFORM_ROWS] && self->kernels[OC_ORDER_BYTES] &&
        oc_two_pass_shape_find(sizes->fft_length, sizes->sample_count, OC_ROW_LOG,
                               OC_LEAST_COLUMN_LOG, OC_MOST_COLUMN_LOG, &result.shape);
    if (result.is_two_pass)
        oc_gpu_set_shape(&result, result.shape);
    return result;
}

/* The twists of `count` lines out of `line_count`, and then `turn_count` roots of unity. */
static oc_status upload_twists(oc_gpu_engine *self, oc_buffer *buffer, uint32_t count,
                               uint32_t line_count, uint32_t turn_count) {
    const size_t twist_count = (size_t)count * OC_TWIST_STRIDE;
    oc_complex *table;
    OC_NEW(table, twist_count + turn_count);
    for (uint32_t index = 0; index < twist_count; index++)
        table[index] = oc_twist(index / OC_TWIST_STRIDE, line_count, index % OC_TWIST_STRIDE);
    for (uint32_t turn = 0; turn < turn_count; turn++)
        table[twist_count + turn] = oc_root_of_unity(turn, turn_count);
    const oc_status status =
        oc_gpu_upload(self, buffer, table, (twist_count + turn_count) * sizeof *table);
    free(table);
    return status;
}

/* Each kernel that takes `tables` gets the buffer of the slots, since they lie behind those. */
static oc_status resize_slots(oc_gpu_engine *self, size_t slot_count) {
    const oc_gpu_sizes *sizes = &self->sizes;
    const size_t table_count =
        slot_count * (oc_can_chain(self, 0) ? CHAIN_TABLES_PER_SLOT : TABLES_PER_SLOT);
    self->slot_count = (uint32_t)slot_count;
    self->most_tables = (uint32_t)table_count * MOST_TABLE_GROWTH;
    /* The first pass prefetches the table after its own, which is slow outside any buffer. So there
     * is one table more than is ever used. */
    const size_t kept_tables = table_count + (slot_count > 0);
    OC_TRY(oc_gpu_resize(self, &self->buffers.slots,
                         slot_count * oc_round_up(sizes->slot_reals, 64) * sizeof(float) +
                             kept_tables * oc_table_chunks(*sizes) * CHUNK_BYTES));
    /* A slot holds two templates in 16 bits if their bytes are pooled, and each has its energies.
     */
    OC_TRY(oc_gpu_resize(
        self, &self->buffers.bytes,
        slot_count * oc_max_u32(oc_slot_bytes(sizes->band, 0), 2 * oc_slot_bytes(sizes->band, 1))));
    OC_TRY(oc_gpu_resize(self, &self->buffers.energies,
                         2 * slot_count * sizes->slot_energies * sizeof(float)));
    const size_t map_groups = oc_groups_for(self, oc_table_chunks(*sizes));
    return oc_gpu_resize(self, &self->buffers.corrections,
                         self->most_tables * map_groups * 2 * OC_PARTIAL_SUMS * sizeof(float));
}

void oc_gpu_divide_slots(const oc_gpu_engine *self, uint32_t slot_count, oc_gpu_passes *passes) {
    const size_t real_bytes =
        passes->first_kernel == OC_IN_16_BITS ? sizeof(uint16_t) : sizeof(float);
    const size_t used_bytes = slot_count * real_bytes * oc_round_up(passes->sizes.slot_reals, 64);
    const size_t free_chunks = (self->buffers.slots.bytes - used_bytes) / CHUNK_BYTES;
    passes->slot_count = slot_count;
    passes->sizes.first_table_chunk = (uint32_t)(used_bytes / CHUNK_BYTES);
    passes->table_count =
        oc_min_u32(self->most_tables, (uint32_t)(free_chunks / oc_table_chunks(passes->sizes)) - 1);
    passes->table_count -= passes->table_count % slot_count;
}

oc_gpu_passes oc_single_passes(const oc_gpu_engine *self) {
    oc_gpu_passes passes = {0, self->sizes, self->buffers.series};
    oc_gpu_divide_slots(self, self->slot_count, &passes);
    return passes;
}

/* A short toplist needs none, since it soon fills and raises the thresholds instead. */
oc_status oc_gpu_clear_records(oc_gpu_engine *self) {
    const oc_sizes *sizes = &self->engine.sizes;
    if (sizes->method->toplist_length <= OC_SHORT_TOPLIST_LENGTH)
        return oc_gpu_resize(self, &self->buffers.records, 0);
    const size_t count = oc_first_record(sizes->band, sizes->method->level_count);
    uint32_t *zeros;
    OC_NEW(zeros, count);
    const oc_status status =
        oc_gpu_upload(self, &self->buffers.records, zeros, count * sizeof *zeros);
    free(zeros);
    return status;
}

oc_status oc_gpu_plan(oc_gpu_engine *self, const oc_sizes *sizes) {
    OC_TRY(resize_slots(self, 0));

    self->sizes = oc_gpu_sizes_for(self, sizes);
    OC_TRY(oc_gpu_plan_any_length(self, self->sizes.is_two_pass ? 0 : sizes->fft_length));
    if (self->sizes.is_two_pass) {
        const oc_two_pass_shape shape = self->sizes.shape;
        OC_TRY(upload_twists(self, &self->buffers.coset_tables, shape.coset_count,
                             shape.coset_count, shape.coset_count));
        OC_TRY(upload_twists(self, &self->buffers.row_twists, oc_two_pass_row_count(shape),
                             shape.height, 0));
    }
    return oc_gpu_keep_one_slot(self);
}

oc_status oc_gpu_keep_one_slot(oc_gpu_engine *self) {
    self->has_all_slots = false;
    return resize_slots(self, 1);
}

oc_status oc_gpu_make_slots(oc_gpu_engine *self) {
    if (self->has_all_slots)
        return OC_OK;
    const uint64_t with_one_slot = self->engine.device_memory_bytes;
    OC_TRY(resize_slots(self, 0));
    const double fixed_bytes = (double)self->engine.device_memory_bytes;
    const double slot_bytes = (double)with_one_slot - fixed_bytes;
    /* A third of the card leaves room for the desktop and for other tasks. */
    const double card_share_bytes = (double)self->gpu->device.memory_bytes / 3;
    /* Longer workunits may pass the budget, for the few slots that keep launches cheap. */
    const double wanted = fmax(OC_LEAST_CHAIN_SLOTS, (BUDGET_BYTES - fixed_bytes) / slot_bytes);
    size_t count = (size_t)fmax(
        1, fmin(fmin(wanted, MAX_SLOTS), (card_share_bytes - fixed_bytes) / slot_bytes));
    for (;; count--) {
        const oc_status status = resize_slots(self, count);
        self->has_all_slots = status == OC_OK;
        if (status != OC_ERROR_DEVICE_MEMORY || count == 1)
            return status;
        OC_TRY(resize_slots(self, 0));
    }
}
