#include "wrappers/library.h"

#include <dlfcn.h>
#include <string.h>

oc_status oc_load_library(const char *file_name, const oc_symbol *symbols, size_t count) {
    void *library = dlopen(file_name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return OC_FAIL(OC_ERROR_NO_DEVICE, "%s", dlerror());
    for (size_t place = 0; place < count; place++) {
        void *address = dlsym(library, symbols[place].name);
        if (!address)
            return OC_FAIL(OC_ERROR_NO_DEVICE, "%s is too old: it lacks %s", file_name,
                           symbols[place].name);
        memcpy(symbols[place].pointer, &address, sizeof address);
    }
    return OC_OK;
}
