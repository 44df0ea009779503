cmake_minimum_required(VERSION 3.22)
project(Orbitcomb VERSION 0.1.0 LANGUAGES C)

option(ORBITCOMB_WERROR "Treat compiler warnings as errors" OFF)
option(ORBITCOMB_CUDA "Build the CUDA back end if the toolkit is found" ON)
option(ORBITCOMB_BOINC "Build for the BOINC client too if its headers are found" ON)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_DOCDIR share/doc/orbitcomb)
include(GNUInstallDirs)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE=> OC_VERSION="${PROJECT_VERSION}")
# A fused multiply-add in the orbit map changes the candidates, so contraction is off except in the
# FFT's files. The two math flags change no value; they let loops with comparisons vectorise.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wvla
                    -Wno-missing-field-initializers
                    $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>
                    $<$<BOOL:${ORBITCOMB_WERROR}>:-Werror>)
include(cmake/sanitizers.cmake)

if(ORBITCOMB_CUDA)
  find_program(CUDA_NVCC nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
  cmake_path(GET CUDA_NVCC PARENT_PATH nvcc_folder)
  find_path(CUDA_INCLUDE_DIR cufft.h HINTS ${nvcc_folder}/../include PATHS /usr/local/cuda/include)
endif()
if(ORBITCOMB_CUDA AND CUDA_NVCC AND CUDA_INCLUDE_DIR)
  set(NVCC ${CUDA_NVCC})
  message(STATUS "Building the CUDA back end with ${NVCC}")
else()
  message(STATUS "Building without the CUDA back end")
endif()

if(ORBITCOMB_BOINC)
  find_path(BOINC_INCLUDE_DIR boinc_api.h PATH_SUFFIXES boinc)
endif()
# A cross build that names no C++ compiler would get the host's.
if(ORBITCOMB_BOINC AND BOINC_INCLUDE_DIR AND (CMAKE_CXX_COMPILER OR NOT CMAKE_CROSSCOMPILING))
  set(WITH_BOINC ON)
  enable_language(CXX)
  # The one C++ file uses nothing from the C++ library, so the programs still link as C.
  set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")
  set(CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES "")
  set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)
  message(STATUS "Building for BOINC with the headers in ${BOINC_INCLUDE_DIR}")
else()
  message(STATUS "Building without BOINC")
endif()

include(cmake/man_pages.cmake)

# Each layer may use only those before it.
add_subdirectory(wrappers)
add_subdirectory(demod)
add_subdirectory(kernels)
add_subdirectory(boinc)
add_subdirectory(followup)
add_subdirectory(server)
add_subdirectory(app)
add_subdirectory(validator)

include(cmake/install.cmake)
if(WITH_BOINC)
  include(cmake/app_files.cmake)
endif()
include(cmake/packages.cmake)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  include(cmake/emulated.cmake)
endif()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
