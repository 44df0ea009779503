add_test_file(test_peak_powers.c)
add_test_file(test_real_filterbanks.c)
set_property(TEST real_filterbanks APPEND PROPERTY LABELS shared)

# These use the harness of the command-line tests, and the campaigns' filterbanks.
add_test_file(test_beam_search.py BACKENDS reference cpu ${gpus})
foreach(name beam_files beam_runs)
  add_test_file(test_${name}.py)
endforeach()
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY
             ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/scripts)
set_property(TEST beam_search.opencl APPEND PROPERTY LABELS slow)
