/* A copy of the search's latest state, so that it can be saved while the search is in a batch. */
#ifndef OC_BOINC_KEEPER_H
#define OC_BOINC_KEEPER_H

#include "demod/outputs/checkpoint.h"
#include "wrappers/background.h"

typedef struct {
    oc_lock lock; /* for all the rest, and for the file */
    const char *path;
    oc_checkpoint_scope scope;
    uint32_t member;
    oc_search_state state;
    bool is_unsaved;
} oc_keeper;

/* Takes the lock itself. */
oc_status oc_keeper_update(oc_keeper *keeper, const oc_checkpoint_scope *scope, uint32_t member,
                           const oc_search_state *state, bool must_write);

/* Writes the state, if it is new. The caller holds the lock. */
oc_status oc_keeper_save(oc_keeper *keeper);

#endif
