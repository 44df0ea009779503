# A toolchain file for 64-bit Windows, with Debian's MinGW-w64. scripts/cross-windows puts the
# libraries into `root` in the build folder; -DWINDOWS_ROOT names another place.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(triplet x86_64-w64-mingw32)
set(CMAKE_C_COMPILER ${triplet}-gcc-posix)
set(CMAKE_CXX_COMPILER ${triplet}-g++-posix)
set(CMAKE_RC_COMPILER ${triplet}-windres)

# Windows aligns the stack to 16 bytes, and GCC spills wider vectors there with moves that need 32
# or 64 (its bug 54412). The assembler turns those moves into ones that take any address.
add_compile_options($<$<COMPILE_LANGUAGE:C>:-Wa,-muse-unaligned-vector-move>)

set(WINDOWS_ROOT ${CMAKE_BINARY_DIR}/root CACHE PATH "Where the libraries for Windows are installed")
set(BOINC_ROOT "" CACHE PATH "Where a build of BOINC's API for MinGW-w64 is installed")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES WINDOWS_ROOT)
list(APPEND CMAKE_FIND_ROOT_PATH ${WINDOWS_ROOT} /usr/${triplet} ${BOINC_ROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} ${WINDOWS_ROOT}/lib/pkgconfig)

# Every library is linked into the program, so none travels with an app version.
set(APP_LIBRARIES "")

# Wine keeps its files in the build folder, and reads names as UTF-8. With those two DLLs turned off,
# it does not offer to download .NET and a browser. It prints only its errors about memory and
# loading, which say why a program did not start.
set(CMAKE_CROSSCOMPILING_EMULATOR env WINEPREFIX=${CMAKE_BINARY_DIR}/wine
    WINEDEBUG=-all,err+virtual,err+module LC_ALL=C.UTF-8
    WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe= /usr/lib/wine/wine64)
