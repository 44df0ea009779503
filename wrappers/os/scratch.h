/* Files and folders in TMPDIR, which the caller removes. They are not built for Windows. */
#ifndef OC_SCRATCH_H
#define OC_SCRATCH_H

#include "wrappers/os/paths.h"
#include "wrappers/status.h"

/* Makes an empty file whose name ends in `suffix`. */
oc_status oc_make_scratch_file(const char *suffix, oc_path *path);

oc_status oc_make_scratch_folder(oc_path *path);
/* Removes all that it holds too, without following links. */
void oc_remove_scratch_folder(const char *path);

#endif
