add_executable(orbitcomb-validator
  audit.c case.c check.c compare.c main.c part_peaks.c precise_rows.c rank.c recomputation.c
  sample.c upload.c whole_list.c witness_check.c)
target_link_libraries(orbitcomb-validator PRIVATE oc_kernels)
