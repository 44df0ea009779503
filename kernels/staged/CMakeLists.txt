add_to_library(oc_staged_kernels gpu_child_screen.c track_kernels.c)

# Compiles the follow-up's loops for one instruction set; further arguments are compiler flags.
function(add_track_kernels name)
  add_to_library(oc_track_${name} track_sums.c)
  target_compile_definitions(oc_track_${name} PRIVATE
    OC_TRACK_KERNELS=oc_track_kernels_${name} OC_TRACK_KERNELS_NAME="${name}")
  target_compile_options(oc_track_${name} PRIVATE ${ARGN})
endfunction()

add_track_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_track_kernels(avx2 -mavx2 -mtune=haswell)
endif()
