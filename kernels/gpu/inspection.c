#include "kernels/checks/comparison.h"
#include "kernels/gpu/engine.h"
#include "wrappers/os/memory.h"

static oc_status read_sources(oc_gpu_engine *self, const oc_gpu_passes *passes, oc_buffer spare,
                              oc_inspection *inspection) {
    OC_TRY(OC_LAUNCH(self, OC_LIST_SOURCES, oc_groups_for(self, self->sizes.sample_count), 1,
                     OC_VALUE(passes->sizes), OC_BUFFER(sines), OC_BUFFER(batch), OC_BUFFER(slots),
                     OC_HANDLE(spare)));
    return oc_gpu_download(self, spare, inspection->sources,
                           oc_min_u32(inspection->length, self->sizes.sample_count) *
                               sizeof(uint32_t));
}

static oc_status read_powers(oc_gpu_engine *self, const oc_gpu_passes *passes, oc_buffer spare,
                             float *powers) {
    const uint32_t count = self->sizes.band.harmonic_end;
    OC_TRY(oc_gpu_queue_spectra(self, passes, (oc_launch_offsets){0, 0}, 1,
                                (oc_gpu_peak_search){.scale = 1}));
    OC_TRY(OC_LAUNCH(self, passes->first_kernel + OC_LIST_POWERS, oc_groups_for(self, count), 1,
                     OC_VALUE(passes->sizes), OC_BUFFER(slots), OC_HANDLE(spare)));
    return oc_gpu_download(self, spare, powers, count * sizeof *powers);
}

static oc_status read_series(oc_gpu_engine *self, float *series) {
    return oc_gpu_download(self, self->buffers.series, series,
                           self->sizes.sample_count * sizeof *series);
}

static oc_status inspect_into(oc_gpu_engine *self, const oc_template *motion, bool in_16_bits,
                              oc_buffer *spare, oc_inspection *inspection) {
    oc_mailbox *mailbox = &self->mailboxes[OC_SPARE_MAILBOX];
    const oc_gpu_passes passes = in_16_bits ? oc_screen_passes(self, 0) : oc_single_passes(self);
    OC_TRY(oc_gpu_queue_templates(self, mailbox, motion, 1, 0));
    OC_TRY(oc_gpu_queue_orbits(self, &passes, 0, 1));
    OC_TRY(oc_gpu_finish_with_proof(self, 1));
    inspection->length = mailbox->batch.templates[0].length;
    if (inspection->series)
        OC_TRY(read_series(self, inspection->series));
    const size_t most_values = oc_max_u32(self->sizes.sample_count, self->sizes.band.harmonic_end);
    if (inspection->sources || inspection->powers)
        OC_TRY(oc_gpu_resize(self, spare, most_values * sizeof(float)));
    if (inspection->sources)
        OC_TRY(read_sources(self, &passes, *spare, inspection));
    return inspection->powers ? read_powers(self, &passes, *spare, inspection->powers) : OC_OK;
}

static oc_status inspect(oc_gpu_engine *self, const oc_template *motion, bool in_16_bits,
                         oc_inspection *inspection) {
    oc_buffer spare = {0};
    const oc_status status = inspect_into(self, motion, in_16_bits, &spare, inspection);
    oc_gpu_resize(self, &spare, 0);
    return status;
}

oc_status oc_gpu_inspect(oc_engine *engine, const oc_template *motion, oc_inspection *inspection) {
    return inspect((oc_gpu_engine *)engine, motion, false, inspection);
}

oc_status oc_gpu_inspect_screen(oc_engine *engine, const oc_template *motion, float *estimates,
                                oc_margin *margin) {
    oc_gpu_engine *self = (oc_gpu_engine *)engine;
    if (self->screen.normalisation == 0)
        return OC_FAIL(OC_ERROR_VALUE, "this series is not screened in 16 bits");
    OC_TRY(inspect(self, motion, true, &(oc_inspection){.powers = estimates}));
    OC_TRY(oc_gpu_finish_with_proof(self, 1));
    *margin = self->mailboxes[OC_SPARE_MAILBOX].batch.templates[0].margin;
    return OC_OK;
}

oc_status oc_gpu_check(oc_engine *engine, const oc_template *motion) {
    oc_gpu_engine *self = (oc_gpu_engine *)engine;
    float *whitened;
    OC_NEW_PAGES(whitened, self->sizes.sample_count);
    oc_status status = read_series(self, whitened);
    self->is_checking = true;
    if (status == OC_OK)
        status = oc_check_against_cpu(
            engine, &(oc_task){.sizes = engine->sizes, .series = whitened}, motion);
    self->is_checking = false;
    oc_free_pages(whitened);
    return oc_gpu_blame_screen(self, status);
}
