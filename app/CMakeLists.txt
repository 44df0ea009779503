# What all programs share: options, signals, locks, exit codes, and the run of a job.
add_library(oc_app STATIC
  system/arguments.c system/output_lock.c system/program.c system/progress_bar.c
  job/job.c job/job_outputs.c job/job_run.c job/search_options.c)
target_link_libraries(oc_app PUBLIC oc_process)

add_executable(orbitcomb search/main.c search/devices.c search/forecast.c search/standalone.c
               search/start.c)
target_link_libraries(orbitcomb PRIVATE oc_boinc)

add_executable(orbitcomb-tool
  tool/main.c tool/bank.c tool/convert.c tool/export.c tool/info.c tool/merge.c
  tool/result_command.c tool/synth.c)
target_link_libraries(orbitcomb-tool PRIVATE oc_exports)
target_compile_definitions(orbitcomb-tool PRIVATE
  OC_WITH_REPORT=$<BOOL:${WITH_REPORT}> OC_WITH_SERVER=$<BOOL:${WITH_SERVER}>)
if(WITH_REPORT)
  target_sources(orbitcomb-tool PRIVATE tool/report.c)
  target_link_libraries(orbitcomb-tool PRIVATE oc_report)
endif()
if(WITH_SERVER)
  target_sources(orbitcomb-tool PRIVATE tool/database.c tool/filterbank_workunits.c tool/listing.c
                 tool/make_work.c tool/revalidate.c tool/server_lists.c tool/stored_rows.c)
  target_link_libraries(orbitcomb-tool PRIVATE oc_server oc_beam_app)
else()
  target_sources(orbitcomb-tool PRIVATE tool/stored_rows_absent.c)
endif()
if(WITH_SERVER AND WITH_REPORT)
  target_sources(orbitcomb-tool PRIVATE tool/progress.c)
endif()

if(WIN32)
  return()
endif()
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_executable(orbitcomb-bench
  bench/main.c bench/baseline.c bench/burn_in.c bench/measure.c bench/report.c bench/workload.c)
target_link_libraries(orbitcomb-bench PRIVATE oc_app PkgConfig::JANSSON)
target_compile_definitions(orbitcomb-bench PRIVATE OC_WITH_BEAM=$<PLATFORM_ID:Linux>)

# The search of a beam lists and makes folders, which the wrappers do only on Linux.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_library(oc_beam_app STATIC
    beam/command_line.c beam/progress.c beam/results.c beam/run.c beam/saved_trials.c
    beam/trial_files.c ../wrappers/os/posix/child.c ../wrappers/os/posix/folders.c)
  target_link_libraries(oc_beam_app PUBLIC oc_exports)
  target_compile_definitions(oc_beam_app PRIVATE OC_WITH_REPORT=$<BOOL:${WITH_REPORT}>)
  if(WITH_REPORT)
    target_link_libraries(oc_beam_app PUBLIC oc_report)
  endif()
  add_executable(orbitcomb-beam beam/main.c)
  target_link_libraries(orbitcomb-beam PRIVATE oc_beam_app)
  target_sources(orbitcomb-bench PRIVATE bench/beam.c bench/beam_file.c)
  target_link_libraries(orbitcomb-bench PRIVATE oc_beam_app)
endif()
