"""Compiles the OpenCL kernels for AMD's cards with clang, and judges what each kernel needs.

Usage: compile_for_amd.py WRITE_OPENCL_SOURCE TARGET...

The first argument is the program built from tests/gpu/write_opencl_source.c, which gives the source
and the options that a card's driver would get. A target is a name such as gfx1030.
"""

import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CLANG = ["clang-15", "-x", "cl", "-target", "amdgcn-amd-amdhsa"]
GROUP_THREADS = 256
# Drivers offer one of these amounts of local memory. The kernels must fit in the first either way.
LOCAL_BYTES = (32768, 65536)
# The source leaves these out for a device that it finds too small.
PASSES = {"oc_transform_columns", "oc_transform_rows", "oc_order_bytes"}
OPTIONAL_KERNELS = {32: PASSES | {"oc_flatten"}, 16: PASSES}  # by each program's bits

# This kernel has both of the faults that are looked for, and shows that they are noticed.
WASTEFUL_SOURCE = """
__kernel void wasteful(__global int *values) {
    __local int shared[8193];
    int own[1024];
    for (int k = 0; k < 1024; k++)
        own[k] = values[k];
    shared[values[0]] = own[values[1]];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[0] = shared[values[2]];
}
"""


@dataclass(frozen=True)
class Kernel:
    name: str
    scratch_bytes: int  # of each thread: its spilled registers, and arrays that are not in any
    local_bytes: int
    register_count: int

    def faults(self) -> list[str]:
        found = []
        if self.scratch_bytes > 0:
            found.append(
                f"{self.name} spills {self.scratch_bytes} bytes a thread to scratch memory"
            )
        if self.local_bytes > LOCAL_BYTES[0]:
            found.append(f"{self.name} needs {self.local_bytes} bytes of local memory")
        return found


def output_of(*command: object, source: str = "") -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, input=source, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"error: this failed: {' '.join(words)}")
    return done.stdout


def gather_device_libraries(folder: Path, targets: list[str]) -> None:
    """Links to AMD's built-in functions from the folder, and adds what newer targets lack."""
    installed = next(Path("/usr/lib").glob("*/amdgcn/bitcode"), None)
    if installed is None:
        sys.exit("error: Debian's package rocm-device-libs is not installed")
    for library in installed.iterdir():
        (folder / library.name).symlink_to(library)
    for target in targets:
        # A target's own library holds only its version: 11000 for gfx1100, and 9010 for gfx90a.
        digits = target.removeprefix("gfx")
        library = folder / f"oclc_isa_version_{digits}.bc"
        if not library.exists():
            version = 1000 * int(digits[:-2]) + 100 * int(digits[-2]) + int(digits[-1], 16)
            source = f"const __constant int __oclc_ISA_version = {version};"
            output_of(*CLANG, "-nogpulib", "-emit-llvm", "-c", "-", "-o", library, source=source)


def kernels_in(assembly: str) -> list[Kernel]:
    kernels = []
    for name, block in re.findall(r"\.amdhsa_kernel (\w+)(.*?)\.end_amdhsa_kernel", assembly, re.S):
        needs = {key: int(value) for key, value in re.findall(r"\.amdhsa_(\w+) (\d+)", block)}
        scratch_bytes = needs["private_segment_fixed_size"]
        local_bytes = needs["group_segment_fixed_size"]
        kernels.append(Kernel(name, scratch_bytes, local_bytes, needs["next_free_vgpr"]))
    return kernels


def check_target(writer: Path, folder: Path, target: str, bits: int) -> list[str]:
    """Prints what the kernels need at most, and returns their faults."""
    clang = [*CLANG, f"-mcpu={target}", f"--rocm-device-lib-path={folder}", "-O3", "-o", "-"]
    (wasteful,) = kernels_in(output_of(*clang, "-S", "-", source=WASTEFUL_SOURCE))
    faults = [] if len(wasteful.faults()) == 2 else ["a wasteful kernel passes the check"]

    # Compiling is slow, so it is done once for all options that lead to the same text.
    path = folder / f"{target}-{bits}.cl"
    options_by_text = {}
    for local_bytes in LOCAL_BYTES:
        options = output_of(writer, bits, GROUP_THREADS, local_bytes, path).split()
        options_by_text[output_of(*clang, *options, "-E", path)] = options
    for options in options_by_text.values():
        kernels = kernels_in(output_of(*clang, *options, "-S", path))
        missing = OPTIONAL_KERNELS[bits] - {kernel.name for kernel in kernels}
        faults += [f"{name} is left out" for name in sorted(missing)]
        faults += [fault for kernel in kernels for fault in kernel.faults()]
        print(
            f"{target}, {bits} bits: {len(kernels)} kernels, with at most"
            f" {max(kernel.register_count for kernel in kernels)} registers,"
            f" {max(kernel.local_bytes for kernel in kernels)} bytes of local memory and"
            f" {max(kernel.scratch_bytes for kernel in kernels)} of scratch memory"
        )
    return [f"error: for {target} in {bits} bits, {fault}" for fault in faults]


def main(writer: Path, targets: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        folder = Path(name)
        gather_device_libraries(folder, targets)
        cases = [(target, bits) for target in targets for bits in OPTIONAL_KERNELS]
        results = pool.map(lambda case: check_target(writer, folder, *case), cases)
        faults = [fault for result in results for fault in result]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
