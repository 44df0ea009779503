/* The seam between the search loop and the code that computes. Templates and thresholds go in, and
 * peaks come out, so a back end is free to fuse its stages. */
#ifndef OC_BACKEND_H
#define OC_BACKEND_H

#include "demod/search/pace.h"
#include "demod/search/task.h"
#include "demod/search/toplist.h"
#include "demod/templates/template.h"
#include "wrappers/device.h"

enum { OC_MAX_STAGES = 8, OC_MAX_BATCHES_IN_FLIGHT = 3 };

/* A template's largest 16-harmonic sum, at the lowest such bin; zeros if it has none above 0. */
typedef struct {
    float sum;
    uint32_t bin;
} oc_witness;

typedef struct {
    const oc_template *templates; /* `count` of them, valid until the batch is collected */
    uint32_t first_template_id, count;
    oc_thresholds thresholds;
    oc_witness *witnesses; /* NULL, or room for `count` */
    /* All such batches since the load go into one toplist, so the engine may leave out a peak that
     * another of them clearly beats at its bin. */
    bool is_cumulative;
    uint32_t later_count; /* the templates that are known to follow, which may repay some set-up */
    bool has_peaks_everywhere; /* the thresholds are low, so a screen in 16 bits cannot pay */
} oc_batch;

/* One template's intermediate values, for tests and self-tests. An array may be NULL. */
typedef struct {
    float *series;     /* N values: the series as loaded, up to a constant */
    uint32_t *sources; /* N values, of which `length` are set */
    float *powers;     /* set from `band.first_bin` up to `band.harmonic_end` */
    uint32_t length;
} oc_inspection;

typedef struct {
    const char *names[OC_MAX_STAGES];
    double seconds[OC_MAX_STAGES];
} oc_stage_times;

typedef struct {
    uint32_t device;             /* its index in the back end's list */
    uint32_t thread_count;       /* at least 1 */
    const char *instruction_set; /* for `cpu`; NULL takes the best */
    bool skips_16_bits;          /* every template is computed in single precision */
    bool separates_launches; /* a GPU gets one launch for each stage, even if it can chain them */
    bool emulates_gpu; /* for tests: OpenCL on a CPU runs all that a GPU would, however slowly */
    oc_stage_times *stage_times; /* if set, one thread runs the stages in turn and times them */
    struct oc_gpu *beside; /* NULL, or that device opened already, whose buffers are to be read */
} oc_engine_options;

typedef struct oc_backend oc_backend;
typedef struct oc_rest_spectrum oc_rest_spectrum;

/* An open back end. Each back end extends it, as the first member of its own state. */
typedef struct {
    const oc_backend *backend;
    oc_device device;
    bool is_planned;
    oc_sizes sizes; /* that it is planned for */
                    /* How to feed it; set by `plan` or `load`. */
    uint32_t batch_unit, max_batch, batches_in_flight;
    uint32_t most_first_batch; /* the templates that it may be given before its pace is known */
    double batch_seconds;
    /* A back end with `submit` measures this itself, and the search does so for the others. */
    oc_pace pace;
    uint64_t device_memory_bytes;
    /* The templates since the load that were searched in 16 bits, and those of them that had sums
     * to confirm in single precision. */
    uint32_t screened_count, confirmed_count;
    uint32_t device_cleaned_count, device_whitened_count; /* of all series that were loaded */
} oc_engine;

struct oc_backend {
    const char *name;
    /* With no device, fails and says why. */
    oc_status (*list_devices)(oc_device_list *list);
    /* Sets `*engine` early: close it even after a failure, unless it is NULL. */
    oc_status (*open)(const oc_engine_options *options, oc_engine **engine);
    /* Makes the FFT's tables and all else that depends on the task's sizes alone. The task's band
     * is not empty. */
    oc_status (*plan)(oc_engine *engine, const oc_task *task);
    /* Takes a whitened copy of a series of the planned sizes, and drops any batch in flight. */
    oc_status (*load)(oc_engine *engine, const oc_task *task);
    /* Starts a batch. NULL where `collect` does all the work. */
    oc_status (*submit)(oc_engine *engine, const oc_batch *batch);
    /* Finishes the oldest batch and adds its peaks above the thresholds to `toplist`. */
    oc_status (*collect)(oc_engine *engine, const oc_batch *batch, oc_toplist *toplist);
    /* `check` compares one template with the CPU, and leaves any batch in flight; it is NULL for
     * the CPU itself. `inspect` needs an idle engine. */
    oc_status (*check)(oc_engine *engine, const oc_template *motion);
    oc_status (*inspect)(oc_engine *engine, const oc_template *motion, oc_inspection *inspection);
    void (*close)(oc_engine *engine);
    /* After OC_ERROR_DEVICE_LIMIT, chooses a plainer way or fails again. The series must then be
     * loaded anew. It is NULL for the reference. */
    oc_status (*fall_back)(oc_engine *engine);
    /* Lends the loaded series' spectrum at rest until the next call, and counts its events. An idle
     * GPU can do so if it has whitened the series itself. Otherwise this is NULL, or does nothing.
     */
    oc_status (*lend_rest_spectrum)(oc_engine *engine, oc_rest_spectrum *spectrum,
                                    double *event_count);
};

/* Loads a series. The engine is planned first, unless the last series had the same sizes. If the
 * device meets a limit, it falls back and tries again. */
oc_status oc_engine_load(oc_engine *engine, const oc_task *task);

/* Submits a batch and waits for it. */
oc_status oc_engine_run(oc_engine *engine, const oc_batch *batch, oc_toplist *toplist);
void oc_engine_close(oc_engine *engine);

/* Keeps the larger sum, or of equal sums the lower bin. */
void oc_witness_offer(oc_witness *witness, float sum, uint32_t bin);

/* Charges the time since `*since_seconds` to a stage and restarts the clock. With no `times`, does
 * nothing. A NULL `name` only restarts the clock. */
void oc_stage_lap(oc_stage_times *times, const char *name, double *since_seconds);

#endif
