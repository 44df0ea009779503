/* A request made ready for one or more series: the method, and each series' settings, sizes,
 * zapped bands and bank, which are those that it would get alone. Making a plan checks every input,
 * so a bad one fails before any work. */
#ifndef OC_SEARCH_PLAN_H
#define OC_SEARCH_PLAN_H

#include "demod/search/series_record.h"
#include "demod/staged/staging.h"
#include "formats/series/series_file.h"
#include "library/bank_maker.h"
#include "library/request.h"
#include "wrappers/os/paths.h"

typedef struct oc_head_start oc_head_start;

typedef struct {
    const char *name;     /* its file, or a word for messages */
    const float *samples; /* NULL if they have to be read from `file` */
    oc_series_file *file;
    bool is_prepared_on_gpus; /* see oc_task for these two */
    oc_device_samples on_device;
    bool is_put_down;           /* its file is open only while it is read */
    oc_observation observation; /* without its samples */
    oc_settings settings;       /* the plan's, adapted to this series */
    oc_sizes sizes;
    oc_zaplist zaplist;       /* the plan's, fitted to this series; empty if it is not whitened */
    const char *zaplist_path; /* NULL unless its bands come from a file */
    oc_bank_request binaries; /* complete, if the bank was made for this series */
    oc_bank bank;             /* for a search in stages, that of the halves, once for each */
    bool is_staged;
    oc_staging staging;
    bool owns_bank;            /* otherwise it shares an earlier member's */
    uint64_t search_hash;      /* as if the whole bank were searched */
    oc_head_start *head_start; /* or NULL */
} oc_planned_series;

/* The length of the series, less any padding at its end. */
static inline double oc_unpadded_s(const oc_planned_series *series) {
    return series->observation.unpadded_count * series->sizes.sample_us * 1e-6;
}

typedef struct {
    oc_request request;
    /* The false-alarm probability and the method hold for all, but not the method's revision. Take
     * that and the rest from a member. */
    oc_settings settings;
    oc_zaplist zaplist;
    oc_planned_series *members;
    uint32_t member_count;
} oc_search_plan;

/* The samples are checked but not kept, since a bundle may not fit in memory. The files stay open
 * instead, and only a pipe's bytes are kept. Close the plan in any case. */
oc_status oc_plan_for_files(const oc_request *request, oc_text_list paths, oc_poller poller,
                            oc_search_plan *plan);

/* The same for a series that outlives the plan. The bank comes from `maker` if it has to be made.
 */
oc_status oc_plan_for_series(const oc_request *request, const char *name,
                             const oc_observation *series, oc_bank_maker *maker,
                             oc_search_plan *plan);

void oc_search_plan_close(oc_search_plan *plan);

/* The Options line of a member's result. */
oc_options_line oc_planned_options(const oc_search_plan *plan, uint32_t member);

/* A member as a task, without its samples. The rest stays the plan's. */
oc_task oc_planned_task(const oc_search_plan *plan, uint32_t member);

/* Reads a member's samples from its file. Release them with oc_free_pages(), in any case. */
oc_status oc_read_planned_samples(const oc_search_plan *plan, uint32_t member, float **samples);

/* Loads a member into the engine, unless no frequency of it is searched. The record is filled in
 * too, unless it is NULL. */
oc_status oc_load_planned_series(const oc_search_plan *plan, uint32_t member, oc_poller poller,
                                 oc_engine *engine, oc_series_record *record);

/* The request's own bands or those of its file, if it has any. Free the list in any case. */
oc_status oc_open_zaplist(const oc_request *request, oc_zaplist *zaplist);

#endif
