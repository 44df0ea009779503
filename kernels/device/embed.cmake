# Writes OUTPUT, a C file that defines the oc_gpu_code NAME. It holds the bytes of BINARY, or else
# the text of SOURCE with the project's headers (under ROOT) in place of their #include lines.

function(inline_includes path result)
  file(READ ${ROOT}/${path} text)
  string(REGEX MATCHALL "#include \"[^\"]+\"" includes "${text}")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "#include \"(.+)\"" "\\1" header "${include}")
    set(content "")
    if(NOT header MATCHES "prelude_cuda|portable")
      inline_includes(${header} content)
    endif()
    string(REPLACE "${include}" "${content}" text "${text}")
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

set(hex "")
if(SOURCE)
  inline_includes(${SOURCE} text)
  string(HEX "${text}" hex)
elseif(BINARY)
  file(READ ${BINARY} hex HEX)
endif()
string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
file(WRITE ${OUTPUT} "#include \"kernels/gpu/gpu.h\"
static _Alignas(16) const unsigned char bytes[] = {\n${bytes}0};
const oc_gpu_code ${NAME} = {bytes, sizeof bytes - 1};
")
