# Launchers in emulated/, through which the tests run a cross build's programs.
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
function(add_launcher program)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/emulated/${program}
    CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:${program}>' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

add_launcher(orbitcomb)
if(TARGET orbitcomb-beam)
  add_launcher(orbitcomb-beam)
endif()
add_launcher(orbitcomb-tool)
add_launcher(orbitcomb-validator)
