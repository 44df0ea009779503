set(here ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR})
register_test(faults_kills ${here}/kill_campaign.py --backend cpu --backend reference --kills 16
              --samples 16384 --templates 60)
if(ORBITCOMB_SANITIZE) # whose run-time library must be the first to be loaded
  register_test(faults_injected sh -c "echo 'skipped: this build has sanitizers' && exit 77")
  return()
endif()
add_library(failing_calls MODULE failing_calls.c)
target_compile_options(failing_calls PRIVATE -U_FORTIFY_SOURCE)
target_link_libraries(failing_calls PRIVATE ${CMAKE_DL_LIBS})
register_test(faults_sweep ${here}/sweep.py --per-place 1 --once
              --only "search brp4|search precise|check|audit$|convert")
register_test(faults_protection ${here}/test_protection.py)
register_test(faults_mounts ${here}/test_mounts.py)
foreach(backend cpu cuda opencl)
  register_test(faults_locale.${backend} ${here}/test_locale.py ${backend})
  set_property(TEST faults_locale.${backend} APPEND PROPERTY
               ENVIRONMENT ORBITCOMB_WITH_BOINC=${WITH_BOINC})
endforeach()

set_tests_properties(faults_sweep faults_locale.opencl PROPERTIES COST 50) # long, so start early
set_property(TEST faults_locale.opencl APPEND PROPERTY LABELS slowest)
