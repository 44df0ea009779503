# Man pages come from the programs' own --help, so a cross build needs an emulator for them.
find_program(HELP2MAN help2man)
if(HELP2MAN AND (CMAKE_CROSSCOMPILING_EMULATOR OR NOT CMAKE_CROSSCOMPILING))
  set(man_folder ${PROJECT_BINARY_DIR}/man)
  install(DIRECTORY ${man_folder}/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
else()
  message(WARNING "Building without man pages, for lack of help2man or of an emulator")
endif()

# Further arguments are the command that runs the program.
function(add_man_pages name summary dependency)
  if(man_folder)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/make-man-pages)
    add_custom_command(OUTPUT ${man_folder}/${name}.1
      COMMAND ${script} ${man_folder} ${PROJECT_VERSION} ${summary} ${ARGN}
      DEPENDS ${script} ${dependency} VERBATIM)
    add_custom_target(${name}-man ALL DEPENDS ${man_folder}/${name}.1)
  endif()
endfunction()

function(install_program target summary)
  install(TARGETS ${target})
  add_man_pages(${target} ${summary} ${target}
                ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${target}>)
endfunction()

# The script stands under its installed name in the build's bin/ too.
function(install_script source name summary)
  set(copy ${PROJECT_BINARY_DIR}/bin/${name})
  configure_file(${source} ${copy} COPYONLY)
  install(PROGRAMS ${copy} TYPE BIN)
  add_man_pages(${name} ${summary} ${copy} ${copy})
endfunction()
