add_library(oc_server STATIC
  beam_signals.c database.c groups.c holds.c project.c record.c schema.c sql.c store.c
  totals.c hooks/hook.c hooks/validation.c
  work/lattice.c work/needs.c work/order.c work/pending_inputs.c work/plan.c work/sizing.c work/submit.c
  work/templates.c
  ../wrappers/os/posix/child.c ../wrappers/os/posix/folders.c)
target_link_libraries(oc_server PUBLIC oc_app PRIVATE SQLite::SQLite3)

# What the installer copies into a project has the same place in a build and in an installed tree.
set(server_files_folder lib/orbitcomb/server)
set(server_files ${PROJECT_BINARY_DIR}/${server_files_folder})

function(add_hook name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE oc_server)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${server_files})
  install(TARGETS ${name} DESTINATION ${server_files_folder})
endfunction()
add_hook(orbitcomb-init-hook hooks/init.c)
add_hook(orbitcomb-compare-hook hooks/compare.c)
add_hook(orbitcomb-assimilator hooks/assimilator.c)

foreach(name daemons.xml orbitcomb_in.pattern orbitcomb_out.pattern size_classes.xml tasks.xml)
  configure_file(data/${name} ${server_files}/${name} COPYONLY)
  install(FILES data/${name} DESTINATION ${server_files_folder})
endforeach()
configure_file(boinc_sql.py ${server_files}/orbitcomb-boinc-sql COPYONLY)
install(PROGRAMS ${server_files}/orbitcomb-boinc-sql DESTINATION ${server_files_folder})
install_script(install.py orbitcomb-server-install "install Orbitcomb into a BOINC project")
