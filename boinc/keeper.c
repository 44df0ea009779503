#include "boinc/keeper.h"

static oc_status update(oc_keeper *keeper, const oc_checkpoint_scope *scope, uint32_t member,
                        const oc_search_state *state, bool must_write) {
    keeper->is_unsaved = false; /* a copy that fails must not be saved */
    OC_TRY(oc_search_state_copy(&keeper->state, state));
    keeper->scope = *scope;
    keeper->member = member;
    keeper->is_unsaved = true;
    return must_write ? oc_keeper_save(keeper) : OC_OK;
}

oc_status oc_keeper_update(oc_keeper *keeper, const oc_checkpoint_scope *scope, uint32_t member,
                           const oc_search_state *state, bool must_write) {
    oc_lock_take(&keeper->lock);
    const oc_status status = update(keeper, scope, member, state, must_write);
    oc_lock_release(&keeper->lock);
    return status;
}

oc_status oc_keeper_save(oc_keeper *keeper) {
    if (keeper->is_unsaved)
        OC_TRY(oc_checkpoint_write(keeper->path, &keeper->scope, keeper->member, &keeper->state));
    keeper->is_unsaved = false;
    return OC_OK;
}
