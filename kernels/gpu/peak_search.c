#include "kernels/device/screen.h"
#include "kernels/gpu/engine.h"

/* Every sum of this many groups fits in the peak buffer, the witness's too, even if their
 * bytes are pooled. */
enum { SAFE_GROUPS = OC_GPU_PEAK_CAPACITY / (OC_SHORT_LEVELS + 1) / (2 * OC_SUM_GROUP_BINS) };

static const float energy_tolerance = 5e-4f, screened_energy_tolerance = 8e-3f;

/* The whole buffer is read back, so a short batch gets a short one. */
uint32_t oc_gpu_usual_capacity(const oc_batch *batch) {
    const uint32_t peaks_each = batch->has_peaks_everywhere ? 2048 : 512;
    return oc_min_u32(OC_GPU_PEAK_CAPACITY, 8192 + peaks_each * batch->count);
}

/* Pooled bytes bound the sums loosely, so they pay only if noise seldom reaches the threshold even
 * then. The largest of three neighbouring powers is 1.83 times the noise on average, and less where
 * padding makes them alike. The checks take pooled bytes in any case, so as to try them. */
static bool pools_bytes(const oc_gpu_engine *self, const oc_batch *batch) {
    const oc_gpu_sizes *sizes = &self->sizes;
    const float padding = fminf(3, (float)sizes->fft_length / (float)sizes->sample_count);
    const float usual_sum = OC_SHORT_HARMONICS * (1.83f - 0.125f * (padding - 1)), rare_excess = 17;
    const float noise_power = sizes->series_energy * sizes->normalisation;
    return oc_takes_short_cuts(self) && !batch->witnesses &&
           (self->is_checking || self->is_self_test ||
            batch->thresholds.sum[OC_SHORT_LEVELS - 1] > (usual_sum + rare_excess) * noise_power);
}

static oc_gpu_peak_search peak_search_for(const oc_gpu_engine *self, const oc_batch *batch,
                                          uint32_t capacity) {
    return (oc_gpu_peak_search){
        .thresholds = batch->thresholds,
        .scale = oc_screen_scale(batch->thresholds),
        .pool_log = pools_bytes(self, batch),
        .peak_capacity = capacity,
        .wants_witness = batch->witnesses != NULL,
        .keeps_records = batch->is_cumulative && self->buffers.records.bytes > 0,
        .stamp = self->latest_stamp,
    };
}

oc_status oc_gpu_queue_results(oc_gpu_engine *self, unsigned mailbox, uint32_t count,
                               size_t peak_bytes) {
    const oc_gpu_api *api = self->platform.api;
    oc_mailbox *to = &self->mailboxes[mailbox];
    OC_TRY(api->read(self->gpu, self->buffers.peaks.handle, to->peaks, peak_bytes));
    OC_TRY(api->read(self->gpu, self->buffers.batch.handle, &to->batch, oc_batch_bytes(count)));
    OC_TRY(oc_gpu_lap(self, "transfer"));
    return api->record_event(self->gpu, mailbox);
}

oc_status oc_gpu_queue_batch(oc_gpu_engine *self, const oc_batch *batch, unsigned mailbox,
                             uint32_t capacity, bool in_16_bits) {
    /* Without a floor, a template's first groups would all confirm their own best sums. */
    const float witness_floor = mailbox == OC_SPARE_MAILBOX ? 0 : 0.99f * self->least_witness;
    self->mailboxes[mailbox].is_screened = in_16_bits;
    OC_TRY(oc_gpu_queue_templates(self, &self->mailboxes[mailbox], batch->templates, batch->count,
                                  witness_floor));
    const oc_gpu_peak_search search = peak_search_for(self, batch, capacity);
    const oc_gpu_passes passes =
        in_16_bits ? oc_screen_passes(self, search.pool_log) : oc_single_passes(self);
    for (uint32_t first = 0; first < batch->count; first += passes.table_count)
        OC_TRY(oc_gpu_queue_search(self, &passes, first,
                                   oc_min_u32(passes.table_count, batch->count - first), search));
    return oc_gpu_queue_results(self, mailbox, batch->count, capacity * sizeof(oc_gpu_peak));
}

/* A wrong bit anywhere in the FFT is likely to change the spectrum's energy. */
static oc_status check_template(const oc_gpu_engine *self, const oc_gpu_template *done,
                                uint32_t id) {
    /* The screen leaves the mean in the samples. */
    const float energy = done->sample_energy +
                         (done->is_screened ? done->mean * done->mean * (float)done->length : 0);
    const float allowed = (done->is_screened ? screened_energy_tolerance : energy_tolerance) *
                          fmaxf(energy, self->sizes.series_energy);
    if (done->length > self->sizes.sample_count || !isfinite(done->mean))
        return OC_FAIL(OC_ERROR_DEVICE_WRONG,
                       "at the resampling stage, template %u has length %u and mean %g", id,
                       done->length, done->mean);
    if (!(fabsf(done->spectrum_energy - energy) <= allowed))
        return OC_FAIL(
            OC_ERROR_DEVICE_WRONG,
            "at the FFT stage, template %u has energy %g in its spectrum but %g in its samples", id,
            done->spectrum_energy, energy);
    return OC_OK;
}

static bool is_possible(const oc_gpu_engine *self, const oc_batch *batch, const oc_mailbox *mailbox,
                        oc_gpu_peak peak) {
    const uint32_t index = oc_index_of_peak(mailbox, peak), level = oc_level_of_peak(peak);
    if (index >= batch->count || level >= OC_LEVELS + (batch->witnesses != NULL))
        return false;
    const oc_gpu_template *done = &mailbox->batch.templates[index];
    const oc_thresholds *least = done->is_screened ? &done->least_estimates : &batch->thresholds;
    return peak.sum > (level == OC_WITNESS_LEVEL ? 0 : least->sum[level]) &&
           peak.sum <= OC_MOST_HARMONICS * done->spectrum_energy &&
           oc_sum_counts(self->sizes.band, peak.highest_bin,
                         level == OC_WITNESS_LEVEL ? OC_SHORT_LEVELS - 1 : level);
}

oc_status oc_gpu_check_batch(const oc_gpu_engine *self, const oc_batch *batch,
                             const oc_mailbox *mailbox) {
    for (uint32_t index = 0; index < batch->count; index++)
        OC_TRY(check_template(self, &mailbox->batch.templates[index],
                              batch->first_template_id + index));
    for (uint32_t peak_number = 0; peak_number < mailbox->batch.peak_count; peak_number++) {
        const oc_gpu_peak peak = mailbox->peaks[peak_number];
        if (!is_possible(self, batch, mailbox, peak))
            return OC_FAIL(OC_ERROR_DEVICE_WRONG,
                           "at the harmonic sums stage, %g at bin %u is impossible", peak.sum,
                           peak.highest_bin);
    }
    return OC_OK;
}

oc_status oc_gpu_take_peaks(const oc_gpu_engine *self, const oc_batch *batch,
                            const oc_mailbox *mailbox, oc_toplist *toplist) {
    OC_TRY(oc_gpu_check_batch(self, batch, mailbox));
    for (uint32_t peak_number = 0; peak_number < mailbox->batch.peak_count; peak_number++) {
        const oc_gpu_peak peak = mailbox->peaks[peak_number];
        const uint32_t index = oc_index_of_peak(mailbox, peak), level = oc_level_of_peak(peak);
        if (level == OC_WITNESS_LEVEL)
            oc_witness_offer(&batch->witnesses[index], peak.sum,
                             oc_fundamental_bin(peak.highest_bin, OC_SHORT_LEVELS - 1));
        else
            oc_toplist_add(
                toplist, level,
                oc_make_peak(peak.sum, batch->first_template_id + index, level, peak.highest_bin));
    }
    return OC_OK;
}

/* Sums a range of groups again for the one template in slot 0. */
static oc_status run_slice(oc_gpu_engine *self, oc_gpu_peak_search search, uint32_t group_count) {
    oc_mailbox *mailbox = &self->mailboxes[OC_SPARE_MAILBOX];
    mailbox->batch.templates[0].groups_done[OC_SUM_STAGE] = 0;
    OC_TRY(oc_gpu_write_batch(self, mailbox, 1));
    const oc_gpu_passes passes = oc_single_passes(self);
    search.stamp = mailbox->due.stamp;
    OC_TRY(oc_gpu_queue_peaks(self, &passes, (oc_launch_offsets){0, 0}, 1, search, group_count));
    OC_TRY(oc_gpu_queue_results(self, OC_SPARE_MAILBOX, 1, sizeof mailbox->peaks));
    OC_TRY(oc_gpu_finish(self));
    return oc_gpu_check_proof(self, mailbox, 1);
}

/* One template with more peaks than the buffer holds. A slice that must fit raises the thresholds
 * for the next; slices double while they fit. */
static oc_status run_in_slices(oc_gpu_engine *self, oc_batch batch, oc_toplist *toplist) {
    const oc_mailbox *mailbox = &self->mailboxes[OC_SPARE_MAILBOX];
    oc_gpu_peak_search search = peak_search_for(self, &batch, OC_GPU_PEAK_CAPACITY);
    const uint32_t group_count = oc_sum_groups(self->sizes.band, OC_SUM_THREADS, search.pool_log);
    for (uint32_t done = 0, wanted = SAFE_GROUPS; done < group_count;) {
        const uint32_t count = oc_min_u32(wanted, group_count - done);
        search.thresholds = oc_toplist_raise(toplist, search.thresholds);
        search.first_group = done;
        OC_TRY(run_slice(self, search, count));
        if (mailbox->batch.peak_count <= OC_GPU_PEAK_CAPACITY) {
            OC_TRY(oc_gpu_take_peaks(self, &batch, mailbox, toplist));
            done += count;
            wanted *= 2;
        } else if (count > SAFE_GROUPS) {
            wanted = SAFE_GROUPS;
        } else {
            return OC_FAIL(OC_ERROR_DEVICE_WRONG,
                           "at the harmonic sums stage, there are more peaks than sums");
        }
    }
    return OC_OK;
}

static oc_batch part_of(const oc_batch *whole, uint32_t first, uint32_t count,
                        const oc_toplist *toplist) {
    return (oc_batch){whole->templates + first,
                      whole->first_template_id + first,
                      count,
                      oc_toplist_raise(toplist, whole->thresholds),
                      whole->witnesses ? whole->witnesses + first : NULL,
                      whole->is_cumulative};
}

/* A batch whose peaks overflowed is redone in parts, with the thresholds that the earlier parts
 * give. Bright pulsars and data that is not whitened get here, mostly in their first batches. */
oc_status oc_gpu_run_in_parts(oc_gpu_engine *self, const oc_batch *whole, oc_toplist *toplist) {
    const oc_mailbox *mailbox = &self->mailboxes[OC_SPARE_MAILBOX];
    for (uint32_t done = 0, wanted = 1; done < whole->count;) {
        const oc_batch part =
            part_of(whole, done, oc_min_u32(wanted, whole->count - done), toplist);
        OC_TRY(oc_gpu_queue_batch(self, &part, OC_SPARE_MAILBOX, OC_GPU_PEAK_CAPACITY, false));
        OC_TRY(oc_gpu_finish(self));
        OC_TRY(oc_gpu_check_proof(self, mailbox, part.count));
        const bool fits = mailbox->batch.peak_count <= OC_GPU_PEAK_CAPACITY;
        if (fits || part.count == 1) {
            OC_TRY(fits ? oc_gpu_take_peaks(self, &part, mailbox, toplist)
                        : run_in_slices(self, part, toplist));
            done += part.count;
        }
        wanted = fits ? 2 * wanted : 1;
    }
    return OC_OK;
}

/* The rare template whose witness was below the floor is redone without one. */
oc_status oc_gpu_complete_witnesses(oc_gpu_engine *self, const oc_batch *batch,
                                    oc_toplist *toplist) {
    for (uint32_t index = 0; index < batch->count; index++) {
        if (batch->witnesses[index].sum == 0 && self->least_witness > 0) {
            const oc_batch one = part_of(batch, index, 1, toplist);
            OC_TRY(oc_gpu_run_in_parts(self, &one, toplist));
        }
        const float sum = batch->witnesses[index].sum;
        if (sum > 0 && (sum < self->least_witness || self->least_witness == 0))
            self->least_witness = sum;
    }
    return OC_OK;
}
