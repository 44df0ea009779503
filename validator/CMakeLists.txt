add_library(oc_validator STATIC
  audit.c case.c check.c compare.c folding_check.c part_peaks.c precise_rows.c rank.c
  recomputation.c sample.c upload.c whole_list.c witness_check.c)
target_link_libraries(oc_validator PUBLIC oc_demod)

add_executable(orbitcomb-validator main.c)
target_link_libraries(orbitcomb-validator PRIVATE oc_validator oc_kernels)
