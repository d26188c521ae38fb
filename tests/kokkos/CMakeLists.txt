# The suite on KokkosSpace, and the passing of data between the two libraries. It builds as part of
# weft's tests, and alone against an installed weft and any Kokkos.
if(NOT TARGET weft::weft)
  cmake_minimum_required(VERSION 3.25)
  project(weft_kokkos_tests LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  find_package(weft REQUIRED COMPONENTS kokkos)
  find_package(GTest REQUIRED)
  include(GoogleTest)
  include(../../cmake/WeftTargets.cmake)
  include(../suite.cmake)
  enable_testing()
endif()
set(WEFT_KOKKOS_TEST_SPACE DefaultExecutionSpace CACHE STRING "The Kokkos space for the suite")

add_executable(weft_test_kokkos)
# KokkosSpace's operations are compiled with the tests, and unoptimised the solves of the reference
# matrices take minutes. That file comes first, so that the linker keeps its instances for all.
list(FILTER sparse_suite EXCLUDE REGEX "/reference_matrices\\.cpp$")
target_sources(weft_test_kokkos PRIVATE ../krylov/reference_matrices.cpp)
set_source_files_properties(../krylov/reference_matrices.cpp PROPERTIES COMPILE_OPTIONS -O1)
weft_unit(weft_test_kokkos sparse.cpp interop.cpp ${sparse_suite} ${sparse_kernels})
weft_unit(weft_test_kokkos dense.cpp ../support/main.cpp ${dense_suite} ${dense_kernels})
target_include_directories(weft_test_kokkos PRIVATE ..)
target_compile_definitions(weft_test_kokkos PRIVATE
  WEFT_TEST_KOKKOS "WEFT_TEST_SPACE=weft::KokkosSpace<Kokkos::${WEFT_KOKKOS_TEST_SPACE}>")
target_link_libraries(weft_test_kokkos PRIVATE weft::kokkos GTest::gmock)
if(TARGET trilinos_kokkoskernels)
  target_link_libraries(weft_test_kokkos PRIVATE trilinos_kokkoskernels)
endif()
if(COMMAND weft_compile_as_test)
  weft_compile_as_test(weft_test_kokkos)
  # Unoptimised, its two billion pairs take minutes.
  set(filter TEST_FILTER -FarthestBytes.RowNumbersPassSixteenBits)
endif()
gtest_discover_tests(weft_test_kokkos TEST_PREFIX kokkos. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 ${filter}
                     PROPERTIES LABELS kokkos TIMEOUT 600 ENVIRONMENT "WEFT_MATRIX_DIR=${WEFT_MATRIX_DIR}")
