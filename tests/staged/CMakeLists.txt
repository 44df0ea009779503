add_test_file(test_track_sums.c)
add_test_file(test_branching.c)

# These use the harness of the command-line tests, and the campaigns' signals.
add_test_file(test_staged_search.py BACKENDS cpu ${gpus})
add_test_file(test_staged_runs.py)
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY
             ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/scripts)
