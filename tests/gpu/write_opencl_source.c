/* Gives a script what the host would give the OpenCL compiler of a card that is not NVIDIA's. It
 * writes the source of the program for 32 or 16 bits to a file, and prints the compiler's options.
 */
#include "kernels/gpu/gpu.h"
#include "wrappers/gpu/opencl_program.h"
#include "wrappers/os/files.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 5) {
        fprintf(stderr, "Usage: %s 32|16 GROUP_THREADS LOCAL_BYTES FILE\n", argv[0]);
        return EXIT_FAILURE;
    }
    const oc_gpu_code code =
        strtoul(argv[1], NULL, 10) == 16 ? oc_opencl_16_bit_code : oc_opencl_code;
    if (oc_replace_file(argv[4], code.data, code.size) != OC_OK) {
        fprintf(stderr, "%s\n", oc_error_message());
        return EXIT_FAILURE;
    }
    const oc_opencl_options options =
        oc_opencl_options_for((uint32_t)strtoul(argv[2], NULL, 10), strtoull(argv[3], NULL, 10), 0);
    puts(options.text);
    return EXIT_SUCCESS;
}
