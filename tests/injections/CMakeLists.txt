# This test uses the harness of the command-line tests.
register_test(injection_campaign ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/test_campaign.py)
set_property(TEST injection_campaign APPEND PROPERTY
             ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/scripts)
