/* Stands in for libFuzzer in any build: gives the target each file named. */
#include "tests/fuzz/fuzzer.h"
#include "wrappers/binary_file.h"
#include "wrappers/log.h"
#include "wrappers/memory.h"

#include <stdio.h>
#include <stdlib.h>

static oc_status replay(const oc_binary_file *file) {
    uint8_t *data;
    OC_NEW(data, file->size);
    const oc_status status = oc_binary_file_read(file, 0, data, file->size);
    if (status == OC_OK)
        LLVMFuzzerTestOneInput(data, file->size);
    free(data);
    return status;
}

int main(int argc, char **argv) {
    LLVMFuzzerInitialize(&argc, &argv);
    for (int place = 1; place < argc; place++) {
        fprintf(stderr, "Running %s\n", argv[place]);
        oc_binary_file file;
        if (oc_binary_file_open(argv[place], &file) != OC_OK || replay(&file) != OC_OK)
            return oc_log_exit(OC_ERROR_IO);
        oc_binary_file_close(&file);
    }
    return 0;
}
