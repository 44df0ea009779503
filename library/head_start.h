/* The host's share of loading a series, done ahead so that it overlaps the start of a GPU. */
#ifndef OC_HEAD_START_H
#define OC_HEAD_START_H

#include "kernels/checks/self_test.h"
#include "library/search_plan.h"

struct oc_head_start {
    bool is_done;
    float *read, *prepared; /* either may be NULL */
    oc_series_record record;
    oc_test_workunit test_workunit;
};

/* After a failure the load simply does it all again. */
void oc_make_head_start(const oc_search_plan *plan, uint32_t member, oc_head_start *ahead);
void oc_head_start_free(oc_head_start *ahead);

/* Uses up the series' head start. */
oc_status oc_load_from_head_start(const oc_planned_series *series, oc_task task, oc_engine *engine,
                                  oc_series_record *record);

#endif
