# A toolchain file for 64-bit ARM Linux, with Debian's cross compilers. scripts/cross-arm64 unpacks
# the libraries' packages into `root` in the build folder; -DARM64_ROOT names another place.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(triplet aarch64-linux-gnu)
set(CMAKE_C_COMPILER ${triplet}-gcc)
set(CMAKE_CXX_COMPILER ${triplet}-g++)

set(ARM64_ROOT ${CMAKE_BINARY_DIR}/root CACHE PATH "Where the arm64 packages are unpacked")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ARM64_ROOT)
set(CMAKE_FIND_ROOT_PATH ${ARM64_ROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${ARM64_ROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${ARM64_ROOT}/usr/lib/${triplet}/pkgconfig)

set(library_path ${ARM64_ROOT}/usr/lib/${triplet}:${ARM64_ROOT}/lib/${triplet})
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${library_path})
# The programs must not name this computer's folders.
set(CMAKE_SKIP_RPATH ON)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/${triplet} -E LD_LIBRARY_PATH=${library_path})
