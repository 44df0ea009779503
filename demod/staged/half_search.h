/* Searches the halves round by round, and gives each round's survivors.
 *
 * A GPU can work ahead. While the caller follows one round's survivors, a thread fetches those of
 * the next round, and the device has the round after that in its queue. */
#ifndef OC_HALF_SEARCH_H
#define OC_HALF_SEARCH_H

#include "demod/search/backend.h"
#include "demod/staged/short_spectra.h"
#include "demod/staged/survivors.h"
#include "demod/templates/bank.h"
#include "wrappers/os/background.h"

/* The caller sets the members up to `spectra`, and the others to zero. */
typedef struct {
    const oc_staging *staging;
    oc_bank bank; /* the halves' bank, twice */
    oc_engine *engine;
    uint32_t round_length;
    const oc_short_spectra *spectra;

    const float *series;
    bool holds_half;  /* whether the engine is loaded with a half */
    uint32_t half;    /* which one that is */
    oc_toplist peaks; /* of the latest round that was fetched */

    /* A count of 0 means that there is no such round. */
    oc_batch next, queued;
    oc_survivors next_survivors;
    bool is_fetching;
    oc_thread thread;
    oc_status fetch_status;
    char fetch_message[1024];
} oc_half_search;

/* Forgets all that was loaded or searched ahead. The series is whitened and dimmed. */
void oc_restart_half_search(oc_half_search *search, const float *series);
void oc_close_half_search(oc_half_search *search);

/* The templates from `first_id` on, up to `end_id` or to the end of their half. */
oc_batch oc_round_between(const oc_half_search *search, uint32_t first_id, uint32_t end_id);

/* After a search ahead, `round` must be the one that was announced. Release the survivors in any
 * case. */
oc_status oc_search_round(oc_half_search *search, const oc_batch *round, oc_poller poller,
                          oc_survivors *survivors);

/* Announces that the caller will go on with whole rounds from `next_id` up to `end_id`. The caller
 * must leave the engine alone until it has called the next function. */
void oc_search_ahead(oc_half_search *search, uint32_t next_id, uint32_t end_id);

/* `status` is that of the caller's own work meanwhile. A failure of that work is returned in
 * preference to one of the search ahead. */
oc_status oc_wait_for_search_ahead(oc_half_search *search, oc_status status);

#endif
