add_library(weft_problems STATIC problems.cpp)
weft_own_target(weft_problems)
target_include_directories(weft_problems PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(weft_problems PUBLIC weft::weft)

find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
add_executable(weft_command
  arguments.cpp
  bench.cpp
  convert.cpp
  devices.cpp
  history.cpp
  info.cpp
  inputs.cpp
  main.cpp
  memory_limit.cpp
  output_check.cpp
  outputs.cpp
  plan.cpp
  report.cpp
  solve.cpp
  spaces.cpp
  spmv.cpp
  spy.cpp)
weft_own_target(weft_command)
target_link_libraries(weft_command PRIVATE weft_problems CLI11::CLI11 nlohmann_json::nlohmann_json)

# The work happens in the library, so optimising the command harder would only slow the build.
target_compile_options(weft_command PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-O1>")
set_source_files_properties(arguments.cpp report.cpp solve.cpp PROPERTIES COMPILE_OPTIONS -O0)

set_target_properties(weft_command PROPERTIES
  OUTPUT_NAME weft
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(BUILD_SHARED_LIBS)
  file(RELATIVE_PATH to_library "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_property(TARGET weft_command APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_library}")
endif()
if(WEFT_INSTALL)
  install(TARGETS weft_command)
endif()
