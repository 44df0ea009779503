/* What a group of threads works on, and sums over its threads. Their order is fixed, so every run
 * gives the same bits. */

typedef struct {
    uint32_t group; /* within its stage and template */
    uint32_t index, table, slot;
} oc_work;

OC_INLINE oc_work oc_work_from(oc_launch_offsets offsets) {
    const oc_work work = {oc_group(), offsets.first_template + oc_grid_y(),
                          offsets.first_table + oc_grid_y(), oc_grid_y()};
    return work;
}

OC_INLINE uint32_t oc_item(void) {
    return oc_group() * OC_GROUP_THREADS + oc_thread();
}

/* A kernel ends with this, to show that it ran. Only the last group of each row of the grid signs,
 * since thousands of short groups would queue for the one counter. */
OC_INLINE void oc_sign(OC_GLOBAL oc_gpu_batch *batch) {
    if (oc_thread() == 0 && oc_group() + 1 == oc_group_count())
        oc_atomic_increment(&batch->signature_count);
}

/* Every thread of the group calls this and gets the sum, or else the largest value. `scratch` has a
 * float for each. */
OC_INLINE float oc_group_reduce(float value, bool takes_largest, uint32_t thread_count,
                                OC_LOCAL float *scratch) {
    oc_barrier();
    scratch[oc_thread()] = value;
    for (uint32_t span = thread_count / 2; span > 0; span /= 2) {
        oc_barrier();
        if (oc_thread() < span) {
            const float own = scratch[oc_thread()], other = scratch[oc_thread() + span];
            scratch[oc_thread()] = takes_largest ? fmaxf(own, other) : own + other;
        }
    }
    oc_barrier();
    return scratch[0];
}

OC_INLINE float oc_group_sum(float value, uint32_t thread_count, OC_LOCAL float *scratch) {
    return oc_group_reduce(value, false, thread_count, scratch);
}

/* Cheaper: writes OC_PARTIAL_SUMS partial sums, and leaves the rest to a later kernel. */
OC_INLINE void oc_group_partial_sums(float value, uint32_t thread_count, OC_LOCAL float *scratch,
                                     OC_GLOBAL float *parts) {
    oc_barrier();
    scratch[oc_thread()] = value;
    oc_barrier();
    if (oc_thread() < OC_PARTIAL_SUMS) {
        float sum = 0;
        OC_UNROLL
        for (uint32_t k = 0; k < thread_count; k += OC_PARTIAL_SUMS)
            sum += scratch[k + oc_thread()];
        parts[oc_thread()] = sum;
    }
}
