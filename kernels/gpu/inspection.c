#include "kernels/comparison.h"
#include "kernels/gpu/engine.h"
#include "wrappers/memory.h"

static oc_status read_sources(oc_gpu_engine *self, oc_inspection *inspection) {
    OC_TRY(OC_LAUNCH(self, OC_LIST_SOURCES, oc_groups_for(self, self->sizes.sample_count), 1,
                     OC_VALUE(self->sizes), OC_BUFFER(sines), OC_BUFFER(batch), OC_BUFFER(tables),
                     OC_BUFFER(spare)));
    return oc_gpu_download(self, self->buffers.spare, inspection->sources,
                           oc_min_u32(inspection->length, self->sizes.sample_count) *
                               sizeof(uint32_t));
}

static oc_status read_powers(oc_gpu_engine *self, float *powers) {
    const uint32_t count = self->sizes.band.harmonic_end;
    OC_TRY(oc_gpu_queue_spectra(self, (oc_gpu_layers){0, 0}, 1, 1));
    OC_TRY(OC_LAUNCH(self, OC_LIST_POWERS, oc_groups_for(self, count), 1, OC_VALUE(self->sizes),
                     OC_BUFFER(slots), OC_BUFFER(spare)));
    return oc_gpu_download(self, self->buffers.spare, powers, count * sizeof *powers);
}

static oc_status read_series(oc_gpu_engine *self, float *series) {
    return oc_gpu_download(self, self->buffers.series, series,
                           self->sizes.sample_count * sizeof *series);
}

oc_status oc_gpu_inspect(oc_engine *engine, oc_orbit orbit, oc_inspection *inspection) {
    oc_gpu_engine *self = (oc_gpu_engine *)engine;
    oc_mailbox *mailbox = &self->mailboxes[OC_SPARE_MAILBOX];
    const size_t most_values = oc_max_u32(self->sizes.sample_count, self->sizes.band.harmonic_end);
    OC_TRY(oc_gpu_resize(self, &self->buffers.spare, most_values * sizeof(float)));
    OC_TRY(oc_gpu_queue_templates(self, mailbox, &orbit, 1, 0));
    OC_TRY(oc_gpu_queue_orbits(self, 0, 1));
    OC_TRY(oc_gpu_download(self, self->buffers.batch, &mailbox->batch, oc_batch_bytes(1)));
    inspection->length = mailbox->batch.templates[0].length;
    if (inspection->series)
        OC_TRY(read_series(self, inspection->series));
    if (inspection->sources)
        OC_TRY(read_sources(self, inspection));
    return inspection->powers ? read_powers(self, inspection->powers) : OC_OK;
}

oc_status oc_gpu_check(oc_engine *engine, oc_orbit orbit) {
    oc_gpu_engine *self = (oc_gpu_engine *)engine;
    oc_task whitened = {.sizes = self->task_sizes};
    OC_NEW_PAGES(whitened.series, self->sizes.sample_count);
    oc_status status = read_series(self, whitened.series);
    if (status == OC_OK)
        status = oc_check_against_cpu(engine, &whitened, orbit);
    oc_free_pages(whitened.series);
    return status;
}
