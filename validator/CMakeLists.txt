add_library(oc_validator STATIC
  audit.c audit_context.c check.c compare.c identity.c part_peaks.c rank.c recomputation.c
  row_rules.c sample.c sifted_rows.c sifting_check.c staged_audit.c staged_rows.c upload.c
  whole_list.c witness_check.c)
target_link_libraries(oc_validator PUBLIC oc_app)

add_executable(orbitcomb-validator main.c)
target_link_libraries(orbitcomb-validator PRIVATE oc_validator)
