/* A driver can drop a copy or a launch and report success. The buffers then hold an earlier batch's
 * values, which look right, or no peaks at all. So each batch must prove that it ran:
 *
 * - It has a new stamp, which must come back with it and in each of its peaks.
 * - Each kernel signs the batch once for each template, and the host counts what it has launched.
 * - No invariant covers the harmonic sums, so every one of their groups is counted. A chain counts
 *   them anyway, and they start only once all groups of its other stages have ended. */
#include "kernels/gpu/engine.h"

/* This leaves a peak's index and level the bits below the stamp. */
enum { STAMP_STEP = 8 * OC_MAX_GPU_BATCH };

oc_status oc_gpu_write_batch(oc_gpu_engine *self, oc_mailbox *mailbox, uint32_t count) {
    self->latest_stamp += STAMP_STEP;
    self->latest_due = &mailbox->due;
    mailbox->due = (oc_proof){.stamp = self->latest_stamp};
    mailbox->batch.stamp = self->latest_stamp;
    mailbox->batch.peak_count = mailbox->batch.signature_count = mailbox->batch.faint_count = 0;
    mailbox->batch.ticket_count = mailbox->batch.has_stalled = self->ticket_count = 0;
    return self->platform.api->write(self->gpu, self->buffers.batch.handle, 0, &mailbox->batch,
                                     oc_batch_bytes(count));
}

oc_status oc_gpu_check_proof(oc_gpu_engine *self, const oc_mailbox *mailbox, uint32_t count) {
    const oc_gpu_batch *done = &mailbox->batch;
    if (done->stamp != mailbox->due.stamp)
        return OC_FAIL(OC_ERROR_DEVICE_WRONG, "it skipped work: an earlier batch came back");
    if (done->has_stalled) {
        self->refusal = OC_CHAIN_STALLED;
        return OC_FAIL(OC_ERROR_DEVICE_LIMIT, "%s (driver %s) stalled in a launch for all stages",
                       self->gpu->device.name, self->gpu->device.driver);
    }
    if (done->signature_count != mailbox->due.signature_count)
        return OC_FAIL(OC_ERROR_DEVICE_WRONG, "it skipped work: %u of a batch's %u steps ran",
                       done->signature_count, mailbox->due.signature_count);
    for (uint32_t index = 0; index < count; index++) {
        const uint32_t sum_groups = done->templates[index].groups_done[OC_SUM_STAGE];
        if (sum_groups != mailbox->due.sum_groups)
            return OC_FAIL(
                OC_ERROR_DEVICE_WRONG,
                "it skipped work: at the harmonic sums stage, %u of a template's %u groups ran",
                sum_groups, mailbox->due.sum_groups);
    }
    return OC_OK;
}

oc_status oc_gpu_finish_with_proof(oc_gpu_engine *self, uint32_t count) {
    oc_mailbox *mailbox = &self->mailboxes[OC_SPARE_MAILBOX];
    /* The mailbox may not have been sent yet, so the batch comes back elsewhere. */
    OC_TRY(
        oc_gpu_queue_download(self, self->buffers.batch, mailbox->returned, oc_batch_bytes(count)));
    OC_TRY(oc_gpu_finish(self));
    OC_TRY(oc_gpu_check_download(mailbox->returned));
    memcpy(&mailbox->batch, mailbox->returned, oc_batch_bytes(count));
    return oc_gpu_check_proof(self, mailbox, count);
}
