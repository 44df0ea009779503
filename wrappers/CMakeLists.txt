find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3f)
pkg_check_modules(XXHASH REQUIRED libxxhash)
# OpenCL and CUDA are loaded at run time, so only their headers are needed.
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
find_path(VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT REQUIRED)

add_library(oc_wrappers STATIC
  arguments.c background.c binary_file.c claim.c clock.c csv.c entropy.c file_reading.c
  file_writing.c files.c hash.c library.c log.c memory.c paths.c process.c processor.c real_fft.c
  starvation.c status.c terminal.c threads.c
  gpu/failure.c gpu/kernel_cache.c gpu/opencl.c gpu/opencl_calls.c gpu/opencl_program.c
  gpu/vkfft_plan.c gpu/wait.c)
target_include_directories(oc_wrappers SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR} ${VKFFT_INCLUDE_DIR})
target_link_libraries(oc_wrappers
  PUBLIC m PRIVATE PkgConfig::FFTW Threads::Threads ZLIB::ZLIB ${CMAKE_DL_LIBS})
# VkFFT only generates source text: optimising or sanitizing it would take long and gain nothing.
set_source_files_properties(gpu/vkfft_plan.c PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")

if(NVCC)
  target_sources(oc_wrappers PRIVATE gpu/cuda.c gpu/cufft_plan.c)
  target_include_directories(oc_wrappers SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
else()
  target_sources(oc_wrappers PRIVATE gpu/cuda_absent.c)
endif()

# Apart, so that only orbitcomb-tool links the plotting library.
pkg_check_modules(GIZA REQUIRED IMPORTED_TARGET giza)
add_library(oc_plot STATIC plot.c)
target_link_libraries(oc_plot PUBLIC oc_wrappers PkgConfig::GIZA)

# For the server's programs only: what volunteers download must not need SQLite.
find_package(SQLite3 REQUIRED)
add_library(oc_server_wrappers STATIC child.c folders.c sql.c)
target_link_libraries(oc_server_wrappers PUBLIC oc_wrappers PRIVATE SQLite::SQLite3)
