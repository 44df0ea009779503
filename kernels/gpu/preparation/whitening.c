/* The device's version of demod/methods/precise/whitening.c. It has no FFT of its own, but takes
 * the search's padded one, and keeps every so many bins. */
#include "demod/methods/precise/whitening.h"

#include "demod/candidates/isolation.h"
#include "demod/cleaning/filtered_bands.h"
#include "demod/methods/precise/noise_levels.h"
#include "demod/search/series_record.h"
#include "demod/sparse_noise.h"
#include "kernels/gpu/preparation/preparation.h"
#include "wrappers/hash.h"

_Static_assert(OC_RUN_FLOATS == 2 * OC_LEVEL_PROBE_BINS, "the kernel gathers whole probes");
_Static_assert(OC_QUIET_BLOCK_BINS == OC_FILTERED_BLOCK_BINS, "the kernel sums the same blocks");

/* The host does a shorter series at once, and a narrower box has more knots than there is room. */
enum { LEAST_SAMPLES = 1 << 13, LEAST_BOX_BINS = 64 };

bool oc_can_whiten_on_device(const oc_task *task, const oc_sizes *whitening_sizes) {
    const uint32_t box_bins = task->settings.box_bins;
    return task->sizes.sample_count >= LEAST_SAMPLES && box_bins >= LEAST_BOX_BINS &&
           box_bins < OC_MOST_WINDOW_BINS &&
           task->sizes.fft_length % whitening_sizes->fft_length == 0;
}

static uint32_t bin_count_of(const oc_gpu_engine *self) {
    return self->preparation.fft_length / 2 + 1;
}

/* Starts a round, in which `spectrum` gets the transform of the first `count` of `samples`. */
static oc_status transform(oc_gpu_engine *self, oc_buffer samples, uint32_t count,
                           size_t order_bytes) {
    const uint32_t bin_count = bin_count_of(self),
                   stride = self->sizes.fft_length / self->preparation.fft_length;
    OC_TRY(oc_gpu_plain_transform(self, samples, count, self->preparation.padded_spectrum));
    OC_TRY(oc_start_round(self, order_bytes));
    return OC_PREPARE(OC_TAKE_BINS, oc_looping_groups(bin_count), OC_VALUE(bin_count),
                      OC_VALUE(stride), OC_ROOM(padded_spectrum), OC_ROOM(spectrum));
}

static oc_status transform_and_probe(oc_gpu_engine *self, oc_filtered_bands *levels,
                                     bool *may_be_filtered) {
    const oc_gpu_preparation *room = &self->preparation;
    const uint32_t probe_count = oc_list_level_probes(bin_count_of(self), oc_orders_of(self)),
                   item_floats = 2, probe_floats = probe_count * OC_RUN_FLOATS,
                   block_count = bin_count_of(self) / OC_QUIET_BLOCK_BINS,
                   group_count = oc_thread_each(block_count);
    OC_TRY(transform(self, self->buffers.series, self->sizes.sample_count,
                     probe_count * sizeof(uint32_t)));
    OC_TRY(OC_PREPARE(OC_GATHER_PROBES, probe_count, OC_VALUE(item_floats), OC_ROOM(orders),
                      OC_ROOM(spectrum), OC_ROOM(results)));
    OC_TRY(OC_PREPARE(OC_FIND_QUIET_BLOCKS, group_count, OC_VALUE(block_count), OC_ROOM(spectrum),
                      OC_ROOM(results), OC_VALUE(probe_floats)));
    OC_TRY(oc_end_round(self, room->results, probe_floats + group_count));
    oc_measure_levels(room->host_results.data, probe_count * OC_LEVEL_PROBE_BINS, levels);
    const float *quietest = (const float *)room->host_results.data + probe_floats;
    *may_be_filtered = !(oc_extremes_of(quietest, group_count).least > levels->least_level);
    return OC_OK;
}

/* The trials of a beam zap the same bins, so their noise is drawn once. */
static oc_status update_zap_noise(oc_gpu_engine *self, const oc_task *task, const oc_sizes *sizes) {
    oc_gpu_preparation *room = &self->preparation;
    const oc_zaplist *zaplist = &task->zaplist;
    if (zaplist->count == 0)
        return oc_gpu_resize(self, &room->zap_noise, 0);
    const uint64_t hash = oc_hash(oc_hash(0, &sizes->padded_s, sizeof sizes->padded_s),
                                  zaplist->bands, zaplist->count * sizeof *zaplist->bands);
    if (room->zap_noise.handle && hash == room->zap_hash)
        return OC_OK;
    oc_complex *noise = room->host_results.data;
    memset(noise, 0, sizes->bin_count * sizeof *noise);
    room->zap_hash = 0;
    OC_TRY(oc_fill_bands(zaplist, sizes, (oc_zap_noise){OC_ZAPPED_NOISE_SEED, 1}, task->poller,
                         noise));
    OC_TRY(oc_gpu_upload(self, &room->zap_noise, noise, sizes->bin_count * sizeof *noise));
    room->zap_hash = hash;
    return OC_OK;
}

static oc_status send_knots(oc_gpu_engine *self, const oc_knot *knots, uint32_t count) {
    oc_gpu_knot *orders = oc_orders_of(self);
    for (uint32_t index = 0; index < count; index++)
        orders[index] = (oc_gpu_knot){knots[index].bin, knots[index].window.first,
                                      knots[index].window.count, knots[index].gain};
    return oc_start_round(self, count * sizeof *orders);
}

static oc_status measure_knots(void *context, oc_knot *knots, uint32_t count) {
    oc_gpu_engine *self = context;
    const float clip = oc_clip_in_medians();
    OC_TRY(send_knots(self, knots, count));
    OC_TRY(OC_PREPARE(OC_MEASURE_KNOTS, count, OC_VALUE(clip), OC_ROOM(orders), OC_ROOM(spectrum),
                      OC_ROOM(zap_noise), OC_ROOM(results)));
    OC_TRY(oc_end_round(self, self->preparation.results, 2 * (size_t)count));
    const float *results = self->preparation.host_results.data;
    for (size_t index = 0; index < count; index++) {
        knots[index].count = (uint32_t)results[2 * index];
        knots[index].clipped_sum = results[2 * index + 1];
    }
    return OC_OK;
}

static oc_status apply_gains(void *context, const oc_knot *knots, uint32_t count) {
    oc_gpu_engine *self = context;
    OC_TRY(send_knots(self, knots, count));
    OC_TRY(OC_PREPARE(OC_APPLY_GAINS, count, OC_ROOM(orders), OC_ROOM(spectrum)));
    return oc_end_round(self, (oc_buffer){0}, 0);
}

/* kernels/device/whitening.h says how this step and a forward transform make an inverse one. */
static oc_status queue_hartley(oc_gpu_engine *self, uint32_t count, uint32_t edge_bins, float gain,
                               oc_buffer values) {
    oc_gpu_sizes sizes = self->sizes;
    sizes.fft_length = self->preparation.fft_length;
    sizes.bin_count = bin_count_of(self);
    return OC_PREPARE(OC_HARTLEY, oc_groups_for(self, count), OC_VALUE(sizes), OC_VALUE(count),
                      OC_VALUE(edge_bins), OC_VALUE(gain), OC_ROOM(spectrum), OC_HANDLE(values));
}

static oc_status zap_and_start_inverse(oc_gpu_engine *self, float zap_sigma) {
    const oc_gpu_preparation *room = &self->preparation;
    const uint32_t bin_count = bin_count_of(self);
    OC_TRY(oc_start_round(self, 0));
    if (room->zap_noise.handle)
        OC_TRY(OC_PREPARE(OC_FILL_ZAPPED_BINS, oc_looping_groups(bin_count), OC_VALUE(bin_count),
                          OC_VALUE(zap_sigma), OC_ROOM(zap_noise), OC_ROOM(spectrum)));
    OC_TRY(queue_hartley(self, room->fft_length, 1, 1, room->results));
    return oc_end_round(self, (oc_buffer){0}, 0);
}

/* Returns their bytes, or 0 if every sample is real. */
static size_t list_real_bits(const oc_cleaned *real, uint32_t sample_count, uint8_t *bits) {
    const oc_stretch *end = real->stretches + real->stretch_count;
    if (real->stretch_count == 1 && real->stretches->end - real->stretches->first == sample_count)
        return 0;
    const size_t bytes = oc_divide_up(sample_count, 8);
    memset(bits, 0xff, bytes);
    uint32_t sample = 0;
    for (const oc_stretch *next = real->stretches; sample < sample_count; next++) {
        for (; sample < (next < end ? next->first : sample_count); sample++)
            bits[sample / 8] &= (uint8_t) ~(1U << sample % 8);
        sample = next < end ? next->end : sample;
    }
    return bytes;
}

static oc_status finish_inverse(oc_gpu_engine *self, const oc_task *task, const oc_cleaned *real) {
    oc_gpu_preparation *room = &self->preparation;
    const uint32_t count = task->sizes.sample_count,
                   run_samples = oc_slow_run_samples(&task->sizes),
                   slow_count = count / run_samples,
                   group_count = oc_min_u32(OC_MOMENT_GROUPS, oc_looping_groups(count)),
                   first_sum = 3 * group_count;
    const size_t bit_bytes = list_real_bits(real, count, oc_orders_of(self));
    const oc_buffer real_bits = bit_bytes ? room->orders : (oc_buffer){0};
    OC_TRY(transform(self, room->results, room->fft_length, bit_bytes));
    OC_TRY(queue_hartley(self, count, 0, (float)(sqrt(task->sizes.fft_length) / room->fft_length),
                         self->buffers.series));
    OC_TRY(OC_PREPARE(OC_MASK_AND_TOTAL, group_count, OC_VALUE(count), OC_HANDLE(real_bits),
                      OC_BUFFER(series), OC_ROOM(results)));
    OC_TRY(OC_PREPARE(OC_SUM_RUNS, oc_thread_each(slow_count), OC_VALUE(slow_count),
                      OC_VALUE(run_samples), OC_BUFFER(series), OC_ROOM(results),
                      OC_VALUE(first_sum)));
    OC_TRY(oc_end_round(self, room->results, first_sum + slow_count));

    const float *results = room->host_results.data;
    oc_moments moments = {0};
    for (const float *own = results; own < results + first_sum; own += 3)
        moments = (oc_moments){moments.real_count + own[0], moments.squares + own[1],
                               moments.fourths + own[2]};
    room->event_count = oc_events_of_moments(moments);
    room->has_whitened = true;
    if (!task->record)
        return OC_OK;
    oc_record_faults(task->record, real->summary, &(oc_zaplist){0});
    return oc_record_slow_sums(task, results + first_sum, room->event_count);
}

oc_status oc_whiten_on_device(oc_gpu_engine *self, const oc_task *task,
                              const oc_sizes *whitening_sizes, const oc_cleaned *real) {
    oc_filtered_bands levels;
    bool may_be_filtered;
    OC_TRY(transform_and_probe(self, &levels, &may_be_filtered));
    if (may_be_filtered)
        return OC_OK;
    OC_TRY(update_zap_noise(self, task, whitening_sizes));
    const oc_remote_spectrum remote = {measure_knots, apply_gains, self};
    OC_TRY(oc_flatten_spectrum((oc_flattening){.bin_count = whitening_sizes->bin_count,
                                               task->settings.box_bins,
                                               .is_strict = true,
                                               levels.least_level,
                                               levels.high_level,
                                               &remote},
                               1));
    OC_TRY(oc_poll(task->poller));
    OC_TRY(zap_and_start_inverse(self, (float)oc_zapped_noise_sigma(whitening_sizes, real)));
    return finish_inverse(self, task, real);
}

oc_status oc_gpu_lend_rest_spectrum(oc_engine *engine, oc_rest_spectrum *spectrum,
                                    double *event_count) {
    oc_gpu_engine *self = (oc_gpu_engine *)engine;
    const oc_gpu_preparation *room = &self->preparation;
    if (!room->has_whitened)
        return OC_OK;
    OC_TRY(transform(self, self->buffers.series, self->sizes.sample_count, 0));
    OC_TRY(oc_end_round(self, room->spectrum, 2 * (size_t)bin_count_of(self)));
    *spectrum = (oc_rest_spectrum){room->host_results.data, room->fft_length, &engine->sizes};
    *event_count = room->event_count;
    return OC_OK;
}
