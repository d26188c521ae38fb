# Helpers for the project's own targets. Nothing here reaches a user's targets.

function(weft_own_target target)
  set(warnings -Wall -Wextra -Wshadow)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:${warnings};-Wpedantic>"
    "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2008;-Wall;-Wextra>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
  if(WEFT_WARNINGS_AS_ERRORS)
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ON)
  endif()
  if(WEFT_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers}>")
    target_link_options(${target} PUBLIC ${sanitizers})
  endif()
endfunction()

# Adds the files to `target` as one translation unit, the generated file `name`, whose extension
# picks the compiler. They then share their headers and their templates' instances, which is most of
# what a file costs to compile. .ci/units checks that their local names stay apart.
function(weft_unit target name)
  set(text "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    string(APPEND text "#include \"${source}\"\n")
  endforeach()
  set(unit "${CMAKE_CURRENT_BINARY_DIR}/units/${target}/${name}")
  file(CONFIGURE OUTPUT "${unit}" CONTENT "${text}" @ONLY)
  target_sources(${target} PRIVATE "${unit}")
  # One file's local names may shadow another's. GCC takes an included file for a header, in which a
  # class has no business using a local type.
  if(name MATCHES "\\.cpp$")
    set_source_files_properties("${unit}" TARGET_DIRECTORY ${target} PROPERTIES
      COMPILE_OPTIONS "-Wno-shadow;$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
  else()
    set_source_files_properties("${unit}" TARGET_DIRECTORY ${target} PROPERTIES
      COMPILE_OPTIONS -Xcompiler=-Wno-subobject-linkage)
  endif()
endfunction()

# Adds sources that hold lambdas for the device, and so go through nvcc in a build with CUDA.
function(weft_sources_with_kernels target)
  target_sources(${target} PRIVATE ${ARGN})
  if(WEFT_ENABLE_CUDA)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
  endif()
endfunction()

# Adds a test that runs `target` on `ranks` processes of this machine.
function(weft_add_mpi_test name ranks target)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                $<TARGET_FILE:${target}> ${ARGN})
  weft_runs_on_ranks(${name})
endfunction()

# The variables are Open MPI's: they allow root and more ranks than cores, and keep to loopback.
function(weft_runs_on_ranks name)
  set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
      OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo
      ASAN_OPTIONS=detect_leaks=0)  # Open MPI leaks
  set_tests_properties(${name} PROPERTIES LABELS mpi TIMEOUT 900 ENVIRONMENT "${environment}")
endfunction()
