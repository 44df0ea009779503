/* A claim keeps other runs, on this host or another, from writing a file. It is a lock on
 * NAME.lock.tmp, so it ends with the process, however that ends. */
#ifndef OC_CLAIM_H
#define OC_CLAIM_H

#include "wrappers/files.h"

typedef struct {
    bool is_held;
    int descriptor;
    char lock_path[OC_DRAFT_PATH_BYTES];
} oc_claim;

/* Fails with OC_ERROR_FILE_KIND if another process has the claim. Removes what a killed holder has
 * left behind. A stream, or NULL, needs no claim. */
oc_status oc_claim_take(const char *path, oc_claim *claim);
void oc_claim_release(oc_claim *claim);

#endif
