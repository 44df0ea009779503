/* What differs between the exhaustive search of a planned series and its search in stages. */
#ifndef OC_PLANNED_ENGINE_H
#define OC_PLANNED_ENGINE_H

#include "demod/candidates/template_peaks.h"
#include "demod/search/search.h"
#include "demod/staged/child_screen.h"
#include "demod/trials/trials.h"
#include "library/search_plan.h"

/* Start with zeros. */
typedef struct {
    oc_engine *driven; /* by the template loop: the device's own engine, or else `staged` */
    oc_engine *staged;
    oc_child_screen *screen;
} oc_planned_engine;

/* Close it in any case, which leaves `engine` open. */
oc_status oc_open_planned_engine(const oc_search_plan *plan, uint32_t member, oc_engine *engine,
                                 oc_planned_engine *planned);
void oc_close_planned_engine(oc_planned_engine *planned);

/* The peaks from which the rows follow, once the loop has finished and the series is loaded. The
 * device's engine then holds the whole series. Release the items with free(), in any case. */
oc_status oc_list_planned_peaks(const oc_planned_engine *planned, const oc_planned_series *series,
                                const oc_search *loop, oc_template_peaks *peaks);

/* `searched` is the series' bank, or a part of it. Afterwards the cache has the trials. */
oc_status oc_count_planned_trials(const oc_planned_series *series, const oc_bank *searched,
                                  oc_trials_cache *cache);

#endif
