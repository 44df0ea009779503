# This one links the shared library alone, as a user's program does.
add_executable(test_library test_library.c)
target_link_libraries(test_library PRIVATE orbitcomb_shared PkgConfig::CMOCKA Threads::Threads m)
foreach(backend cpu ${gpus})
  register_test(library.${backend} $<TARGET_FILE:test_library> ${backend})
endforeach()
set_property(TEST library.opencl APPEND PROPERTY LABELS slow)
