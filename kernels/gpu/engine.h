/* The state of an open GPU back end, and what its files do with it. */
#ifndef OC_GPU_ENGINE_H
#define OC_GPU_ENGINE_H

#include "demod/integers.h"
#include "demod/methods/methods.h"
#include "kernels/device/layout.h"
#include "kernels/gpu/gpu.h"
#include "kernels/two_pass/screen_pause.h"

enum {
    OC_GPU_QUEUED_BATCHES = 2,
    OC_SPARE_MAILBOX = OC_GPU_QUEUED_BATCHES, /* for work that is waited for at once */
    OC_MAILBOXES,
    OC_GPU_PEAK_CAPACITY = 1 << 18,
    OC_GPU_WANTED_CAPACITY = OC_GPU_PEAK_CAPACITY * sizeof(oc_gpu_peak) / sizeof(uint32_t),
    OC_LEAST_CHAIN_SLOTS = OC_CHAIN_STAGES + 1,
};

typedef enum {
    OC_TOTAL_SERIES,
    OC_FIND_LENGTHS,
    OC_MAP_CHUNKS,
    OC_MAP_FIXED_CHUNKS,
    OC_FIND_MEANS,
    OC_PAD_SAMPLES,
    OC_TAKE_POWERS,
    OC_FIND_PEAKS,
    OC_FIND_POOLED_PEAKS,
    OC_GATHER_POWERS,
    OC_TOTAL_ENERGIES,
    OC_HARTLEY,
    OC_CHIRP_START,
    OC_CHIRP_STEP,
    OC_CHIRP_FILTER,
    OC_CHIRP_FINISH,
    OC_LIST_SOURCES,
    OC_LIST_POWERS,
    /* A device may lack these. */
    OC_FLATTEN,
    OC_TRANSFORM_COLUMNS,
    OC_TRANSFORM_ROWS,
    OC_ORDER_BYTES,
    OC_RUN_CHAIN,
    OC_ROUND_SERIES,
    /* These are the program that cleans and whitens. */
    OC_COPY_FLOATS,
    OC_GATHER_PROBES,
    OC_SUM_RUNS,
    OC_OUTLINE_BLOCKS,
    OC_SUBTRACT_BASELINE,
    OC_TAKE_BINS,
    OC_FIND_QUIET_BLOCKS,
    OC_MEASURE_KNOTS,
    OC_APPLY_GAINS,
    OC_FILL_ZAPPED_BINS,
    OC_MASK_AND_TOTAL,
    /* This plus one of the above is the kernel of that name in the program for 16 bits. */
    OC_IN_16_BITS,
    OC_KERNEL_COUNT = 2 * OC_IN_16_BITS
} oc_kernel_id;

typedef enum {
    OC_NOTHING_REFUSED,
    OC_KERNEL_REFUSED,
    OC_LIBRARY_REFUSED,
    OC_CHAIN_STALLED,
    OC_SCREEN_WAS_WRONG,
} oc_refusal;

typedef struct {
    oc_gpu_buffer handle;
    size_t bytes;
} oc_buffer;

/* What a batch must show when it comes back from the device. */
typedef struct {
    uint32_t stamp, signature_count;
    uint32_t sum_groups; /* of each template */
} oc_proof;

/* A batch's copy in pinned memory. */
typedef struct {
    oc_proof due;
    uint32_t queued_templates; /* the engine's count, once this batch was queued */
    bool is_screened;          /* in 16 bits, so that its peaks are estimates */
    oc_gpu_batch batch, returned[1];
    union {
        oc_gpu_peak peaks[OC_GPU_PEAK_CAPACITY];
        /* What a confirmation sends, and what it gets back. */
        uint32_t wanted[OC_GPU_WANTED_CAPACITY];
        float powers[OC_GPU_WANTED_CAPACITY];
    };
} oc_mailbox;

/* The passes and the sums in one precision. */
typedef struct {
    oc_kernel_id first_kernel; /* 0 or OC_IN_16_BITS */
    oc_gpu_sizes sizes;
    oc_buffer series;
    uint32_t slot_count, table_count; /* the templates that can be under way, and be mapped */
} oc_gpu_passes;

/* A sum whose estimate in 16 bits is high enough that it could enter the toplist. */
typedef struct {
    uint32_t index, level, highest_bin;
    float estimate;
    oc_margin margin;
} oc_promising_estimate;

typedef struct {
    bool has_loaded_program;
    bool made_latest_batch; /* of those that were collected */
    float normalisation;    /* of the rounded series' powers; 0 if this series is not screened */
    oc_screen_pause pause;
    oc_promising_estimate *sums; /* of the batch that is being confirmed */
    uint32_t sum_count;
} oc_gpu_screen;

/* The FFT for lengths that the two-pass one does not take. Only any_length.c changes it. */
typedef struct {
    uint32_t planned_length; /* of the library's FFT, or 0 */
    uint64_t plan_bytes;
    bool plan_is_complex, lacks_library;
    oc_buffer padded, amplitudes; /* its input and output */
    uint32_t chirp_log;           /* of the FFTs that stand in for the library's */
    oc_buffer chirp_values, chirp_spare, chirp_filter;
} oc_any_length_fft;

/* For cleaning and whitening on the device. Only the files of preparation/ use it. */
typedef struct {
    bool has_loaded_program;
    bool is_checked, is_distrusted; /* by a comparison of its first series with the host's */
    uint32_t fft_length;            /* of the whitening that the buffers are for */
    oc_buffer padded_spectrum, spectrum;
    oc_buffer orders, results; /* from the host and for it */
    oc_gpu_pinned host_orders, host_results;
    oc_buffer zap_noise; /* of unit variance in the zapped bins, and else 0 */
    uint64_t zap_hash;
    bool has_whitened; /* the loaded series, which has this count of events */
    double event_count;
} oc_gpu_preparation;

typedef struct {
    oc_engine engine;
    oc_gpu_platform platform;
    oc_gpu *gpu;
    oc_gpu_kernel kernels[OC_KERNEL_COUNT];
    uint32_t kernel_threads[OC_KERNEL_COUNT];
    oc_refusal refusal; /* what met a limit of the device, until oc_gpu_fall_back() deals with it */
    oc_kernel_id refused_kernel;
    oc_engine_options options; /* its threads do any whitening that is left to the host */
    double stage_since_seconds;
    /* For each method: with the library's FFT, and with the two-pass one. */
    bool passed_self_test[OC_METHOD_COUNT][2];

    oc_gpu_pinned pinned;
    oc_mailbox *mailboxes; /* each has the event of its own number */
    uint32_t latest_stamp;
    oc_proof *latest_due;  /* of the batch that was written last */
    uint32_t ticket_count; /* that its chains take */
    uint32_t queued_count, collected_count;
    /* All that were sent to the device, confirmations too, and those that are known to be done. */
    uint32_t queued_templates, finished_templates;
    oc_batch held; /* submitted, and waiting for a mailbox; its count is 0 if there is none */
    bool is_self_test;
    bool is_checking;    /* then a batch takes the spare mailbox, as the others may be in use */
    float least_witness; /* of this workunit so far, or 0 */
    oc_gpu_screen screen;
    uint32_t chained_count; /* the templates since the load that took one launch for all stages */

    /* These are set when the engine is planned, and hold for every series of its sizes. */
    oc_gpu_sizes sizes;
    uint32_t slot_count, most_tables; /* a slot is for one template in single precision */
    bool has_all_slots;
    oc_any_length_fft any_length;
    oc_gpu_preparation preparation;

    /* What the stages of the search read and write; workspace.c gives them their sizes. */
    struct {
        oc_buffer sines, roots, coset_tables, row_twists; /* constant */
        oc_buffer series, rounded_series, records;        /* of one series */
        oc_buffer batch, peaks;                           /* of one batch */
        oc_buffer corrections, energies, slots, bytes;    /* of the templates under way */
    } buffers;
} oc_gpu_engine;

/* device.c: calls to the device. Copies wait until they are done, and fail if they were not. */
oc_status oc_gpu_resize(oc_gpu_engine *self, oc_buffer *buffer, size_t bytes);
void oc_gpu_release_all(oc_gpu_engine *self);
oc_status oc_gpu_finish(oc_gpu_engine *self);
oc_status oc_gpu_upload(oc_gpu_engine *self, oc_buffer *buffer, const void *data, size_t bytes);
oc_status oc_gpu_download(oc_gpu_engine *self, oc_buffer buffer, void *data, size_t bytes);
/* Only queues a download into pinned memory. Check it after the wait. */
oc_status oc_gpu_queue_download(oc_gpu_engine *self, oc_buffer buffer, void *data, size_t bytes);
oc_status oc_gpu_check_download(const void *data);
/* Downloading or checking a buffer fails while it starts with the mark, OC_UNWRITTEN_BITS. */
oc_status oc_gpu_mark_unwritten(oc_gpu_engine *self, oc_buffer buffer);
oc_status oc_gpu_check_written(oc_gpu_engine *self, oc_buffer buffer);
oc_status oc_gpu_lap(oc_gpu_engine *self, const char *stage);

static inline size_t oc_batch_bytes(uint32_t template_count) {
    return offsetof(oc_gpu_batch, templates) + template_count * sizeof(oc_gpu_template);
}

/* A chain spares the host launches. Those are few for a long FFT, where the chain's waits cost the
 * card a tenth of its time. */
static inline bool oc_can_chain(const oc_gpu_engine *self, oc_kernel_id first_kernel) {
    return self->kernels[first_kernel + OC_RUN_CHAIN] && self->sizes.is_two_pass &&
           self->sizes.fft_length <= 1 << 24 && !self->options.separates_launches;
}

/* Whether the search does chain, which also takes enough slots and no timing of the stages. */
static inline bool oc_chains(const oc_gpu_engine *self, oc_kernel_id first_kernel) {
    return oc_can_chain(self, first_kernel) && self->slot_count >= OC_LEAST_CHAIN_SLOTS &&
           !self->options.stage_times;
}

/* Whether the search may screen in 16 bits and pool its bytes. Where OpenCL runs on a CPU, their
 * kernels take a minute to compile, and converting halves costs more than it saves. */
static inline bool oc_takes_short_cuts(const oc_gpu_engine *self) {
    return self->sizes.is_two_pass && (self->gpu->device.is_gpu || self->options.emulates_gpu);
}

static inline uint32_t oc_groups_for(const oc_gpu_engine *self, uint32_t item_count) {
    return oc_divide_up(item_count, self->gpu->group_threads);
}

/* program.c: the kernels, and the device's limits on them. */
oc_status oc_gpu_load_kernels(oc_gpu_engine *self);
/* Whether the device has all that a screen in 16 bits needs. The first call loads that program. */
bool oc_gpu_has_screen_kernels(oc_gpu_engine *self);
/* The first call loads their program. */
oc_status oc_gpu_load_preparation_kernels(oc_gpu_engine *self);
oc_status oc_gpu_launch(oc_gpu_engine *self, oc_kernel_id id, uint32_t groups, uint32_t grid_y,
                        const oc_gpu_argument *arguments, unsigned count);
oc_status oc_gpu_fall_back(oc_engine *engine);

/* The further arguments are these, in the kernel's order. */
#define OC_VALUE(value) ((oc_gpu_argument){&(value), sizeof(value)})
#define OC_HANDLE(buffer) ((oc_gpu_argument){&(buffer).handle, sizeof(oc_gpu_buffer)})
#define OC_BUFFER(name) OC_HANDLE(self->buffers.name)
#define OC_LAUNCH(self, kernel, groups, grid_y, ...)                                               \
    oc_gpu_launch(self, kernel, groups, grid_y, (oc_gpu_argument[]){__VA_ARGS__},                  \
                  OC_COUNT_OF(((oc_gpu_argument[]){__VA_ARGS__})))
/* For a kernel that ends with oc_sign(). */
#define OC_SIGNED_LAUNCH(self, kernel, groups, grid_y, ...)                                        \
    ((self)->latest_due->signature_count += (grid_y),                                              \
     OC_LAUNCH(self, kernel, groups, grid_y, __VA_ARGS__))

/* proof.c: whether the device did all that it was asked to. */
/* Sends a new stamp, no peaks, and the mailbox's first `count` templates. */
oc_status oc_gpu_write_batch(oc_gpu_engine *self, oc_mailbox *mailbox, uint32_t count);
oc_status oc_gpu_check_proof(oc_gpu_engine *self, const oc_mailbox *mailbox, uint32_t count);
/* Waits for the spare mailbox's batch, reads its first `count` templates, and checks its proof. */
oc_status oc_gpu_finish_with_proof(oc_gpu_engine *self, uint32_t count);

/* workspace.c: sizes, tables and memory. */
oc_status oc_gpu_make_constants(oc_gpu_engine *self);
/* Also sets the sizes that follow from the shape. */
void oc_gpu_set_shape(oc_gpu_sizes *sizes, oc_two_pass_shape shape);
oc_gpu_sizes oc_gpu_sizes_for(const oc_gpu_engine *self, const oc_sizes *sizes);
oc_status oc_gpu_plan(oc_gpu_engine *self, const oc_sizes *sizes);
oc_status oc_gpu_clear_records(oc_gpu_engine *self);
/* Whitening on the device needs one slot, and the room of the others. */
oc_status oc_gpu_keep_one_slot(oc_gpu_engine *self);
oc_status oc_gpu_make_slots(oc_gpu_engine *self);
/* Gives the passes so many slots, and the rest of that buffer for their tables of chunks. */
void oc_gpu_divide_slots(const oc_gpu_engine *self, uint32_t slot_count, oc_gpu_passes *passes);
oc_gpu_passes oc_single_passes(const oc_gpu_engine *self);

/* any_length.c: from the `padded` buffer to a spectrum. A `length` of 0 drops the plan. */
oc_status oc_gpu_plan_any_length(oc_gpu_engine *self, uint32_t length);
/* Warns with the latest error message. It takes effect with the next plan. */
oc_status oc_gpu_do_without_library(oc_gpu_engine *self);
void oc_gpu_release_any_length(oc_gpu_engine *self);
oc_status oc_gpu_queue_any_length(oc_gpu_engine *self, oc_buffer spectrum);

/* series.c: from a task to the whitened series on the device. */
oc_status oc_gpu_load_series(oc_gpu_engine *self, const oc_task *task);
oc_status oc_gpu_prepare_on_host(oc_gpu_engine *self, const oc_task *task);

/* preparation/: the same for a task that is prepared on GPUs. It also clears the records. */
oc_status oc_gpu_prepare_series(oc_gpu_engine *self, const oc_task *task);
oc_status oc_gpu_lend_rest_spectrum(oc_engine *engine, oc_rest_spectrum *spectrum,
                                    double *event_count);
void oc_gpu_release_preparation(oc_gpu_engine *self);

/* stages.c: queues the kernels of each stage. */
oc_status oc_gpu_queue_templates(oc_gpu_engine *self, oc_mailbox *mailbox,
                                 const oc_template *templates, uint32_t count, float witness_floor);
oc_status oc_gpu_queue_orbits(oc_gpu_engine *self, const oc_gpu_passes *passes,
                              uint32_t first_template, uint32_t count);
oc_status oc_gpu_queue_spectra(oc_gpu_engine *self, const oc_gpu_passes *passes,
                               oc_launch_offsets offsets, uint32_t count,
                               oc_gpu_peak_search search);
/* Only the rows that the buffer of peaks lists, in single precision. */
oc_status oc_gpu_queue_wanted_rows(oc_gpu_engine *self, const oc_gpu_passes *passes,
                                   oc_launch_offsets offsets, uint32_t count);
oc_status oc_gpu_queue_peaks(oc_gpu_engine *self, const oc_gpu_passes *passes,
                             oc_launch_offsets offsets, uint32_t count, oc_gpu_peak_search search,
                             uint32_t group_count);
/* All stages, for at most `passes->table_count` templates of the batch that was written last. */
oc_status oc_gpu_queue_search(oc_gpu_engine *self, const oc_gpu_passes *passes,
                              uint32_t first_template, uint32_t count, oc_gpu_peak_search search);
/* The spectrum of the first `count` of `samples`, as they are, in bin order. It uses slot 0. */
oc_status oc_gpu_plain_transform(oc_gpu_engine *self, oc_buffer samples, uint32_t count,
                                 oc_buffer spectrum);

/* peak_search.c: one batch, from its templates to its peaks. */
uint32_t oc_gpu_usual_capacity(const oc_batch *batch);
oc_status oc_gpu_queue_batch(oc_gpu_engine *self, const oc_batch *batch, unsigned mailbox,
                             uint32_t capacity, bool in_16_bits);
/* Reads back the batch's first `count` templates and the first bytes of its peaks, and then records
 * the mailbox's event. */
oc_status oc_gpu_queue_results(oc_gpu_engine *self, unsigned mailbox, uint32_t count,
                               size_t peak_bytes);
/* Checks the cheap invariants of a batch's templates and peaks, which must have fitted. */
oc_status oc_gpu_check_batch(const oc_gpu_engine *self, const oc_batch *batch,
                             const oc_mailbox *mailbox);
oc_status oc_gpu_take_peaks(const oc_gpu_engine *self, const oc_batch *batch,
                            const oc_mailbox *mailbox, oc_toplist *toplist);
/* Searches a batch in single precision and waits for it, however many peaks it has. */
oc_status oc_gpu_run_in_parts(oc_gpu_engine *self, const oc_batch *whole, oc_toplist *toplist);
oc_status oc_gpu_complete_witnesses(oc_gpu_engine *self, const oc_batch *batch,
                                    oc_toplist *toplist);

/* An earlier batch's peak has another stamp, and so gets an index beyond this batch. */
static inline uint32_t oc_index_of_peak(const oc_mailbox *mailbox, oc_gpu_peak peak) {
    return (peak.index_and_level - mailbox->due.stamp) / 8;
}

static inline uint32_t oc_level_of_peak(oc_gpu_peak peak) {
    return peak.index_and_level % 8;
}

/* screen.c: when to screen in 16 bits, and which of its sums are promising. */
oc_status oc_gpu_load_screen(oc_gpu_engine *self);
/* `pool_log` is that of the peak search. */
oc_gpu_passes oc_screen_passes(const oc_gpu_engine *self, uint32_t pool_log);
bool oc_gpu_screens_next(oc_gpu_engine *self, const oc_batch *batch);
/* Queues the confirmation of a screened batch's promising sums, if it has any. If 16 bits could not
 * do the batch, it clears `*is_usable` instead. */
oc_status oc_gpu_review_screen(oc_gpu_engine *self, const oc_batch *batch,
                               const oc_mailbox *mailbox, const oc_toplist *toplist,
                               bool *is_usable);
/* Turns a wrong result of the latest check's screen into a fall back to single precision. */
oc_status oc_gpu_blame_screen(oc_gpu_engine *self, oc_status status);

/* confirmation.c: the promising sums in single precision. It uses the spare mailbox. */
typedef struct {
    uint32_t template_count, row_count;
} oc_confirmation_size;
/* The size stays zero if the sums are too many. */
oc_status oc_gpu_queue_confirmation(oc_gpu_engine *self, const oc_batch *batch,
                                    oc_confirmation_size *size);
oc_status oc_gpu_take_confirmed(oc_gpu_engine *self, const oc_batch *batch, oc_toplist *toplist);

/* batches.c and inspection.c: the back end's functions of these names. */
oc_status oc_gpu_submit(oc_engine *engine, const oc_batch *batch);
oc_status oc_gpu_collect(oc_engine *engine, const oc_batch *batch, oc_toplist *toplist);
oc_status oc_gpu_inspect(oc_engine *engine, const oc_template *motion, oc_inspection *inspection);
/* One template's powers as the screen estimates them, and their margin. */
oc_status oc_gpu_inspect_screen(oc_engine *engine, const oc_template *motion, float *estimates,
                                oc_margin *margin);
oc_status oc_gpu_check(oc_engine *engine, const oc_template *motion);

#endif
