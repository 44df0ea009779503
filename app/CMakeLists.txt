add_executable(orbitcomb search/main.c search/devices.c search/standalone.c)
target_link_libraries(orbitcomb PRIVATE oc_kernels)

add_executable(orbitcomb-tool tool/main.c tool/info.c tool/synth.c)
target_link_libraries(orbitcomb-tool PRIVATE oc_demod)
