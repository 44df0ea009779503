"""Compiles a CUDA file to machine code with the NVRTC that pip has installed. No GPU is needed.

Usage: compile_with_nvrtc.py FILE ARCHITECTURE, from the project's root.
"""

import ctypes
import sys
import sysconfig
from pathlib import Path


def load_nvrtc() -> ctypes.CDLL:
    folder = Path(sysconfig.get_path("purelib")) / "nvidia/cuda_nvrtc/lib"
    # NVRTC opens its built-ins by name, which works once they are loaded.
    ctypes.CDLL(str(next(folder.glob("libnvrtc-builtins.so.*"))))
    return ctypes.CDLL(str(next(folder.glob("libnvrtc.so.*"))))


def output_of(nvrtc: ctypes.CDLL, program: ctypes.c_void_p, kind: str) -> bytes:
    size = ctypes.c_size_t()
    getattr(nvrtc, f"nvrtcGet{kind}Size")(program, ctypes.byref(size))
    output = ctypes.create_string_buffer(size.value)
    getattr(nvrtc, f"nvrtcGet{kind}")(program, output)
    return output.raw


def main(path: Path, architecture: str) -> None:
    nvrtc, program = load_nvrtc(), ctypes.c_void_p()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), path.read_bytes(), bytes(path), 0, None, None)
    options = [f"--gpu-architecture={architecture}".encode(), b"-I" + bytes(Path.cwd())]
    option_array = (ctypes.c_char_p * len(options))(*options)
    if nvrtc.nvrtcCompileProgram(program, len(options), option_array) != 0:
        log = output_of(nvrtc, program, "ProgramLog").rstrip(b"\0").decode()
        sys.exit(f"{log}\nerror: {path} does not compile for {architecture}")
    machine_code = output_of(nvrtc, program, "CUBIN")
    if not machine_code:
        sys.exit(f"error: {path} gave no machine code for {architecture}")
    print(f"{path} compiles to {len(machine_code)} bytes for {architecture}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
