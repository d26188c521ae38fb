add_library(weft_problems STATIC problems.cpp)
weft_own_target(weft_problems)
target_include_directories(weft_problems PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(weft_problems PUBLIC weft::weft)

find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
add_executable(weft_command)
weft_unit(weft_command files.cpp convert.cpp history.cpp info.cpp inputs.cpp memory_limit.cpp
          output_check.cpp spy.cpp)
weft_unit(weft_command subcommands.cpp bench.cpp devices.cpp eigs.cpp solve.cpp spaces.cpp spmv.cpp)
weft_unit(weft_command frame.cpp arguments.cpp main.cpp report.cpp)
weft_own_target(weft_command)
target_link_libraries(weft_command PRIVATE weft_problems CLI11::CLI11 nlohmann_json::nlohmann_json)

# The work happens in the library, so optimising the command harder would only slow the build. Only
# the first unit has loops of its own over a matrix. -Og is about as quick as -O0, at half the size.
target_compile_options(weft_command PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-Og>")
set_property(SOURCE "${CMAKE_CURRENT_BINARY_DIR}/units/weft_command/files.cpp" APPEND
             PROPERTY COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O1>")
# Its symbols' names, and the operations that it never calls, would double its size.
target_link_options(weft_command PRIVATE "$<$<CONFIG:Release,MinSizeRel>:-s;LINKER:--gc-sections>")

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
