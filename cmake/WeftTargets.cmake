# Helpers for the project's own targets. Nothing here reaches a user's targets.

function(weft_own_target target)
  set(warnings -Wall -Wextra -Wshadow)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-Wpedantic>"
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

# Sets `result` to a generated file that compiles `source` with `macro` defined as `space`, through
# nvcc if `language` is CUDA.
function(weft_source_for_space result source macro space language)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
  cmake_path(REMOVE_EXTENSION name)
  string(TOLOWER ${space} folder)
  set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/${folder}/${name}.cpp")
  if(language STREQUAL "CUDA")
    cmake_path(REPLACE_EXTENSION wrapper .cu)
  endif()
  file(CONFIGURE OUTPUT "${wrapper}" CONTENT
       "#define ${macro} weft::${space}\n#include \"${source}\"  // NOLINT\n")
  set(${result} "${wrapper}" PARENT_SCOPE)
endfunction()

# Adds sources that hold lambdas for the device, and so go through nvcc in a build with CUDA.
function(weft_sources_with_kernels target)
  target_sources(${target} PRIVATE ${ARGN})
  if(WEFT_ENABLE_CUDA)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
  endif()
endfunction()

# Adds a test that runs `target` on `ranks` processes of this machine. The variables are Open MPI's:
# they allow root and more ranks than cores, and keep to loopback.
function(weft_add_mpi_test name ranks target)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                $<TARGET_FILE:${target}> ${ARGN})
  set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
      OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo
      ASAN_OPTIONS=detect_leaks=0)  # Open MPI leaks
  set_tests_properties(${name} PROPERTIES LABELS mpi TIMEOUT 300 ENVIRONMENT "${environment}")
endfunction()
