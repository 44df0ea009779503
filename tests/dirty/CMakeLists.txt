# These tests use the harness of the command-line tests, and the campaigns' faults.
foreach(name cleaning interference)
  add_test_file(test_${name}.py BACKENDS reference cpu ${gpus})
  foreach(backend reference cpu ${gpus})
    set_property(TEST ${name}.${backend} APPEND PROPERTY
                 ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/scripts)
  endforeach()
endforeach()
set_property(TEST cleaning.opencl interference.opencl APPEND PROPERTY LABELS slowest)
