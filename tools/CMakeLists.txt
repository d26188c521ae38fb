add_library(weft_problems STATIC problems.cpp)
weft_own_target(weft_problems)
target_include_directories(weft_problems PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(weft_problems PUBLIC weft::weft)

find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# The work happens in the library, so optimising a command harder would only slow the build. -Og is
# about as quick as -O0, at half the size.
function(weft_command_code target)
  weft_own_target(${target})
  target_compile_options(${target} PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-Og>")
endfunction()

# What `weft` and `weft-mpi` share.
add_library(weft_command_frame OBJECT)
weft_unit(weft_command_frame frame.cpp arguments.cpp conclude.cpp report.cpp)
weft_unit(weft_command_frame checks.cpp history.cpp memory_limit.cpp output_check.cpp solve_report.cpp spaces.cpp)
weft_command_code(weft_command_frame)
target_link_libraries(weft_command_frame PUBLIC weft_problems PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

function(weft_add_command target name)
  add_executable(${target} ${ARGN})
  weft_command_code(${target})
  target_link_libraries(${target} PRIVATE weft_command_frame)
  # Its symbols' names, and the operations that it never calls, would double its size.
  target_link_options(${target} PRIVATE "$<$<CONFIG:Release,MinSizeRel>:-s;LINKER:--gc-sections>")
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH to_library "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_library}")
  endif()
endfunction()

weft_add_command(weft_command weft)
weft_unit(weft_command files.cpp convert.cpp info.cpp inputs.cpp spy.cpp)
weft_unit(weft_command subcommands.cpp bench.cpp devices.cpp eigs.cpp main.cpp solve.cpp spmv.cpp)
# Only this unit has loops of its own over a matrix.
set_property(SOURCE "${CMAKE_CURRENT_BINARY_DIR}/units/weft_command/files.cpp" APPEND
             PROPERTY COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O1>")

if(WEFT_INSTALL)
  install(TARGETS weft_command)
endif()

if(TARGET weft::mpi)
  weft_add_command(weft_command_mpi weft-mpi mpi_main.cpp)
  target_link_libraries(weft_command_mpi PRIVATE weft::mpi)
  # An install depends on an MPI only if that was asked for.
  if(WEFT_INSTALL AND WEFT_WITH_MPI)
    install(TARGETS weft_command_mpi)
  endif()
endif()
