#include "boinc/keeper.h"

oc_status oc_keeper_update(oc_keeper *keeper, const oc_checkpoint_scope *scope, uint32_t member,
                           const oc_search_state *state, bool must_write) {
    oc_lock_take(&keeper->lock);
    keeper->scope = *scope;
    keeper->member = member;
    keeper->state = *state;
    keeper->is_unsaved = true;
    const oc_status status = must_write ? oc_keeper_save(keeper) : OC_OK;
    oc_lock_release(&keeper->lock);
    return status;
}

oc_status oc_keeper_save(oc_keeper *keeper) {
    if (keeper->is_unsaved)
        OC_TRY(oc_checkpoint_write(keeper->path, &keeper->scope, keeper->member, &keeper->state));
    keeper->is_unsaved = false;
    return OC_OK;
}
