pkg_check_modules(XXHASH REQUIRED libxxhash)
# OpenCL and CUDA are loaded at run time, so only their headers are needed.
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
find_path(VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT REQUIRED)

# All that differs between the systems is in the posix/ and windows/ folders. os/posix/child.c and
# folders.c serve only the server's programs, and are built with them.
set(system_sources characters.c clock.c entropy.c files.c library.c memory.c reading.c writing.c)
if(WIN32)
  set(system windows)
  list(APPEND system_sources descriptors.c errors.c foreign_state.c processor.c sorting.c)
  # Coming before the compiler's own libraries, this one supplies sin(), exp() and the like.
  find_library(GLIBC_MATH_LIBRARY glibc_math REQUIRED)
  target_link_libraries(orbitcomb_static PUBLIC ${GLIBC_MATH_LIBRARY} bcrypt)
else()
  set(system posix)
  list(APPEND system_sources locale.c printed_names.c signal_handlers.c
                             $<IF:$<PLATFORM_ID:Darwin>,macos.c,linux.c>)
endif()
list(TRANSFORM system_sources PREPEND os/${system}/)
set(process_sources file_lock.c starvation.c startup.c terminal.c)
list(TRANSFORM process_sources PREPEND process/${system}/)

add_to_library(oc_wrappers
  hash.c log.c status.c utf8.c
  fft/blocked_fft.c fft/real_fft.c
  os/background.c os/binary_file.c os/date.c os/file_reading.c os/file_writing.c os/files.c
  os/library.c os/memory.c os/paths.c os/threads.c
  ${system_sources}
  gpu/failure.c gpu/kernel_cache.c gpu/opencl.c gpu/opencl_calls.c gpu/opencl_program.c
  gpu/vkfft_plan.c gpu/wait.c)
target_include_directories(oc_wrappers SYSTEM PRIVATE
  ${OPENCL_INCLUDE_DIR} ${VKFFT_INCLUDE_DIR} ${XXHASH_INCLUDE_DIRS})
# VkFFT only generates source text: optimising or sanitizing it would take long and gain nothing.
set_source_files_properties(gpu/vkfft_plan.c PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
if(APPLE)
  target_include_directories(oc_wrappers PRIVATE gpu/macos)
endif()

if(NVCC)
  target_sources(oc_wrappers PRIVATE gpu/cuda.c gpu/cufft_plan.c)
  target_include_directories(oc_wrappers SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
else()
  target_sources(oc_wrappers PRIVATE gpu/cuda_absent.c)
endif()

# These change the whole process, so they belong to the programs and not to the library.
if(ORBITCOMB_PROGRAMS)
  add_library(oc_process STATIC ${process_sources})
  target_link_libraries(oc_process PUBLIC orbitcomb_static)
  if(NOT WIN32)
    target_sources(oc_process PRIVATE os/posix/scratch.c)
  endif()
  # Only a build for BOINC needs this one.
  add_library(oc_task_process STATIC EXCLUDE_FROM_ALL process/${system}/process.c)
  target_link_libraries(oc_task_process PUBLIC orbitcomb_static)
endif()
if(ORBITCOMB_PROGRAMS AND WIN32)
  # A linker takes no resource out of a library, so each program compiles its own.
  target_sources(oc_process INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/process/windows/program.rc)
endif()
