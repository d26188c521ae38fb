# These tests run the built command, as a user would.
if(NOT WEFT_BUILD_TOOLS)
  return()
endif()
find_package(nlohmann_json 3.9 REQUIRED)

# same_bytes.cpp compares `space` with Serial.
function(weft_command_test target label space)
  add_executable(${target})
  weft_unit(${target} all.cpp ${main} same_bytes.cpp ${ARGN})
  target_compile_definitions(${target} PRIVATE
    WEFT_TEST_SPACE=weft::${space} "WEFT_COMMAND=\"$<TARGET_FILE:weft_command>\"")
  target_link_libraries(${target} PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
  add_dependencies(${target} weft_command)
  weft_test_target(${target} ${label})
endfunction()

weft_command_test(weft_test_command command "$<IF:$<BOOL:${WEFT_ENABLE_OPENMP}>,OpenMP,Serial>"
                  eigs.cpp outputs.cpp solve.cpp subcommands.cpp usage.cpp)
if(WEFT_ENABLE_CUDA)
  weft_command_test(weft_test_command_cuda cuda Cuda)
endif()

if(TARGET weft_command_mpi)
  add_test(NAME command.OnRanks COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/on_ranks.sh" $<TARGET_FILE:weft_command>
           "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:weft_command_mpi>)
  weft_runs_on_ranks(command.OnRanks)
endif()
