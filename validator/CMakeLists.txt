add_executable(orbitcomb-validator
  audit.c check.c compare.c main.c rank.c recomputation.c sample.c upload.c witness_check.c)
target_link_libraries(orbitcomb-validator PRIVATE oc_kernels)
