/* Keeps the device busy. Two batches are queued on it at a time.
 *
 * A screened batch is not done until its promising sums are confirmed, and the confirmation joins
 * the queue behind the next batch. The device would then idle until the host wakes. So the search
 * submits a third batch, which is held back until it can follow that confirmation. */
#include "kernels/gpu/engine.h"

static oc_status queue_next(oc_gpu_engine *self, const oc_batch *batch) {
    return oc_gpu_queue_batch(self, batch, self->queued_count++ % OC_GPU_QUEUED_BATCHES,
                              oc_gpu_usual_capacity(batch), oc_gpu_screens_next(self, batch));
}

oc_status oc_gpu_submit(oc_engine *engine, const oc_batch *batch) {
    oc_gpu_engine *self = (oc_gpu_engine *)engine;
    if (self->is_checking)
        return OC_OK;
    if (self->queued_count == self->collected_count)
        oc_pace_start(&self->engine.pace);
    if (self->queued_count - self->collected_count < OC_GPU_QUEUED_BATCHES)
        return queue_next(self, batch);
    self->held = *batch;
    return OC_OK;
}

static oc_status queue_held(oc_gpu_engine *self) {
    const oc_batch held = self->held;
    if (held.count == 0 || self->is_checking)
        return OC_OK;
    self->held.count = 0;
    return queue_next(self, &held);
}

static oc_status wait_for(oc_gpu_engine *self, unsigned mailbox) {
    if (self->is_checking)
        return oc_gpu_finish(self);
    /* The mailbox may be done already, since the wait for a confirmation covers the next batch. */
    const uint32_t unfinished_count = self->queued_templates - self->finished_templates;
    const uint32_t later_count = oc_min_u32(
        unfinished_count, self->queued_templates - self->mailboxes[mailbox].queued_templates);
    const uint32_t awaited_count = unfinished_count - later_count;
    const double template_seconds = oc_seconds_per_template(&self->engine.pace);
    const double expected_seconds = template_seconds * awaited_count;
    /* The expected time is unknown at first and includes any pause, so it is trusted only so far.
     */
    const double stall_seconds = (expected_seconds > 0 ? 1 : 10) * self->platform.stall_seconds +
                                 10 * fmin(expected_seconds, 60);
    /* Waking late costs nothing while the device has later work, but it blurs the pace. The first
     * nap must end before the expected time, or the host could never learn that the device is
     * faster than it thought. */
    const double wait_seconds = fmin(expected_seconds, self->engine.batch_seconds);
    const double nap_seconds =
        fmax(fmin(template_seconds * later_count / 3, wait_seconds / 6), wait_seconds / 24);
    const double gone_seconds = oc_now_seconds() - self->engine.pace.since_seconds;
    const oc_gpu_naps naps = {fmax(0.7 * wait_seconds - gone_seconds, nap_seconds), nap_seconds};
    OC_TRY(oc_gpu_wait(self->gpu, mailbox, naps, stall_seconds));
    self->finished_templates += awaited_count;
    if (awaited_count > 0)
        oc_pace_add(&self->engine.pace, awaited_count);
    return OC_OK;
}

static oc_status finish_screened(oc_gpu_engine *self, const oc_batch *batch,
                                 const oc_mailbox *mailbox, oc_toplist *toplist) {
    bool is_usable;
    OC_TRY(oc_gpu_review_screen(self, batch, mailbox, toplist, &is_usable));
    if (!is_usable)
        return oc_gpu_run_in_parts(self, batch, toplist);
    if (self->screen.sum_count == 0)
        return OC_OK;
    OC_TRY(queue_held(self));
    OC_TRY(wait_for(self, OC_SPARE_MAILBOX));
    return oc_gpu_take_confirmed(self, batch, toplist);
}

static oc_status finish(oc_gpu_engine *self, const oc_batch *batch, const oc_mailbox *mailbox,
                        oc_toplist *toplist) {
    OC_TRY(oc_gpu_check_proof(self, mailbox, batch->count));
    if (mailbox->is_screened)
        return finish_screened(self, batch, mailbox, toplist);
    if (batch->witnesses)
        memset(batch->witnesses, 0, batch->count * sizeof *batch->witnesses);
    if (mailbox->batch.peak_count > oc_gpu_usual_capacity(batch))
        OC_TRY(oc_gpu_run_in_parts(self, batch, toplist));
    else
        OC_TRY(oc_gpu_take_peaks(self, batch, mailbox, toplist));
    return batch->witnesses ? oc_gpu_complete_witnesses(self, batch, toplist) : OC_OK;
}

oc_status oc_gpu_collect(oc_engine *engine, const oc_batch *batch, oc_toplist *toplist) {
    oc_gpu_engine *self = (oc_gpu_engine *)engine;
    const unsigned mailbox =
        self->is_checking ? OC_SPARE_MAILBOX : self->collected_count++ % OC_GPU_QUEUED_BATCHES;
    if (self->is_checking)
        OC_TRY(oc_gpu_queue_batch(self, batch, mailbox, oc_gpu_usual_capacity(batch),
                                  oc_gpu_screens_next(self, batch)));
    OC_TRY(wait_for(self, mailbox));
    self->screen.made_latest_batch = self->mailboxes[mailbox].is_screened;
    OC_TRY(finish(self, batch, &self->mailboxes[mailbox], toplist));
    return queue_held(self);
}
