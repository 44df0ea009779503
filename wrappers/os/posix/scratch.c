#include "wrappers/os/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *scratch_root(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : P_tmpdir;
}

static oc_status failure(void) {
    return OC_FAIL(OC_ERROR_IO, "%s: cannot make a scratch file there: %s", scratch_root(),
                   strerror(errno));
}

oc_status oc_make_scratch_file(const char *suffix, oc_path *path) {
    *path = oc_path_of("%s/orbitcomb-XXXXXX%s", scratch_root(), suffix);
    const int descriptor = mkstemps(path->text, (int)strlen(suffix));
    if (descriptor < 0)
        return failure();
    close(descriptor);
    return OC_OK;
}

oc_status oc_make_scratch_folder(oc_path *path) {
    *path = oc_path_of("%s/orbitcomb-XXXXXX", scratch_root());
    if (mkdtemp(path->text))
        return OC_OK;
    *path->text = 0;
    return failure();
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void oc_remove_scratch_folder(const char *path) {
    enum { MOST_DESCRIPTORS = 8 };
    nftw(path, remove_entry, MOST_DESCRIPTORS, FTW_DEPTH | FTW_PHYS);
}
