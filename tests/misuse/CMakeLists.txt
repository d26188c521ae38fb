# Without WEFT_MISUSE the file compiles, which shows that nothing else in it is wrong.
add_library(weft_misuse OBJECT cases.cpp)
weft_compile_as_test(weft_misuse)
if(TARGET weft::kokkos)
  target_link_libraries(weft_misuse PRIVATE weft::kokkos)
  target_compile_definitions(weft_misuse PRIVATE WEFT_TEST_KOKKOS)
endif()
if(TARGET weft::mpi)
  target_link_libraries(weft_misuse PRIVATE weft::mpi)
  target_compile_definitions(weft_misuse PRIVATE WEFT_TEST_MPI)
endif()

# The check reads the diagnostics of g++.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  return()
endif()
add_test(NAME host.MisuseGivesTheIntendedMessage COMMAND "${CMAKE_COMMAND}"
  "-DCOMPILER=${CMAKE_CXX_COMPILER}"
  "-DFOLDERS=$<TARGET_PROPERTY:weft_misuse,INCLUDE_DIRECTORIES>"
  "-DMACROS=$<TARGET_PROPERTY:weft_misuse,COMPILE_DEFINITIONS>"
  "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/cases.cpp"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/check.cmake")
set_tests_properties(host.MisuseGivesTheIntendedMessage PROPERTIES LABELS host)
