# What a build for Windows with MinGW-w64 adds: see docs/reference/windows.md.
enable_language(RC)
add_compile_definitions(_WIN32_WINNT=0x0a00 $<$<COMPILE_LANGUAGE:C>:WIN32_LEAN_AND_MEAN>)
add_compile_options(
  $<$<COMPILE_LANGUAGE:C>:-include${PROJECT_SOURCE_DIR}/wrappers/os/windows/c_library.h>)

# Each program is one file that needs only the system's DLLs. The usual stack is as large as on
# Linux, and leaving out the time of linking makes a build repeatable.
set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
add_link_options(-static LINKER:--stack,8388608 LINKER:--no-insert-timestamp)
