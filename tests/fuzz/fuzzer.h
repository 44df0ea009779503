/* libFuzzer's entry points, for the target that ORBITCOMB_FUZZ names. */
#ifndef OC_FUZZ_FUZZER_H
#define OC_FUZZ_FUZZER_H

#include <stddef.h>
#include <stdint.h>

/* Moves to a temporary folder, so other paths must be absolute. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
