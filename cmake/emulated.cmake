# Launchers in emulated/, through which the tests run a cross build's programs.
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
foreach(program orbitcomb orbitcomb-validator)
  file(GENERATE OUTPUT emulated/${program}
    CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:${program}>' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endforeach()
