# scripts/sanitize and scripts/fuzz use this.
set(ORBITCOMB_SANITIZE "" CACHE STRING "What follows -fsanitize=, such as address,undefined")
if(ORBITCOMB_SANITIZE)
  add_compile_options(-fsanitize=${ORBITCOMB_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ORBITCOMB_SANITIZE})
endif()
if(ORBITCOMB_SANITIZE MATCHES "address")
  add_compile_definitions(OC_ADDRESS_SANITIZER)
endif()
