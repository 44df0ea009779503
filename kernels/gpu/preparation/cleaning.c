#include "kernels/gpu/preparation/preparation.h"

_Static_assert(OC_RUN_FLOATS == OC_MOST_BLOCK_SAMPLES, "a probe is a block");
_Static_assert(OC_LONGEST_COUNTED_RUN >= OC_LEAST_PADDING_SAMPLES, "padding must show as a run");

static oc_status measure_noise(oc_gpu_engine *self, uint32_t sample_count, oc_noise *noise) {
    const oc_gpu_preparation *room = &self->preparation;
    const uint32_t count = oc_list_noise_probes(sample_count, oc_orders_of(self)), item_floats = 1;
    OC_TRY(oc_start_round(self, count * sizeof(uint32_t)));
    OC_TRY(OC_PREPARE(OC_GATHER_PROBES, count, OC_VALUE(item_floats), OC_ROOM(orders),
                      OC_BUFFER(series), OC_ROOM(results)));
    const oc_real_samples blocks = {room->host_results.data, count * OC_RUN_FLOATS};
    OC_TRY(oc_end_round(self, room->results, blocks.count));
    return oc_measure_probed_noise(&blocks, sample_count, noise);
}

static oc_status fetch_outline(oc_gpu_engine *self, uint32_t sample_count, const oc_noise *noise,
                               oc_outline *outline) {
    const oc_gpu_preparation *room = &self->preparation;
    const oc_outline_limits limits = oc_outline_limits_for(noise);
    const uint32_t block_count = oc_divide_up(sample_count, OC_RUN_FLOATS),
                   run_samples = OC_OUTLINE_SUM_SAMPLES, sum_count = sample_count / run_samples,
                   first_sum = 4 * block_count;
    OC_TRY(oc_start_round(self, 0));
    OC_TRY(OC_PREPARE(OC_OUTLINE_BLOCKS, oc_thread_each(block_count), OC_VALUE(sample_count),
                      OC_VALUE(block_count), OC_VALUE(limits.far_difference),
                      OC_VALUE(limits.reach), OC_BUFFER(series), OC_ROOM(results)));
    OC_TRY(OC_PREPARE(OC_SUM_RUNS, oc_thread_each(sum_count), OC_VALUE(sum_count),
                      OC_VALUE(run_samples), OC_BUFFER(series), OC_ROOM(results),
                      OC_VALUE(first_sum)));
    const float *results = room->host_results.data;
    const size_t array = block_count;
    *outline = (oc_outline){sample_count,    block_count,         results + first_sum, results,
                            results + array, results + 2 * array, results + 3 * array};
    return oc_end_round(self, room->results, first_sum + sum_count);
}

static oc_status subtract_baseline(oc_gpu_engine *self, uint32_t sample_count) {
    const uint32_t knot_log = OC_BASELINE_KNOT_LOG;
    OC_TRY(oc_start_round(self, (sample_count >> knot_log) * sizeof(float)));
    OC_TRY(OC_PREPARE(OC_SUBTRACT_BASELINE, oc_looping_groups(sample_count), OC_VALUE(sample_count),
                      OC_VALUE(knot_log), OC_ROOM(orders), OC_BUFFER(series)));
    return oc_end_round(self, (oc_buffer){0}, 0);
}

oc_status oc_clean_on_device(oc_gpu_engine *self, const oc_task *task,
                             oc_outline_verdict *verdict) {
    const uint32_t count = task->sizes.sample_count;
    *verdict = (oc_outline_verdict){0};
    oc_noise noise;
    OC_TRY(measure_noise(self, count, &noise));
    if (!oc_can_outline(&noise))
        return OC_OK;
    oc_outline outline;
    OC_TRY(fetch_outline(self, count, &noise, &outline));
    OC_TRY(oc_clean_outline(&outline, &noise, oc_orders_of(self), verdict));
    return verdict->is_sound ? subtract_baseline(self, count) : OC_OK;
}
