add_subdirectory(device)
add_subdirectory(staged)

add_to_library(oc_kernels
  backends.c checks/comparison.c checks/self_test.c two_pass/two_pass.c
  reference/reference.c
  cpu/cpu.c cpu/dispatch.c cpu/int16_margin.c cpu/int16_screen.c cpu/int16_series.c cpu/peaks.c
  cpu/plan.c cpu/runs.c cpu/second_pass.c cpu/spectrum.c
  gpu/any_length.c gpu/batches.c gpu/confirmation.c gpu/device.c gpu/gpu.c gpu/inspection.c
  gpu/peak_search.c gpu/program.c gpu/proof.c gpu/screen.c gpu/series.c gpu/stages.c gpu/workspace.c
  gpu/preparation/cleaning.c gpu/preparation/preparation.c gpu/preparation/room.c
  gpu/preparation/whitening.c)

# Compiles the FFT's passes for one instruction set and number type; further arguments are compiler flags.
function(add_passes name number)
  add_to_library(oc_simd_${name} cpu/simd/columns.c cpu/simd/passes.c cpu/simd/rows.c)
  target_compile_definitions(oc_simd_${name} PRIVATE OC_SIMD=${name}
    OC_SIMD_HEADER="kernels/cpu/simd/isa_${name}.h" OC_NUMBER_HEADER="kernels/cpu/simd/number_${number}.h")
  target_compile_options(oc_simd_${name} PRIVATE ${ARGN})
endfunction()

# Compiles all the vector kernels for one instruction set, which may have passes in 16 bits too.
function(add_instruction_set name has_int16)
  add_passes(${name} float ${ARGN})
  target_sources(oc_simd_${name} PRIVATE cpu/simd/bytes.c cpu/simd/find_runs.c cpu/simd/screen.c cpu/simd/table.c)
  if(has_int16)
    add_passes(${name}_int16 int16 ${ARGN})
    target_sources(oc_simd_${name}_int16 PRIVATE cpu/simd/interpolation.c)
    target_compile_definitions(oc_simd_${name} PRIVATE OC_INT16_SIMD=${name}_int16)
  endif()
endfunction()
set_source_files_properties(cpu/simd/columns.c cpu/simd/rows.c
  PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

add_instruction_set(baseline NO)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_instruction_set(avx2 YES -mavx2 -mfma -mtune=haswell)
  add_instruction_set(avx512 YES -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma
                      -mtune=skylake-avx512 -mprefer-vector-width=512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_instruction_set(neon YES)
endif()
