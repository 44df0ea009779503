/* The screen in 16 bits, which docs/design/16-bit.md describes: whether a batch takes it, and which
 * of its sums must be confirmed. */
#include "kernels/gpu/engine.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* Fewer templates would not repay the wait for their confirmation. */
enum { LEAST_SCREENED_TEMPLATES = 32 };

/* What the stages cost, as shares of a template in single precision. */
static const float screen_cost = 0.55f, interpolating_screen_cost = 0.42f;
static const float columns_cost = 0.3f, rows_cost = 0.6f;
static const oc_pause_rule pause_rule = {
    .most_saving = 32, .most_loss = 8, .first_pause = 64, .growth = 4, .longest_pause = 1 << 16};

oc_status oc_gpu_load_screen(oc_gpu_engine *self) {
    oc_gpu_screen *screen = &self->screen;
    const oc_gpu_sizes *sizes = &self->sizes;
    self->engine.screened_count = self->engine.confirmed_count = 0;
    screen->pause = (oc_screen_pause){0};
    screen->made_latest_batch = false;
    screen->normalisation = 0;
    const float gain = OC_HALF_RMS_AMPLITUDE / sqrtf(sizes->series_energy);
    if (self->options.skips_16_bits || !oc_takes_short_cuts(self) ||
        !(gain > 1e-12f && gain < 1e12f) || !oc_gpu_has_screen_kernels(self))
        return oc_gpu_resize(self, &self->buffers.rounded_series, 0);
    if (!screen->sums)
        OC_NEW_PAGES(screen->sums, OC_GPU_PEAK_CAPACITY);
    OC_TRY(
        oc_gpu_resize(self, &self->buffers.rounded_series, sizes->sample_count * sizeof(uint16_t)));
    oc_mailbox *mailbox = &self->mailboxes[OC_SPARE_MAILBOX];
    const float faint = sqrtf(sizes->series_energy / (float)sizes->sample_count) / 128;
    OC_TRY(oc_gpu_write_batch(self, mailbox, 0));
    OC_TRY(OC_SIGNED_LAUNCH(self, OC_IN_16_BITS + OC_ROUND_SERIES,
                            oc_groups_for(self, sizes->sample_count), 1, OC_VALUE(*sizes),
                            OC_VALUE(gain), OC_VALUE(faint), OC_BUFFER(series),
                            OC_BUFFER(rounded_series), OC_BUFFER(batch)));
    OC_TRY(oc_gpu_finish_with_proof(self, 0));
    /* A faint constant is lost whenever it is added to a loud sample. Those errors are all alike,
     * and would add up to lines that the margin does not allow for. */
    if (mailbox->batch.faint_count <= sizes->sample_count / 100)
        screen->normalisation = sizes->normalisation / (gain * gain);
    return OC_OK;
}

/* A series that fills from a sixth to a third of the FFT gets three cosets and one wrap. Its
 * columns must also be long enough to be halved. The self-test's are, and its templates take both
 * ways in turn. */
static bool interpolates(const oc_gpu_engine *self) {
    const oc_two_pass_shape shape = self->sizes.shape;
    return shape.coset_count == 3 && shape.wrap_count == 1 &&
           shape.column_log > OC_LEAST_COLUMN_LOG &&
           !(self->is_self_test && self->engine.screened_count % 2 == 1);
}

oc_gpu_passes oc_screen_passes(const oc_gpu_engine *self, uint32_t pool_log) {
    oc_gpu_passes passes = {OC_IN_16_BITS, self->sizes, self->buffers.rounded_series};
    passes.sizes.normalisation = self->screen.normalisation;
    if (interpolates(self)) {
        oc_two_pass_shape shape = self->sizes.shape;
        shape.column_log--;
        shape.height /= 2;
        shape.wrap_count = 2;
        passes.sizes.interpolates = true;
        oc_gpu_set_shape(&passes.sizes, shape);
    }
    /* There is room for the bytes of twice as many templates only if they are pooled. */
    oc_gpu_divide_slots(self, self->slot_count << pool_log, &passes);
    return passes;
}

bool oc_gpu_screens_next(oc_gpu_engine *self, const oc_batch *batch) {
    oc_gpu_screen *screen = &self->screen;
    /* A witness is a sum in single precision, which every template has. */
    if (screen->normalisation == 0 || batch->witnesses || batch->has_peaks_everywhere)
        return false;
    if (self->is_checking)
        return self->engine.screened_count > 0;
    const bool is_paused = oc_screen_is_paused(&screen->pause, batch->count);
    const uint32_t known_count = self->engine.screened_count + batch->count + batch->later_count;
    return self->is_self_test || (!is_paused && known_count >= LEAST_SCREENED_TEMPLATES);
}

static int by_template(const void *first, const void *second) {
    const oc_promising_estimate *a = first, *b = second;
    return (a->index > b->index) - (a->index < b->index);
}

/* The toplist has grown since the batch was queued, so it rules out more than the device could. */
static void take_promising(oc_gpu_screen *screen, const oc_batch *batch, const oc_mailbox *mailbox,
                           const oc_toplist *toplist) {
    const oc_thresholds thresholds = oc_toplist_raise(toplist, batch->thresholds);
    screen->sum_count = 0;
    for (uint32_t number = 0; number < mailbox->batch.peak_count; number++) {
        const oc_gpu_peak peak = mailbox->peaks[number];
        const uint32_t index = oc_index_of_peak(mailbox, peak), level = oc_level_of_peak(peak);
        const oc_margin margin = mailbox->batch.templates[index].margin;
        const float least = fmaxf(
            thresholds.sum[level],
            oc_toplist_least_rival(toplist, level, oc_fundamental_bin(peak.highest_bin, level)));
        if (peak.sum >= oc_least_estimate(margin, least))
            screen->sums[screen->sum_count++] =
                (oc_promising_estimate){index, level, peak.highest_bin, peak.sum, margin};
    }
    qsort(screen->sums, screen->sum_count, sizeof *screen->sums, by_template);
}

static bool is_whole(const oc_batch *batch, const oc_mailbox *mailbox) {
    for (uint32_t index = 0; index < batch->count; index++)
        if (!mailbox->batch.templates[index].is_screened)
            return false;
    return mailbox->batch.peak_count <= oc_gpu_usual_capacity(batch);
}

oc_status oc_gpu_review_screen(oc_gpu_engine *self, const oc_batch *batch,
                               const oc_mailbox *mailbox, const oc_toplist *toplist,
                               bool *is_usable) {
    oc_confirmation_size size = {0};
    *is_usable = is_whole(batch, mailbox);
    if (*is_usable) {
        OC_TRY(oc_gpu_check_batch(self, batch, mailbox));
        take_promising(&self->screen, batch, mailbox, toplist);
    }
    if (*is_usable && self->screen.sum_count > 0) {
        OC_TRY(oc_gpu_queue_confirmation(self, batch, &size));
        *is_usable = size.template_count > 0;
    }
    const float whole_spectra =
        (float)size.row_count / (float)oc_two_pass_row_count(self->sizes.shape);
    const float confirming_cost =
        *is_usable ? columns_cost * (float)size.template_count + rows_cost * whole_spectra
                   : (float)batch->count;
    if (self->is_checking)
        return OC_OK;
    const float cost = interpolates(self) ? interpolating_screen_cost : screen_cost;
    oc_weigh_screen(&self->screen.pause, pause_rule,
                    (1 - cost) * (float)batch->count - confirming_cost);
    if (*is_usable) {
        self->engine.screened_count += batch->count;
        self->engine.confirmed_count += size.template_count;
    }
    return OC_OK;
}

oc_status oc_gpu_blame_screen(oc_gpu_engine *self, oc_status status) {
    if (status != OC_ERROR_DEVICE_WRONG || !self->screen.made_latest_batch)
        return status;
    self->refusal = OC_SCREEN_WAS_WRONG;
    return OC_FAIL(OC_ERROR_DEVICE_LIMIT, "the screen in 16 bits is wrong on %s: %s",
                   self->gpu->device.name, oc_error_message());
}
