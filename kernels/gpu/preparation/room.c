#include "kernels/gpu/preparation/preparation.h"

/* For the lists whose length does not grow with the series. */
enum { SPARE_BYTES = 1 << 18 };

static void unpin(oc_gpu_engine *self, oc_gpu_pinned *pinned) {
    if (pinned->data)
        self->platform.api->unpin(self->gpu, *pinned);
    *pinned = (oc_gpu_pinned){0};
}

void oc_gpu_release_preparation(oc_gpu_engine *self) {
    oc_gpu_preparation *room = &self->preparation;
    oc_buffer *const buffers[] = {&room->padded_spectrum, &room->spectrum, &room->orders,
                                  &room->results, &room->zap_noise};
    for (size_t index = 0; index < OC_COUNT_OF(buffers); index++)
        oc_gpu_resize(self, buffers[index], 0);
    unpin(self, &room->host_orders);
    unpin(self, &room->host_results);
    room->fft_length = 0;
}

oc_status oc_make_preparation_room(oc_gpu_engine *self, uint32_t fft_length) {
    oc_gpu_preparation *room = &self->preparation;
    if (room->fft_length != fft_length) {
        const size_t series_bytes = fft_length * sizeof(float),
                     order_bytes = series_bytes / 16 + SPARE_BYTES,
                     result_bytes = series_bytes + SPARE_BYTES;
        oc_gpu_release_preparation(self);
        OC_TRY(oc_gpu_resize(self, &room->spectrum, series_bytes + sizeof(oc_complex)));
        OC_TRY(oc_gpu_resize(self, &room->orders, order_bytes));
        OC_TRY(oc_gpu_resize(self, &room->results, result_bytes));
        OC_TRY(self->platform.api->pin(self->gpu, order_bytes, &room->host_orders));
        OC_TRY(self->platform.api->pin(self->gpu, result_bytes, &room->host_results));
        room->fft_length = fft_length;
    }
    const size_t bin_count = (size_t)self->sizes.bin_count << self->sizes.library_is_complex;
    return oc_gpu_resize(self, &room->padded_spectrum, bin_count * sizeof(oc_complex));
}

oc_status oc_start_round(oc_gpu_engine *self, size_t order_bytes) {
    const oc_gpu_preparation *room = &self->preparation;
    OC_TRY(oc_gpu_write_batch(self, &self->mailboxes[OC_SPARE_MAILBOX], 0));
    if (order_bytes == 0)
        return OC_OK;
    *(uint32_t *)room->host_orders.data = self->latest_stamp;
    return self->platform.api->write(self->gpu, room->orders.handle, 0, room->host_orders.data,
                                     OC_STAMP_WORDS * sizeof(uint32_t) + order_bytes);
}

oc_status oc_end_round(oc_gpu_engine *self, oc_buffer from, size_t float_count) {
    void *results = self->preparation.host_results.data;
    if (float_count > 0)
        OC_TRY(oc_gpu_queue_download(self, from, results, float_count * sizeof(float)));
    OC_TRY(oc_gpu_finish_with_proof(self, 0));
    return float_count > 0 ? oc_gpu_check_download(results) : OC_OK;
}
