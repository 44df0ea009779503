add_executable(orbitcomb search/main.c search/devices.c search/forecast.c search/standalone.c)
target_link_libraries(orbitcomb PRIVATE oc_boinc)

add_executable(orbitcomb-tool
  tool/main.c tool/bank.c tool/convert.c tool/database.c tool/export.c tool/info.c tool/listing.c
  tool/make_work.c tool/merge.c tool/report.c tool/synth.c)
target_link_libraries(orbitcomb-tool PRIVATE oc_followup oc_server)

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_executable(orbitcomb-bench
  bench/main.c bench/baseline.c bench/burn_in.c bench/measure.c bench/report.c bench/workload.c)
target_link_libraries(orbitcomb-bench PRIVATE oc_kernels PkgConfig::JANSSON)
