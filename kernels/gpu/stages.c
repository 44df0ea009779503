#include "kernels/gpu/engine.h"

static oc_status write_batch(oc_gpu_engine *self, oc_mailbox *mailbox, uint32_t count) {
    mailbox->batch.peak_count = 0;
    return self->platform.api->write(self->gpu, self->buffers.batch.handle, 0, &mailbox->batch,
                                     oc_batch_bytes(count));
}

oc_status oc_gpu_queue_templates(oc_gpu_engine *self, oc_mailbox *mailbox, const oc_orbit *orbits,
                                 uint32_t count) {
    for (uint32_t place = 0; place < count; place++)
        mailbox->batch.templates[place] =
            (oc_gpu_template){oc_make_orbit_map(&self->task_sizes, orbits[place]), OC_BY_CHUNKS};
    OC_TRY(oc_gpu_lap(self, NULL));
    OC_TRY(write_batch(self, mailbox, count));
    OC_TRY(oc_gpu_lap(self, "transfer"));
    return OC_LAUNCH(self, OC_FIND_LENGTHS, 1, count, OC_BUFFER(sines), OC_BUFFER(batch));
}

oc_status oc_gpu_queue_orbits(oc_gpu_engine *self, uint32_t first_template, uint32_t count) {
    const oc_gpu_layers layers = {first_template, 0};
    const uint32_t chunk_groups = oc_groups_for(self, self->sizes.chunk_rows * OC_ROW_CHUNKS);
    OC_TRY(OC_LAUNCH(self, OC_MAP_CHUNKS, chunk_groups, count, OC_VALUE(self->sizes), OC_VALUE(layers),
                     OC_BUFFER(sines), OC_BUFFER(series), OC_BUFFER(batch), OC_BUFFER(tables),
                     OC_BUFFER(corrections)));
    OC_TRY(OC_LAUNCH(self, OC_FIND_MEANS, 1, count, OC_VALUE(self->sizes), OC_VALUE(layers),
                     OC_BUFFER(sines), OC_BUFFER(series), OC_BUFFER(corrections), OC_BUFFER(batch)));
    return oc_gpu_lap(self, "orbit");
}

/* oc_transform_rows() says what `scale` and `amplitudes` mean. */
static oc_status queue_two_passes(oc_gpu_engine *self, oc_gpu_sizes sizes, oc_gpu_layers layers,
                                  uint32_t count, oc_buffer samples, float scale, oc_buffer amplitudes) {
    OC_TRY(OC_LAUNCH(self, OC_TRANSFORM_COLUMNS, sizes.shape.height / 2, count, OC_VALUE(sizes),
                     OC_VALUE(layers), OC_BUFFER(sines), OC_BUFFER(roots), OC_BUFFER(coset_tables),
                     OC_BUFFER(batch), OC_BUFFER(tables), OC_HANDLE(samples), OC_BUFFER(slots)));
    OC_TRY(oc_gpu_lap(self, "columns"));
    OC_TRY(OC_LAUNCH(self, OC_TRANSFORM_ROWS, oc_two_pass_row_count(sizes.shape), count,
                     OC_VALUE(sizes), OC_VALUE(layers), OC_VALUE(scale), OC_BUFFER(roots),
                     OC_BUFFER(row_twists), OC_BUFFER(slots), OC_BUFFER(energies), OC_HANDLE(amplitudes)));
    return oc_gpu_lap(self, "rows");
}

static oc_status queue_library(oc_gpu_engine *self, oc_gpu_layers layers, oc_buffer samples,
                               oc_buffer spectrum) {
    OC_TRY(OC_LAUNCH(self, OC_PAD_SAMPLES, oc_groups_for(self, self->sizes.fft_length), 1,
                     OC_VALUE(self->sizes), OC_VALUE(layers), OC_BUFFER(sines), OC_BUFFER(batch),
                     OC_BUFFER(tables), OC_HANDLE(samples), OC_BUFFER(padded)));
    OC_TRY(self->platform.api->run_fft(self->gpu, self->buffers.padded.handle, spectrum.handle));
    return oc_gpu_lap(self, "transform");
}

static oc_status queue_library_spectrum(oc_gpu_engine *self, oc_gpu_layers first, uint32_t slot,
                                        float scale) {
    const oc_gpu_layers layers = {first.first_template + slot, first.first_table + slot};
    OC_TRY(queue_library(self, layers, self->buffers.series, self->buffers.amplitudes));
    OC_TRY(OC_LAUNCH(self, OC_TAKE_POWERS, oc_groups_for(self, self->sizes.bin_count), 1,
                     OC_VALUE(self->sizes), OC_VALUE(layers), OC_VALUE(scale), OC_VALUE(slot),
                     OC_BUFFER(amplitudes), OC_BUFFER(slots), OC_BUFFER(bytes), OC_BUFFER(energies)));
    return oc_gpu_lap(self, "bytes");
}

oc_status oc_gpu_queue_spectra(oc_gpu_engine *self, oc_gpu_layers layers, uint32_t count, float scale) {
    if (!self->sizes.is_two_pass) {
        for (uint32_t slot = 0; slot < count; slot++)
            OC_TRY(queue_library_spectrum(self, layers, slot, scale));
        return OC_OK;
    }
    OC_TRY(queue_two_passes(self, self->sizes, layers, count, self->buffers.series, scale, (oc_buffer){0}));
    const uint32_t threads = self->sizes.shape.height / OC_ORDER_RESIDUES * OC_HALF_ROW_WORDS;
    OC_TRY(OC_LAUNCH(self, OC_ORDER_BYTES, threads / OC_FFT_THREADS, count, OC_VALUE(self->sizes),
                     OC_BUFFER(slots), OC_BUFFER(bytes)));
    return oc_gpu_lap(self, "bytes");
}

oc_status oc_gpu_queue_peaks(oc_gpu_engine *self, oc_gpu_layers layers, uint32_t count,
                             oc_gpu_peak_search search, uint32_t group_count) {
    OC_TRY(OC_LAUNCH(self, OC_FIND_PEAKS, group_count, count, OC_VALUE(self->sizes), OC_VALUE(layers),
                     OC_VALUE(search), OC_BUFFER(bytes), OC_BUFFER(slots), OC_BUFFER(batch),
                     OC_BUFFER(peaks)));
    return oc_gpu_lap(self, "sums");
}

oc_status oc_gpu_queue_energies(oc_gpu_engine *self, uint32_t first_template, uint32_t count) {
    const oc_gpu_layers layers = {first_template, 0};
    OC_TRY(OC_LAUNCH(self, OC_TOTAL_ENERGIES, 1, count, OC_VALUE(self->sizes), OC_VALUE(layers),
                     OC_BUFFER(energies), OC_BUFFER(batch)));
    return oc_gpu_lap(self, "sums");
}

oc_status oc_gpu_plain_transform(oc_gpu_engine *self, oc_buffer samples, uint32_t count,
                                 oc_buffer spectrum) {
    const oc_gpu_layers layers = {0, 0};
    oc_mailbox *mailbox = &self->mailboxes[OC_SPARE_MAILBOX];
    mailbox->batch.templates[0] = (oc_gpu_template){.sampling = OC_UNMOVED, .length = count};
    OC_TRY(write_batch(self, mailbox, 1));
    if (self->sizes.is_two_pass) {
        oc_gpu_sizes sizes = self->sizes;
        sizes.shape.fold_count = oc_divide_up(count, OC_ROW_POINTS << sizes.shape.column_log);
        OC_TRY(queue_two_passes(self, sizes, layers, 1, samples, 0, spectrum));
    } else {
        OC_TRY(queue_library(self, layers, samples, spectrum));
    }
    return oc_gpu_finish(self);
}
