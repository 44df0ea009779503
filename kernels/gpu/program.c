/* The kernels that a device runs, and the plainer ones that it gets if it refuses some. */
#include "kernels/device/preparation_layout.h"
#include "kernels/gpu/engine.h"
#include "wrappers/log.h"

static const struct {
    const char *name;
    uint32_t threads;   /* 0 for the device's own group size */
    bool is_in_16_bits; /* whether the program for 16 bits has it */
} kernel_list[OC_IN_16_BITS] = {
    [OC_TOTAL_SERIES] = {"oc_total_series"},
    [OC_FIND_LENGTHS] = {"oc_find_lengths"},
    [OC_MAP_CHUNKS] = {"oc_map_chunks"},
    [OC_MAP_FIXED_CHUNKS] = {"oc_map_fixed_chunks"},
    [OC_FIND_MEANS] = {"oc_find_means"},
    [OC_PAD_SAMPLES] = {"oc_pad_samples"},
    [OC_TAKE_POWERS] = {"oc_take_powers"},
    [OC_FIND_PEAKS] = {"oc_find_peaks", OC_SUM_THREADS, true},
    [OC_FIND_POOLED_PEAKS] = {"oc_find_pooled_peaks", OC_SUM_THREADS, true},
    [OC_GATHER_POWERS] = {"oc_gather_powers"},
    [OC_TOTAL_ENERGIES] = {"oc_total_energies"},
    [OC_HARTLEY] = {"oc_hartley"},
    [OC_CHIRP_START] = {"oc_chirp_start"},
    [OC_CHIRP_STEP] = {"oc_chirp_step"},
    [OC_CHIRP_FILTER] = {"oc_chirp_filter"},
    [OC_CHIRP_FINISH] = {"oc_chirp_finish"},
    [OC_LIST_SOURCES] = {"oc_list_sources"},
    [OC_LIST_POWERS] = {"oc_list_powers", 0, true},
    [OC_FLATTEN] = {"oc_flatten"},
    [OC_TRANSFORM_COLUMNS] = {"oc_transform_columns", OC_FFT_THREADS, true},
    [OC_TRANSFORM_ROWS] = {"oc_transform_rows", OC_FFT_THREADS, true},
    [OC_ORDER_BYTES] = {"oc_order_bytes", OC_FFT_THREADS, true},
    [OC_RUN_CHAIN] = {"oc_run_chain", OC_FFT_THREADS, true},
    [OC_ROUND_SERIES] = {"oc_round_series", 0, true},
    [OC_COPY_FLOATS] = {"oc_copy_floats", OC_PREPARATION_THREADS},
    [OC_GATHER_PROBES] = {"oc_gather_probes", OC_PREPARATION_THREADS},
    [OC_SUM_RUNS] = {"oc_sum_runs", OC_PREPARATION_THREADS},
    [OC_OUTLINE_BLOCKS] = {"oc_outline_blocks", OC_PREPARATION_THREADS},
    [OC_SUBTRACT_BASELINE] = {"oc_subtract_baseline", OC_PREPARATION_THREADS},
    [OC_TAKE_BINS] = {"oc_take_bins", OC_PREPARATION_THREADS},
    [OC_FIND_QUIET_BLOCKS] = {"oc_find_quiet_blocks", OC_PREPARATION_THREADS},
    [OC_MEASURE_KNOTS] = {"oc_measure_knots", OC_PREPARATION_THREADS},
    [OC_APPLY_GAINS] = {"oc_apply_gains", OC_PREPARATION_THREADS},
    [OC_FILL_ZAPPED_BINS] = {"oc_fill_zapped_bins", OC_PREPARATION_THREADS},
    [OC_MASK_AND_TOTAL] = {"oc_mask_and_total", OC_PREPARATION_THREADS},
};

static bool is_optional(oc_kernel_id id) {
    return id >= OC_FLATTEN && (id < OC_COPY_FLOATS || id >= OC_IN_16_BITS);
}

static oc_status note_refusal(oc_gpu_engine *self, oc_kernel_id id) {
    self->refusal = OC_KERNEL_REFUSED;
    self->refused_kernel = id;
    return OC_FAIL(
        OC_ERROR_DEVICE_LIMIT, "%s (driver %s) cannot run the kernel %s with %u threads: %s",
        self->gpu->device.name, self->gpu->device.driver, kernel_list[id % OC_IN_16_BITS].name,
        self->kernel_threads[id], oc_error_message());
}

/* With these for each thread, two or three groups of a chain share a compute unit's 65536. */
enum { SINGLE_REGISTERS = 128, HALF_REGISTERS = 72 };

static oc_status load_program(oc_gpu_engine *self, oc_gpu_code code, uint32_t most_registers) {
    code.most_registers = most_registers;
    return self->platform.api->load_program(self->gpu, code);
}

static bool find_kernel(oc_gpu_engine *self, oc_kernel_id id) {
    const oc_kernel_id listed = id % OC_IN_16_BITS;
    self->kernel_threads[id] =
        kernel_list[listed].threads ? kernel_list[listed].threads : self->gpu->group_threads;
    if (listed == OC_RUN_CHAIN)
        self->kernel_threads[id] = OC_CHAIN_THREADS(id >= OC_IN_16_BITS);
    self->kernels[id] = self->platform.api->find_kernel(self->gpu, kernel_list[listed].name,
                                                        self->kernel_threads[id]);
    return self->kernels[id] != NULL;
}

static oc_status find_kernels(oc_gpu_engine *self) {
    OC_TRY(load_program(self, self->platform.code, SINGLE_REGISTERS));
    for (oc_kernel_id id = 0; id < OC_ROUND_SERIES; id++)
        if (!find_kernel(self, id) && !is_optional(id))
            return note_refusal(self, id);
    return OC_OK;
}

static void find_screen_kernels(oc_gpu_engine *self) {
    self->screen.has_loaded_program = true;
    if (load_program(self, self->platform.code_16_bit, HALF_REGISTERS) != OC_OK) {
        oc_log(OC_LOG_WARNING, "%s; searching without the screen in 16 bits", oc_error_message());
        return;
    }
    for (oc_kernel_id id = 0; id < OC_IN_16_BITS; id++)
        if (kernel_list[id].is_in_16_bits)
            find_kernel(self, OC_IN_16_BITS + id);
}

bool oc_gpu_has_screen_kernels(oc_gpu_engine *self) {
    if (!self->screen.has_loaded_program)
        find_screen_kernels(self);
    for (oc_kernel_id id = 0; id < OC_IN_16_BITS; id++)
        if (kernel_list[id].is_in_16_bits && id != OC_RUN_CHAIN &&
            !self->kernels[OC_IN_16_BITS + id])
            return false;
    return true;
}

oc_status oc_gpu_load_preparation_kernels(oc_gpu_engine *self) {
    if (self->preparation.has_loaded_program)
        return OC_OK;
    OC_TRY(load_program(self, self->platform.preparation_code, 0));
    for (oc_kernel_id id = OC_COPY_FLOATS; id < OC_IN_16_BITS; id++)
        if (!find_kernel(self, id))
            return note_refusal(self, id);
    self->preparation.has_loaded_program = true;
    return OC_OK;
}

oc_status oc_gpu_load_later_programs(oc_engine *engine) {
    oc_gpu_engine *self = (oc_gpu_engine *)engine;
    if (self->gpu->device.is_gpu && !self->options.skips_16_bits)
        oc_gpu_has_screen_kernels(self);
    return oc_gpu_load_preparation_kernels(self);
}

/* Fails, and keeps the refusal's message, if the kernel can have no smaller groups. */
static oc_status halve_groups(oc_gpu_engine *self) {
    oc_gpu *gpu = self->gpu;
    self->refusal = OC_NOTHING_REFUSED;
    if (kernel_list[self->refused_kernel].threads || gpu->group_threads == gpu->least_group_threads)
        return OC_ERROR_DEVICE_LIMIT;
    gpu->group_threads /= 2;
    oc_log(OC_LOG_WARNING, "%s; using work-groups of %u", oc_error_message(), gpu->group_threads);
    return OC_OK;
}

oc_status oc_gpu_load_kernels(oc_gpu_engine *self) {
    for (;;) {
        const oc_status status = find_kernels(self);
        if (status != OC_ERROR_DEVICE_LIMIT)
            return status;
        OC_TRY(halve_groups(self));
    }
}

oc_status oc_gpu_launch(oc_gpu_engine *self, oc_kernel_id id, uint32_t groups, uint32_t grid_y,
                        const oc_gpu_argument *arguments, unsigned count) {
    const oc_gpu_grid grid = {groups, grid_y, self->kernel_threads[id]};
    const oc_status status =
        self->platform.api->launch(self->gpu, self->kernels[id], grid, arguments, count);
    return status == OC_ERROR_DEVICE_LIMIT ? note_refusal(self, id) : status;
}

oc_status oc_gpu_fall_back(oc_engine *engine) {
    oc_gpu_engine *self = (oc_gpu_engine *)engine;
    const oc_refusal refusal = self->refusal;
    if (refusal == OC_NOTHING_REFUSED)
        return OC_ERROR_DEVICE_LIMIT;
    self->refusal = OC_NOTHING_REFUSED;
    OC_TRY(oc_gpu_finish(self)); /* tells a limit from a reset */
    engine->is_planned = false;
    memset(self->passed_self_test, 0, sizeof self->passed_self_test);
    if (refusal == OC_LIBRARY_REFUSED)
        return oc_gpu_do_without_library(self);
    if (refusal == OC_CHAIN_STALLED) {
        oc_log(OC_LOG_WARNING, "%s; launching each stage by itself", oc_error_message());
        self->options.separates_launches = true;
        return OC_OK;
    }
    if (refusal == OC_SCREEN_WAS_WRONG) {
        oc_log(OC_LOG_WARNING, "%s; searching again in single precision", oc_error_message());
        self->options.skips_16_bits = true;
        return OC_OK;
    }
    if (is_optional(self->refused_kernel)) {
        oc_log(OC_LOG_WARNING, "%s; using a slower way", oc_error_message());
        self->kernels[self->refused_kernel] = NULL;
        return OC_OK;
    }
    OC_TRY(halve_groups(self));
    return oc_gpu_load_kernels(self);
}
