add_test(NAME host.CMake.ChoosesArchitectures
         COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/architectures.cmake")
set_tests_properties(host.CMake.ChoosesArchitectures PROPERTIES LABELS host)

foreach(part weft kokkos mpi)
  if(TARGET weft::${part})
    add_test(NAME host.Macros.StayOutOf.${part} COMMAND "${CMAKE_COMMAND}"
             "-DCOMPILER=${CMAKE_CXX_COMPILER}" -DHEADER=weft/${part}.hpp
             "-DFOLDERS=$<TARGET_PROPERTY:weft::${part},INTERFACE_INCLUDE_DIRECTORIES>"
             -P "${CMAKE_CURRENT_SOURCE_DIR}/macros.cmake")
    set_tests_properties(host.Macros.StayOutOf.${part} PROPERTIES LABELS host)
  endif()
endforeach()

# Configures a user's project with the options that follow, and expects weft to be refused.
function(weft_refusal_test name reason)
  add_test(NAME host.CMake.${name} COMMAND "${CMAKE_COMMAND}" --fresh -G "${CMAKE_GENERATOR}"
           -S "${CMAKE_CURRENT_SOURCE_DIR}/user" -B ${name} "-DPACKAGE=${PROJECT_BINARY_DIR}"
           "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" ${ARGN})
  set_tests_properties(host.CMake.${name} PROPERTIES LABELS host PASS_REGULAR_EXPRESSION "${reason}")
endfunction()

if(WEFT_INSTALL)
  weft_refusal_test(RefusesAnotherMinorVersion "were considered but not accepted" -DVERSION=0.0)
  if(WEFT_ENABLE_CUDA AND NOT BUILD_SHARED_LIBS)
    weft_refusal_test(RefusesAnOlderToolkit "links only with CUDA" -DTOOLKIT=12.3)
    weft_refusal_test(RefusesANewerMajorToolkit "links only with CUDA" -DTOOLKIT=99.0)
  endif()
endif()
