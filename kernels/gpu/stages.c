#include "demod/method.h"
#include "demod/resampling/fixed_map_setup.h"
#include "demod/resampling/float_map_setup.h"
#include "kernels/gpu/engine.h"

#include <stdlib.h>

/* For the chain of kernels/device/chain.h. */
enum {
    PERIOD_ROWS = 8,    /* short periods mix the stages well */
    LAG_TICKETS = 900,  /* more than a card has under way at once */
    CHAIN_GROUPS = 512, /* the same; those that start late find no work left */
};

static oc_gpu_template make_template(const oc_sizes *sizes, const oc_template *motion) {
    switch (sizes->method->map_kind) {
    case OC_MAP_FLOAT:
        return (oc_gpu_template){{.in_float = oc_make_float_map(sizes, motion->orbit)},
                                 OC_BY_CHUNKS};
    case OC_MAP_FIXED_POINT: {
        const bool steps_twice_in_a_chunk =
            oc_fixed_map_speed_over_c(sizes, motion) * (OC_CHUNK_SAMPLES + 1) > 1;
        return (oc_gpu_template){{.in_fixed_point = oc_make_fixed_map(sizes, motion)},
                                 steps_twice_in_a_chunk ? OC_BY_STEPS : OC_BY_CHUNKS};
    }
    }
    abort();
}

static bool maps_in_fixed_point(const oc_gpu_engine *self) {
    return self->engine.sizes.method->map_kind == OC_MAP_FIXED_POINT;
}

oc_status oc_gpu_queue_templates(oc_gpu_engine *self, oc_mailbox *mailbox,
                                 const oc_template *templates, uint32_t count,
                                 float witness_floor) {
    for (uint32_t index = 0; index < count; index++) {
        mailbox->batch.templates[index] = make_template(&self->engine.sizes, &templates[index]);
        mailbox->batch.templates[index].best_sum_bits = oc_float_bits(witness_floor);
    }
    mailbox->queued_templates = self->queued_templates += count;
    OC_TRY(oc_gpu_lap(self, NULL));
    OC_TRY(oc_gpu_write_batch(self, mailbox, count));
    OC_TRY(oc_gpu_lap(self, "transfer"));
    if (maps_in_fixed_point(self)) /* its lengths come with its chunks */
        return OC_OK;
    return OC_SIGNED_LAUNCH(self, OC_FIND_LENGTHS, 1, count, OC_BUFFER(sines), OC_BUFFER(batch));
}

oc_status oc_gpu_queue_orbits(oc_gpu_engine *self, const oc_gpu_passes *passes,
                              uint32_t first_template, uint32_t count) {
    const oc_launch_offsets offsets = {first_template, 0};
    const uint32_t chunk_groups =
        oc_groups_for(self, oc_table_chunks(passes->sizes) /
                                (maps_in_fixed_point(self) ? OC_FIXED_THREAD_CHUNKS : 1));
    if (maps_in_fixed_point(self))
        OC_TRY(OC_SIGNED_LAUNCH(self, OC_MAP_FIXED_CHUNKS, chunk_groups, count,
                                OC_VALUE(passes->sizes), OC_VALUE(offsets), OC_BUFFER(series),
                                OC_BUFFER(batch), OC_BUFFER(slots), OC_BUFFER(corrections)));
    else
        OC_TRY(OC_SIGNED_LAUNCH(self, OC_MAP_CHUNKS, chunk_groups, count, OC_VALUE(passes->sizes),
                                OC_VALUE(offsets), OC_BUFFER(sines), OC_BUFFER(series),
                                OC_BUFFER(batch), OC_BUFFER(slots), OC_BUFFER(corrections)));
    OC_TRY(OC_SIGNED_LAUNCH(self, OC_FIND_MEANS, 1, count, OC_VALUE(passes->sizes),
                            OC_VALUE(offsets), OC_VALUE(chunk_groups), OC_BUFFER(series),
                            OC_BUFFER(corrections), OC_BUFFER(batch)));
    return oc_gpu_lap(self, "orbit");
}

/* With no `amplitudes`, the slots get powers. With no `wanted`, they get all rows. */
static oc_status queue_two_passes(oc_gpu_engine *self, const oc_gpu_passes *passes,
                                  oc_launch_offsets offsets, uint32_t count, oc_buffer wanted,
                                  oc_buffer amplitudes) {
    const oc_two_pass_shape shape = passes->sizes.shape;
    OC_TRY(OC_SIGNED_LAUNCH(self, passes->first_kernel + OC_TRANSFORM_COLUMNS, shape.height / 2,
                            count, OC_VALUE(passes->sizes), OC_VALUE(offsets), OC_BUFFER(sines),
                            OC_BUFFER(roots), OC_BUFFER(coset_tables), OC_BUFFER(batch),
                            OC_BUFFER(slots), OC_HANDLE(passes->series), OC_HANDLE(wanted),
                            OC_BUFFER(slots)));
    OC_TRY(oc_gpu_lap(self, "columns"));
    const uint32_t groups = wanted.handle ? offsets.place_count : oc_two_pass_row_count(shape),
                   grid_y = wanted.handle ? 1 : count;
    OC_TRY(OC_SIGNED_LAUNCH(self, passes->first_kernel + OC_TRANSFORM_ROWS, groups, grid_y,
                            OC_VALUE(passes->sizes), OC_VALUE(offsets), OC_BUFFER(roots),
                            OC_BUFFER(row_twists), OC_HANDLE(wanted), OC_BUFFER(slots),
                            OC_BUFFER(energies), OC_HANDLE(amplitudes), OC_BUFFER(batch)));
    return oc_gpu_lap(self, "rows");
}

oc_status oc_gpu_queue_wanted_rows(oc_gpu_engine *self, const oc_gpu_passes *passes,
                                   oc_launch_offsets offsets, uint32_t count) {
    return queue_two_passes(self, passes, offsets, count, self->buffers.peaks, (oc_buffer){0});
}

static oc_status queue_library(oc_gpu_engine *self, const oc_gpu_passes *passes,
                               oc_launch_offsets offsets, oc_buffer spectrum) {
    OC_TRY(OC_SIGNED_LAUNCH(self, OC_PAD_SAMPLES, oc_groups_for(self, self->sizes.fft_length), 1,
                            OC_VALUE(passes->sizes), OC_VALUE(offsets), OC_BUFFER(sines),
                            OC_BUFFER(batch), OC_BUFFER(slots), OC_HANDLE(passes->series),
                            OC_HANDLE(self->any_length.padded), OC_HANDLE(spectrum)));
    OC_TRY(oc_gpu_queue_any_length(self, spectrum));
    return oc_gpu_lap(self, "transform");
}

static oc_status queue_library_spectrum(oc_gpu_engine *self, const oc_gpu_passes *passes,
                                        oc_launch_offsets first, uint32_t slot, float scale) {
    const oc_launch_offsets offsets = {first.first_template + slot, first.first_table + slot};
    OC_TRY(queue_library(self, passes, offsets, self->any_length.amplitudes));
    OC_TRY(OC_SIGNED_LAUNCH(self, OC_TAKE_POWERS, oc_groups_for(self, self->sizes.bin_count), 1,
                            OC_VALUE(self->sizes), OC_VALUE(scale), OC_VALUE(slot),
                            OC_HANDLE(self->any_length.amplitudes), OC_BUFFER(slots),
                            OC_BUFFER(bytes), OC_BUFFER(energies), OC_BUFFER(batch)));
    return oc_gpu_lap(self, "bytes");
}

/* One of them adds up the energies. */
static uint32_t order_groups(oc_gpu_sizes sizes) {
    const uint32_t blocks_log = oc_order_blocks_log(sizes);
    const uint32_t group_quotients =
        oc_order_thread_quotients(sizes) * OC_FFT_THREADS >> blocks_log;
    return 1 + (sizes.shape.height / OC_ORDER_RESIDUES >> blocks_log) *
                   oc_divide_up(oc_band_quotients(sizes), group_quotients);
}

oc_status oc_gpu_queue_spectra(oc_gpu_engine *self, const oc_gpu_passes *passes,
                               oc_launch_offsets offsets, uint32_t count,
                               oc_gpu_peak_search search) {
    if (self->sizes.is_two_pass) {
        OC_TRY(queue_two_passes(self, passes, offsets, count, (oc_buffer){0}, (oc_buffer){0}));
        OC_TRY(OC_SIGNED_LAUNCH(self, passes->first_kernel + OC_ORDER_BYTES,
                                order_groups(passes->sizes), count, OC_VALUE(passes->sizes),
                                OC_VALUE(offsets), OC_VALUE(search), OC_BUFFER(slots),
                                OC_BUFFER(energies), OC_BUFFER(bytes), OC_BUFFER(batch)));
    } else {
        for (uint32_t slot = 0; slot < count; slot++)
            OC_TRY(queue_library_spectrum(self, passes, offsets, slot, search.scale));
        OC_TRY(OC_SIGNED_LAUNCH(self, OC_TOTAL_ENERGIES, 1, count, OC_VALUE(self->sizes),
                                OC_VALUE(offsets), OC_VALUE(search.thresholds), OC_BUFFER(energies),
                                OC_BUFFER(batch)));
    }
    return oc_gpu_lap(self, "bytes");
}

oc_status oc_gpu_queue_peaks(oc_gpu_engine *self, const oc_gpu_passes *passes,
                             oc_launch_offsets offsets, uint32_t count, oc_gpu_peak_search search,
                             uint32_t group_count) {
    self->latest_due->sum_groups = group_count;
    OC_TRY(OC_LAUNCH(
        self, passes->first_kernel + (search.pool_log ? OC_FIND_POOLED_PEAKS : OC_FIND_PEAKS),
        group_count, count, OC_VALUE(passes->sizes), OC_VALUE(offsets), OC_VALUE(search),
        OC_BUFFER(bytes), OC_BUFFER(slots), OC_BUFFER(batch), OC_BUFFER(peaks),
        OC_BUFFER(records)));
    return oc_gpu_lap(self, "sums");
}

static oc_status queue_stages(oc_gpu_engine *self, const oc_gpu_passes *passes,
                              uint32_t first_template, uint32_t count, oc_gpu_peak_search search) {
    const uint32_t slot_count = passes->slot_count;
    for (uint32_t table = 0; table < count; table += slot_count) {
        const oc_launch_offsets offsets = {first_template + table, table};
        const uint32_t launched_count = oc_min_u32(slot_count, count - table);
        OC_TRY(oc_gpu_queue_spectra(self, passes, offsets, launched_count, search));
        OC_TRY(
            oc_gpu_queue_peaks(self, passes, offsets, launched_count, search,
                               oc_sum_groups(self->sizes.band, OC_SUM_THREADS, search.pool_log)));
    }
    return OC_OK;
}

/* Single precision waits for memory, and gains from running the stages side by side. Each runs more
 * than a template behind the one before it. */
static void mix_stages(oc_gpu_chain *chain) {
    const uint32_t template_periods = oc_divide_up(chain->template_groups[0], PERIOD_ROWS);
    for (int stage = 0; stage < OC_CHAIN_STAGES; stage++) {
        chain->period_tickets[stage] =
            oc_divide_up(chain->template_groups[stage], template_periods);
        chain->template_tickets[stage] = chain->period_tickets[stage] * template_periods;
        chain->period_length += chain->period_tickets[stage];
    }
    /* A slot's next template must start after its last one's final stage. */
    chain->lag_periods =
        oc_min_u32(chain->slot_count * template_periods / OC_CHAIN_STAGES,
                   template_periods + oc_divide_up(LAG_TICKETS, chain->period_length));
    chain->period_count =
        chain->template_count * template_periods + (OC_CHAIN_STAGES - 1U) * chain->lag_periods;
}

/* Half precision is faster if one stage at a time has the caches. A period then takes all the slots
 * through each stage in turn. */
static void alternate_stages(oc_gpu_chain *chain) {
    chain->slot_count = oc_min_u32(chain->slot_count, chain->template_count);
    for (int stage = 0; stage < OC_CHAIN_STAGES; stage++) {
        chain->template_tickets[stage] = chain->template_groups[stage];
        chain->period_tickets[stage] = chain->slot_count * chain->template_groups[stage];
        chain->period_length += chain->period_tickets[stage];
    }
    chain->period_count = oc_divide_up(chain->template_count, chain->slot_count);
}

static oc_status queue_chain(oc_gpu_engine *self, const oc_gpu_passes *passes,
                             uint32_t first_template, uint32_t count, oc_gpu_peak_search search) {
    const uint32_t height = passes->sizes.shape.height;
    oc_gpu_chain chain = {
        .first_template = first_template,
        .template_count = count,
        .slot_count = passes->slot_count,
        .first_ticket = self->ticket_count,
        .template_groups = {height / 2, height / 2 + 1, order_groups(passes->sizes),
                            oc_sum_groups(self->sizes.band, OC_FFT_THREADS, search.pool_log)},
    };
    (passes->first_kernel == OC_IN_16_BITS ? alternate_stages : mix_stages)(&chain);
    /* Each group ends on a ticket past the last. */
    self->ticket_count += chain.period_count * chain.period_length + CHAIN_GROUPS;
    self->chained_count += count;
    self->latest_due->sum_groups = chain.template_groups[OC_SUM_STAGE];
    return OC_LAUNCH(self, passes->first_kernel + OC_RUN_CHAIN, CHAIN_GROUPS, 1,
                     OC_VALUE(passes->sizes), OC_VALUE(chain), OC_VALUE(search), OC_BUFFER(sines),
                     OC_BUFFER(roots), OC_BUFFER(coset_tables), OC_BUFFER(row_twists),
                     OC_BUFFER(slots), OC_HANDLE(passes->series), OC_BUFFER(batch),
                     OC_BUFFER(slots), OC_BUFFER(bytes), OC_BUFFER(energies), OC_BUFFER(peaks),
                     OC_BUFFER(records));
}

oc_status oc_gpu_queue_search(oc_gpu_engine *self, const oc_gpu_passes *passes,
                              uint32_t first_template, uint32_t count, oc_gpu_peak_search search) {
    OC_TRY(oc_gpu_queue_orbits(self, passes, first_template, count));
    return (oc_chains(self, passes->first_kernel) ? queue_chain : queue_stages)(
        self, passes, first_template, count, search);
}

oc_status oc_gpu_plain_transform(oc_gpu_engine *self, oc_buffer samples, uint32_t count,
                                 oc_buffer spectrum) {
    const oc_launch_offsets offsets = {0, 0};
    oc_mailbox *mailbox = &self->mailboxes[OC_SPARE_MAILBOX];
    mailbox->batch.templates[0] = (oc_gpu_template){.sampling = OC_UNMOVED, .length = count};
    OC_TRY(oc_gpu_write_batch(self, mailbox, 1));
    OC_TRY(oc_gpu_finish_with_proof(self, 0)); /* another template could read past the samples */
    oc_gpu_passes passes = oc_single_passes(self);
    passes.series = samples;
    if (self->sizes.is_two_pass) {
        passes.sizes.shape.wrap_count =
            oc_divide_up(count, 1U << (OC_ROW_LOG + self->sizes.shape.column_log));
        OC_TRY(queue_two_passes(self, &passes, offsets, 1, (oc_buffer){0}, spectrum));
    } else {
        OC_TRY(queue_library(self, &passes, offsets, spectrum));
        OC_TRY(oc_gpu_check_written(self, spectrum));
    }
    return oc_gpu_finish_with_proof(self, 0);
}
