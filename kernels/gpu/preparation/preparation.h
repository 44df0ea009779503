/* Cleaning and whitening on the device, for the trials of a beam. docs/design/beam.md has the plan.
 *
 * The work goes in rounds. In each, the host sends its orders, queues signed kernels, and fetches
 * their few results, from which it decides as it does for a series of its own. */
#ifndef OC_GPU_PREPARATION_H
#define OC_GPU_PREPARATION_H

#include "demod/cleaning/outline.h"
#include "kernels/device/preparation_layout.h"
#include "kernels/gpu/engine.h"

/* room.c: the buffers, and the rounds. The results have room for a spectrum of this transform, and
 * the orders for a sixteenth of its samples. */
oc_status oc_make_preparation_room(oc_gpu_engine *self, uint32_t fft_length);
static inline void *oc_orders_of(const oc_gpu_engine *self) {
    return (uint32_t *)self->preparation.host_orders.data + OC_STAMP_WORDS;
}
/* Sends the first bytes of those. They must then stay as they are until the round ends. */
oc_status oc_start_round(oc_gpu_engine *self, size_t order_bytes);
/* Waits for the round and checks its proof. The first floats of `from` are then in `host_results`.
 */
oc_status oc_end_round(oc_gpu_engine *self, oc_buffer from, size_t float_count);

#define OC_ROOM(name) OC_HANDLE(self->preparation.name)
#define OC_PREPARE(kernel, groups, ...)                                                            \
    OC_SIGNED_LAUNCH(self, kernel, groups, 1, __VA_ARGS__, OC_BUFFER(batch))

static inline uint32_t oc_thread_each(uint32_t item_count) {
    return oc_divide_up(item_count, OC_PREPARATION_THREADS);
}

/* For a kernel that loops over its items. */
static inline uint32_t oc_looping_groups(uint32_t item_count) {
    return oc_divide_up(item_count, 8 * OC_PREPARATION_THREADS);
}

/* cleaning.c: cleans the series buffer in place, unless it may have faults. Then the verdict is not
 * sound, and the buffer is as it was. */
oc_status oc_clean_on_device(oc_gpu_engine *self, const oc_task *task, oc_outline_verdict *verdict);

/* whitening.c */
bool oc_can_whiten_on_device(const oc_task *task, const oc_sizes *whitening_sizes);
/* Whitens the series buffer in place, and sets `has_whitened`, unless a band may be filtered out.
 */
oc_status oc_whiten_on_device(oc_gpu_engine *self, const oc_task *task,
                              const oc_sizes *whitening_sizes, const oc_cleaned *real);

#endif
