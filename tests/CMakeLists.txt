# A test's name is PROGRAM or PROGRAM.BACKEND. Labels: `gpu` runs on CUDA or on the best OpenCL
# device, `shared` needs the folder that ORBITCOMB_SHARED names (../shared by default).
find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(oc_test_support STATIC
  support/check.c support/conformance.c support/indices.c support/jobs.c support/literal_map.c
  support/orbits.c support/scratch.c support/tasks.c support/tested.c)
target_link_libraries(oc_test_support PUBLIC oc_kernels PkgConfig::CMOCKA)

function(register_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # The tests share one cache of compiled kernels, and leave the user's alone.
  set(cache ${CMAKE_CURRENT_BINARY_DIR}/cache)
  set(environment ORBITCOMB_BIN=${PROJECT_BINARY_DIR}/bin XDG_CACHE_HOME=${cache}
                  POCL_CACHE_DIR=${cache}/pocl PYTHONDONTWRITEBYTECODE=1)
  set_tests_properties(${name} PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT "${environment}")
  if(name MATCHES "\\.(cuda|opencl)$")
    set_property(TEST ${name} APPEND PROPERTY LABELS gpu)
  endif()
  if(name MATCHES "^(production_bank|stock_cases)")
    set_property(TEST ${name} APPEND PROPERTY LABELS shared)
  endif()
endfunction()

# Registers a C or Python file, once for each of BACKENDS if there are any.
function(add_test_file file)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "BACKENDS;SOURCES")
  cmake_path(GET file STEM program)
  string(REGEX REPLACE "^test_" "" name ${program})
  if(file MATCHES "\\.py$")
    set(command ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  else()
    add_executable(${program} ${file} ${arg_SOURCES})
    target_link_libraries(${program} PRIVATE oc_test_support)
    set(command $<TARGET_FILE:${program}>)
  endif()
  if(NOT arg_BACKENDS)
    register_test(${name} ${command})
  endif()
  foreach(backend IN LISTS arg_BACKENDS)
    register_test(${name}.${backend} ${command} ${backend})
  endforeach()
endfunction()

set(gpus cuda opencl)
set(cpus "")
foreach(instruction_set baseline avx2 avx512 neon)
  if(TARGET oc_simd_${instruction_set})
    list(APPEND cpus cpu-${instruction_set})
  endif()
endforeach()

foreach(name checkpoint opencl_errors orbit_map reference running_median screen significance sizes
             toplist)
  add_test_file(unit/test_${name}.c)
endforeach()
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize") # whose allocators end the program themselves
  add_test_file(unit/test_real_fft.c)
endif()
find_package(GSL REQUIRED)
target_link_libraries(test_reference PRIVATE GSL::gsl)
target_include_directories(test_opencl_errors SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})

add_test_file(unit/test_bank_design.c)
add_test_file(cli/test_banks.py)
add_test_file(backend/test_conformance.c BACKENDS ${cpus} ${gpus})
add_test_file(backend/test_indices.c BACKENDS reference ${cpus} ${gpus})
add_test_file(backend/test_production_bank.c BACKENDS cpu ${gpus})
add_test_file(backend/test_search.c BACKENDS reference ${cpus} ${gpus})

get_property(ptx_flag GLOBAL PROPERTY cuda_ptx_flag)
embed_cuda_code(oc_contracted_cuda_code ${ptx_flag}
                -include ${CMAKE_CURRENT_SOURCE_DIR}/gpu/contracted.h)
add_test_file(gpu/test_contraction.c SOURCES oc_contracted_cuda_code.c BACKENDS ${gpus})
add_test_file(gpu/test_faults.c SOURCES gpu/faulty_gpu.c BACKENDS ${gpus})
add_test_file(gpu/test_opencl_driver.c)
target_include_directories(test_opencl_driver SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
if(NVCC)
  add_test_file(gpu/test_cuda_driver.c)
  target_include_directories(test_cuda_driver SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
endif()

set(oclgrind ${CMAKE_CURRENT_SOURCE_DIR}/gpu/under_oclgrind $<TARGET_FILE:test_conformance>)
register_test(oclgrind_two_pass ${oclgrind} small_two_pass)
register_test(oclgrind_library ${oclgrind} small_library)
register_test(oclgrind_least_device ${oclgrind} small_library 64 20480)

foreach(name bad_input checkpoints formats terminal tool)
  add_test_file(cli/test_${name}.py)
endforeach()
foreach(name convert series table_formats)
  add_test_file(cli/test_${name}.py)
endforeach()
add_test_file(unit/test_stored_inputs.c)
foreach(name handover stock_cases testdata)
  add_test_file(cli/test_${name}.py BACKENDS reference cpu ${gpus})
endforeach()
add_test_file(cli/test_diagnostics.py BACKENDS cpu ${gpus})
add_test_file(cli/test_kernel_cache.py BACKENDS opencl)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/boinc/CMakeLists.txt)
  add_subdirectory(boinc)
endif()
add_subdirectory(packages)
add_subdirectory(validator)
