/* A search in stages, as an engine that the ordinary template loop can drive.
 *
 * Its templates are the halves' bank, once for each half. It has another engine search a batch of
 * them, and follows the survivors itself. Those that stay significant over the whole series are the
 * *finalists*, and go into the loop's toplist with their sums over the whole series. So that
 * toplist is again the whole state of the search, and the ordinary checkpoint holds it. */
#ifndef OC_STAGED_ENGINE_H
#define OC_STAGED_ENGINE_H

#include "demod/candidates/template_peaks.h"
#include "demod/search/backend.h"
#include "demod/staged/child_screen.h"
#include "demod/staged/survivors.h"
#include "demod/templates/bank.h"

typedef struct {
    const oc_staging *staging;
    oc_bank bank; /* the halves' bank, twice */
    oc_engine *engine;
    const oc_track_kernels *kernels;
    oc_child_screen *screen; /* NULL if the CPU does all of the follow-up */
    uint32_t thread_count;
} oc_staged_parts;

/* Close it with oc_engine_close() in any case, which leaves the parts as they are. The loop must
 * not be given a batch size, since the batches decide which peaks compete. */
oc_status oc_open_staged_engine(oc_staged_parts parts, oc_engine **staged);

/* For an audit, the two steps of a round by themselves. The templates are all of one half, and
 * `*peaks` are those that the survivors were chosen from, until the next round. Release the
 * survivors in any case. Following sets their first sums, and `finalists` may be NULL. */
oc_status oc_find_survivors(oc_engine *staged, uint32_t first_id, uint32_t count,
                            oc_survivors *survivors, const oc_toplist **peaks);
oc_status oc_follow_survivors(oc_engine *staged, const oc_survivors *survivors,
                              oc_toplist *finalists);

/* Searches the whole series with the finalists' templates. The staged engine must hold the series,
 * and afterwards the other engine does. The templates are numbered from `first_id`, and there
 * are at most `most_templates`, so that the peaks of a part can keep within its own numbers.
 * Release the peaks' items with free(), in any case. */
oc_status oc_confirm_finalists(oc_engine *staged, const oc_toplist *finalists, uint32_t first_id,
                               uint32_t most_templates, oc_template_peaks *peaks);

#endif
