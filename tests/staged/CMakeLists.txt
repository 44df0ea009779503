add_test_file(test_track_sums.c)
add_test_file(test_branching.c)
add_test_file(test_half_search.c SOURCES ../gpu/faulty_gpu.c BACKENDS ${gpus})

# These use the harness of the command-line tests, and the campaigns' signals.
add_test_file(test_staged_search.py BACKENDS cpu ${gpus})
add_test_file(test_staged_audit.py BACKENDS cpu ${gpus})
add_test_file(test_staged_runs.py)
set(folders tests/cli tests/validator scripts)
list(TRANSFORM folders PREPEND ${PROJECT_SOURCE_DIR}/)
list(JOIN folders : python_path)
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY
             ENVIRONMENT PYTHONPATH=${python_path})
set_property(TEST staged_search.opencl APPEND PROPERTY LABELS slow)
