# These tests use the harness of the command-line tests.
foreach(name export_files other_programs report)
  register_test(followup_${name} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_property(TEST followup_${name} APPEND PROPERTY
               ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
endforeach()
