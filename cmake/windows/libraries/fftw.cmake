# FFTW in single precision. Nearly all of it is "codelets", which are transforms of one small size
# each, and the planner uses whichever it is given. Orbitcomb only transforms forwards, so it gets
# the families of codelets that Debian's FFTW was seen to choose for its real data.
set(fftw ${SOURCES}/fftw3)
set(generated ${PROJECT_BINARY_DIR}/fftw)

file(WRITE ${generated}/config.h "#define PACKAGE \"fftw\"\n#define VERSION \"3\"
#define FFTW_CC \"gcc\"\n#define SIZEOF_VOID_P 8\n#define SIZEOF_UNSIGNED_INT 4\n")
foreach(name FFTW_SINGLE HAVE_SSE2 HAVE_AVX WITH_OUR_MALLOC WITH_SLOW_TIMER HAVE_ABORT HAVE_ISNAN
             HAVE_STDINT_H HAVE_UINTPTR_T HAVE_STRING_H HAVE_LONG_DOUBLE HAVE_ALLOCA
             FFTW_ENABLE_ALLOCA HAVE_TIME_H)
  file(APPEND ${generated}/config.h "#define ${name} 1\n")
endforeach()

file(GLOB planner ${fftw}/kernel/*.c ${fftw}/dft/*.c ${fftw}/dft/scalar/*.c ${fftw}/rdft/*.c
                  ${fftw}/rdft/scalar/*.c ${fftw}/reodft/*.c ${fftw}/simd-support/*.c)
set(interface apiplan configure execute execute-dft-r2c map-r2r-kind mapflags mktensor-rowmajor
              plan-dft-r2c-1d plan-dft-r2c plan-many-dft plan-many-dft-r2c rdft2-pad the-planner)
list(TRANSFORM interface REPLACE ".+" "${fftw}/api/\\0.c")
add_library(fftw3f STATIC ${planner} ${interface})
target_include_directories(fftw3f PRIVATE ${generated} ${fftw})
target_precompile_headers(fftw3f PRIVATE ${fftw}/kernel/ifftw.h)
# The planner and the loops around the codelets gain nothing from more.
target_compile_options(fftw3f PRIVATE -O1)

# Compiles the codelets in `folder` whose families are the further arguments, and writes the `table`
# through which the planner finds them. `vectors` is sse2, avx, or empty.
function(add_codelets table vectors folder)
  set(suffix "")
  set(sources "")
  if(vectors)
    set(suffix _${vectors})
    set(sources ${fftw}/${folder}/genus.c)
  endif()
  set(declarations "")
  set(entries "")
  foreach(family IN LISTS ARGN)
    file(GLOB files ${fftw}/${folder}/${family}_*.c)
    list(APPEND sources ${files})
    foreach(file IN LISTS files)
      cmake_path(GET file STEM codelet)
      string(APPEND declarations "void fftwf_codelet_${codelet}${suffix}(planner *);\n")
      string(APPEND entries "SOLVTAB(fftwf_codelet_${codelet}${suffix}),\n")
    endforeach()
  endforeach()
  set(name ${table}${suffix})
  file(WRITE ${generated}/${name}.c "#include \"kernel/ifftw.h\"\n${declarations}
const solvtab fftwf_solvtab_${name} = {${entries}SOLVTAB_END};\n")
  add_library(${name} OBJECT ${sources} ${generated}/${name}.c)
  target_include_directories(${name} PRIVATE ${generated} ${fftw})
  # These are the flags that FFTW's own build gives to codelets.
  target_compile_options(${name} PRIVATE -O1 -fno-schedule-insns -fstrict-aliasing)
  if(vectors)
    target_compile_options(${name} PRIVATE -m${vectors})
    target_precompile_headers(${name} PRIVATE <immintrin.h>)
  endif()
  target_sources(fftw3f PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

add_codelets(dft_standard "" dft/scalar/codelets n1 t1)
add_codelets(dft sse2 dft/simd/sse2 n1fv t1fuv)
add_codelets(dft avx dft/simd/avx n1fv n2fv t1fv t1fuv t3fv q1fv)
add_codelets(rdft_r2cf "" rdft/scalar/r2cf r2cf r2cfII hf hf2)
add_codelets(rdft sse2 rdft/simd/sse2 hc2cfdftv)
add_codelets(rdft avx rdft/simd/avx hc2cfdftv)
add_codelets(rdft_r2cb "" rdft/scalar/r2cb)
add_codelets(rdft_r2r "" rdft/scalar/r2r)

install(TARGETS fftw3f)
install(FILES ${fftw}/api/fftw3.h TYPE INCLUDE)
