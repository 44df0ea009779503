file(GLOB device_headers CONFIGURE_DEPENDS *.h)
list(FILTER device_headers EXCLUDE REGEX "(dedispersion|preparation)_layout")
set_property(GLOBAL PROPERTY device_sources ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu
  ${CMAKE_CURRENT_SOURCE_DIR}/kernels_16_bit.cu ${device_headers}
  ${PROJECT_SOURCE_DIR}/demod/harmonics.h ${PROJECT_SOURCE_DIR}/demod/resampling/float_map.h
  ${PROJECT_SOURCE_DIR}/demod/resampling/fixed_map.h)

# Makes NAME.c, which defines the oc_gpu_code NAME; `input` is an argument for embed.cmake.
function(embed_code name input)
  set(script ${PROJECT_SOURCE_DIR}/kernels/device/embed.cmake)
  get_property(sources GLOBAL PROPERTY device_sources)
  add_custom_command(OUTPUT ${name}.c
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DOUTPUT=${name}.c -DROOT=${PROJECT_SOURCE_DIR}
            -D${input} -P ${script}
    DEPENDS ${script} ${sources} ${ARGN} VERBATIM)
endfunction()

# Compiles the search's kernels, or those of SOURCE, with the further arguments as nvcc's flags, and
# embeds them as NAME.
function(embed_cuda_code name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SOURCE DEPENDS)
  if(NOT arg_SOURCE)
    set(arg_SOURCE kernels.cu)
  endif()
  if(NOT NVCC)
    embed_code(${name} BINARY=)
    return()
  endif()
  get_property(sources GLOBAL PROPERTY device_sources)
  add_custom_command(OUTPUT ${name}.fatbin
    COMMAND ${NVCC} -fatbin -I${PROJECT_SOURCE_DIR} -Wno-deprecated-gpu-targets
            -Xfatbin -compress-all "$<$<BOOL:${ORBITCOMB_WERROR}>:--Werror=all-warnings>"
            ${arg_UNPARSED_ARGUMENTS} ${PROJECT_SOURCE_DIR}/kernels/device/${arg_SOURCE} -o ${name}.fatbin
    DEPENDS ${sources} ${arg_DEPENDS} COMMAND_EXPAND_LISTS VERBATIM)
  embed_code(${name} BINARY=${name}.fatbin ${name}.fatbin)
endfunction()

# Machine code for the toolkit's oldest architecture and each later generation, which also serves
# that generation's minor versions; and PTX for the oldest, which any future card can compile.
set(ORBITCOMB_CUDA_ARCHITECTURES "" CACHE STRING "Oldest first, such as 86;90; empty for all")
set(architectures ${ORBITCOMB_CUDA_ARCHITECTURES})
if(NVCC AND NOT architectures)
  execute_process(COMMAND ${NVCC} --list-gpu-code OUTPUT_VARIABLE listed)
  string(REGEX MATCHALL "[0-9]+" architectures "${listed}")
  list(SORT architectures COMPARE NATURAL)
  list(POP_FRONT architectures oldest)
  list(FILTER architectures INCLUDE REGEX "0$")
  list(PREPEND architectures ${oldest})
endif()
if(NVCC)
  list(GET architectures 0 oldest)
  set(ptx_flag -gencode=arch=compute_${oldest},code=compute_${oldest})
  set_property(GLOBAL PROPERTY cuda_ptx_flag ${ptx_flag})
  list(TRANSFORM architectures REPLACE "(.+)" "-gencode=arch=compute_\\1,code=sm_\\1")
endif()

embed_cuda_code(oc_cuda_code ${architectures} ${ptx_flag})
embed_code(oc_opencl_code SOURCE=kernels/device/kernels.cu)
embed_cuda_code(oc_cuda_16_bit_code ${architectures} ${ptx_flag} SOURCE kernels_16_bit.cu)
embed_code(oc_opencl_16_bit_code SOURCE=kernels/device/kernels_16_bit.cu)
add_to_library(oc_device_code oc_cuda_code.c oc_opencl_code.c oc_cuda_16_bit_code.c oc_opencl_16_bit_code.c)

# The kernels that clean and whiten the trials of a beam are loaded only for those.
set(preparation preparation.cu preparation_layout.h)
embed_cuda_code(oc_cuda_preparation_code ${architectures} ${ptx_flag}
                SOURCE preparation.cu DEPENDS ${preparation})
embed_code(oc_opencl_preparation_code SOURCE=kernels/device/preparation.cu ${preparation})
add_to_library(oc_preparation_code oc_cuda_preparation_code.c oc_opencl_preparation_code.c)

# Dedispersion is a program of its own, which only the search of a beam loads.
set(dedispersion dedispersion.cu dedispersion_layout.h)
embed_cuda_code(oc_cuda_dedispersion_code ${architectures} ${ptx_flag}
                SOURCE dedispersion.cu DEPENDS ${dedispersion})
embed_code(oc_opencl_dedispersion_code SOURCE=kernels/device/dedispersion.cu ${dedispersion})
add_to_library(oc_dedispersion_code oc_cuda_dedispersion_code.c oc_opencl_dedispersion_code.c)

# So is the screen of a search in stages.
set(child_screen child_screen.cu ${PROJECT_SOURCE_DIR}/demod/staged/screen_layout.h)
embed_cuda_code(oc_cuda_child_screen_code ${architectures} ${ptx_flag}
                SOURCE child_screen.cu DEPENDS ${child_screen})
embed_code(oc_opencl_child_screen_code SOURCE=kernels/device/child_screen.cu ${child_screen})
add_to_library(oc_child_screen_code oc_cuda_child_screen_code.c oc_opencl_child_screen_code.c)
